//! The standalone of an unpacked archive.

use std::process::Command;

use super::path_in;
use super::screen::{area_of, ask_to_close, click, screen_shows, until, window_titled};
use crate::embedded::{BACKDROP_BGR, PUCK_BGR, TARGETS};

fn standalone() -> Command {
    Command::new(path_in("TONOTOPE_BUNDLES").join("tonotope-live.exe"))
}

#[test]
#[ignore = "needs .ci/wine"]
fn with_no_console_it_still_prints_its_help() {
    let output = standalone().arg("--help").output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains("--backend"));
}

#[test]
#[ignore = "needs .ci/wine"]
fn it_is_steered_with_its_card_missing_and_reopens_as_it_was_left_to_sound_on_the_default_one() {
    let has_sounded =
        || std::fs::read(path_in("TONOTOPE_SPEAKERS")).is_ok_and(|bytes| bytes.iter().any(|&byte| byte != 0));
    for (side, options) in [&["--output-device", "Missing"][..], &[]].into_iter().enumerate() {
        let mut program = standalone().args(options).spawn().unwrap();
        until("its window opens", || window_titled("Tonotope").is_some());
        let window = window_titled("Tonotope").unwrap();
        let area = area_of(window);
        let on_screen = |[x, y]: [i16; 2]| [area.left as i16 + x, area.top as i16 + y];
        until("it is drawn", || screen_shows(on_screen([3, 300]), BACKDROP_BGR));
        if side == 0 {
            assert!(!has_sounded());
        } else {
            until("the band is heard", has_sounded);
            until("the puck is where it was left", || screen_shows(on_screen(TARGETS[0]), PUCK_BGR));
        }
        click(on_screen(TARGETS[side]));
        until("the puck arrives", || screen_shows(on_screen(TARGETS[side]), PUCK_BGR));

        ask_to_close(window);
        until("it ends", || program.try_wait().unwrap().is_some());
        assert_eq!(program.wait().unwrap().code(), Some(0));
    }
}
