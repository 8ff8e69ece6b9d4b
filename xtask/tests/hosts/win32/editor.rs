//! The editor under real clicks, drops, drags and keys.

use std::thread;

use windows::Win32::UI::Input::KeyboardAndMouse::*;
use xtask::host::{Clap, Setup};

use super::file_manager::{self, FileManager};
use super::screen::{Frame, KEYS, button, carry, click, press, shows, type_text, until, wait, window_titled};
use crate::embedded::{
    BACKDROP_BGR, CHORD_LANE, Embedded, IMPORT, LOOP, PRESETS, PUCK_BGR, SIZE, TARGETS, loop_written,
};
use crate::vst3::Vst3;
use crate::{bundle, material};

/// Makes a test for each format, of a function that takes the plugin's loader.
macro_rules! in_both_formats {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use super::*;

            #[test]
            #[ignore = "needs a screen with OpenGL"]
            fn clap() {
                super::$test(|| Clap::load(&bundle("clap"), Setup::effect(48_000)).unwrap());
            }

            #[test]
            #[ignore = "needs a screen with OpenGL"]
            fn vst3() {
                super::$test(|| Vst3::load(&bundle("vst3"), Setup::effect(48_000)).unwrap());
            }
        }
    )*};
}

in_both_formats!(
    two_editors_open_steer_and_close_again_and_again,
    a_drop_from_another_window_trains_the_map,
    a_drag_delivers_a_file_that_equals_the_loop,
    space_reaches_the_host_after_a_click_unless_it_is_typed,
    the_file_dialog_opens_a_preset,
);

fn open(plugin: &mut impl Embedded, left: i16) -> Frame {
    let frame = Frame::at(left, SIZE);
    assert_eq!(plugin.open(frame.id()), SIZE);
    until_shown("the editor is drawn", plugin, [left + 3, 300], BACKDROP_BGR);
    frame
}

fn until_shown(what: &str, plugin: &mut impl Embedded, place: [i16; 2], bgr: [u8; 3]) {
    until(what, || {
        plugin.run();
        shows(place, bgr)
    });
}

/// Clicks one side of the Play map in the window at `left`.
fn steer(plugin: &mut impl Embedded, left: i16, side: usize) {
    let place = [left + TARGETS[side][0], TARGETS[side][1]];
    click(place);
    until_shown("the puck arrives", plugin, place, PUCK_BGR);
    until("the host has the new X", || (plugin.x() - [0.25, 0.75][side]).abs() < 0.1);
}

fn two_editors_open_steer_and_close_again_and_again<P: Embedded>(load: fn() -> P) {
    const LEFTS: [i16; 2] = [0, 1250];
    let mut plugins = [load(), load()];
    for round in 0..4 {
        let frames = [0, 1].map(|index| open(&mut plugins[index], LEFTS[index]));
        for (index, left) in LEFTS.into_iter().enumerate() {
            let other = plugins[1 - index].x();
            steer(&mut plugins[index], left, (round + index) % 2);
            assert_eq!(plugins[1 - index].x(), other);
        }
        plugins.iter_mut().for_each(P::close);
        until("the windows are gone", || frames.iter().all(Frame::is_empty));
    }
    // No hook or timer is left to call into the library once it is unloaded.
    drop(plugins);
    let _frame = Frame::at(0, SIZE);
    click(TARGETS[0]);
    press(&[VK_M]);
    until("the host has M", || KEYS.take().contains(&VK_M));
}

fn a_drop_from_another_window_trains_the_map<P: Embedded>(load: fn() -> P) {
    let (mut plugin, folder) = (load(), tempfile::TempDir::with_prefix("Größe ").unwrap());
    let _frame = open(&mut plugin, 0);
    let _file_manager = FileManager::open(Some(material::riffs(folder.path(), 3)));

    carry(file_manager::PLACE, TARGETS[0]);
    until_shown("the editor offers to take it", &mut plugin, [5, 300], PUCK_BGR);
    button(MOUSEEVENTF_LEFTUP);
    until("the riffs are on the map", || {
        let map = plugin.preset().motifs.unwrap();
        (0..3).all(|seed| map.source_named(&format!("riff {seed}")).is_some())
    });
    plugin.close();
}

fn a_drag_delivers_a_file_that_equals_the_loop<P: Embedded>(load: fn() -> P) {
    let mut plugin = load();
    let _frame = open(&mut plugin, 0);
    let file_manager = FileManager::open(None);
    steer(&mut plugin, 0, 1);
    let played = plugin.loop_played();

    // The drag keeps this thread until it ends.
    let hand = thread::spawn(|| {
        carry(LOOP, file_manager::PLACE);
        wait(1.0);
        button(MOUSEEVENTF_LEFTUP);
    });
    let mut delivered = None;
    until("the file is delivered", || {
        plugin.run();
        delivered = file_manager.received.try_recv().ok();
        delivered.is_some()
    });
    hand.join().unwrap();
    assert_eq!(loop_written(&delivered.unwrap()), played);
    // The editor has seen the button go up.
    steer(&mut plugin, 0, 0);
    plugin.close();
}

fn space_reaches_the_host_after_a_click_unless_it_is_typed<P: Embedded>(load: fn() -> P) {
    let mut plugin = load();
    let _frame = open(&mut plugin, 0);
    // Up to the M that ends each turn.
    let keys_of_the_host = || {
        press(&[VK_M]);
        until("the host has M", || KEYS.with_borrow(|keys| keys.last() == Some(&VK_M)));
        KEYS.take()
    };

    steer(&mut plugin, 0, 0);
    let x = plugin.x();
    press(&[VK_RIGHT]);
    until("the arrow key moves the puck", || plugin.x() > x + 0.03);
    press(&[VK_SPACE]);
    assert_eq!(keys_of_the_host(), [VK_SPACE, VK_M]);

    click(CHORD_LANE);
    wait(1.0);
    press(&[VK_CONTROL, VK_A]);
    type_text("Am F ");
    // The chords are cut and pasted twice, which tries the clipboard too.
    [VK_A, VK_X, VK_V, VK_V].into_iter().for_each(|key| press(&[VK_CONTROL, key]));
    press(&[VK_RETURN]);
    until("the chords are taken", || {
        plugin.preset().progression.is_some_and(|chords| chords.to_string() == "Am F Am F")
    });
    steer(&mut plugin, 0, 1);
    assert_eq!(keys_of_the_host(), [VK_M]);
    plugin.close();
}

fn the_file_dialog_opens_a_preset<P: Embedded>(load: fn() -> P) {
    let (mut plugin, folder) = (load(), tempfile::tempdir().unwrap());
    let file = folder.path().join("Chosen.tonotope");
    std::fs::write(&file, plugin.preset().to_bytes()).unwrap();
    let _frame = open(&mut plugin, 0);

    [PRESETS, IMPORT].into_iter().for_each(click);
    until("the dialog opens", || window_titled("Import a preset").is_some());
    wait(1.0);
    type_text(file.to_str().unwrap());
    press(&[VK_RETURN]);
    until("the preset is open", || plugin.preset().name == "Chosen");
    plugin.close();
}
