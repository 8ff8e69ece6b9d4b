//! However it ends, it leaves no note on and loses no work.

use std::collections::BTreeMap;

use tonotope::music::Message;
use tonotope::preset::Preset;

use super::jack::TO_THE_PROBE;
use super::probe::{Probe, server};
use super::{command, exit_code, project, settings, signal, start};
use crate::screen::{PUCK_BGR, Screen, TARGETS, until, xdotool};

/// A note that began before the connection ends with no beginning, so only the last word on each counts.
fn sounding(probe: &Probe) -> usize {
    let last_words =
        BTreeMap::from_iter(probe.tape().midi.iter().filter_map(|&(_, message)| match message {
            Message::NoteOn { channel, pitch, .. } => Some(((channel, pitch), true)),
            Message::NoteOff { channel, pitch } => Some(((channel, pitch), false)),
            _ => None,
        }));
    last_words.into_values().filter(|&is_on| is_on).count()
}

#[test]
#[ignore = "needs JACK and Xvfb"]
fn twenty_quits_by_window_and_by_signal_leave_no_note_on() {
    let Some(screen) = Screen::of_this_test() else { return };
    let (_server, probe) = (server(256), Probe::start());
    for way in ["window", "INT", "window", "TERM", "HUP"].repeat(4) {
        // So slow that the notes are still on when it is ended.
        let (mut live, window) = start(&screen, &mut command(&format!("{TO_THE_PROBE} --tempo 30")));
        until("a note is on", || {}, || sounding(&probe) > 0);
        if way == "window" {
            screen.ask_to_close(window)
        } else {
            signal(&live, way)
        }
        assert_eq!(exit_code(&mut live), Some(0), "{way}");
        probe.wait(0.05);
        assert_eq!(sounding(&probe), 0, "{way}");
    }
}

#[test]
#[ignore = "needs JACK and Xvfb"]
fn it_saves_and_ends_with_its_server() {
    let Some(screen) = Screen::of_this_test() else { return };
    for (way, target) in ["TERM", "KILL"].into_iter().zip(TARGETS) {
        let (mut server, probe) = (server(256), Probe::start());
        let (mut live, _) = start(&screen, &mut command(TO_THE_PROBE));
        until("it is connected", || {}, || probe.is_connected("probe:midi"));
        drop(probe);
        let before = settings()["controls"]["x"].clone();
        screen.steer(0, target, || {});
        signal(&server, way);
        assert_eq!(exit_code(&mut live), Some(1), "{way}");
        assert_ne!(settings()["controls"]["x"], before);
        exit_code(&mut server);
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn after_a_kill_it_reopens_with_the_last_edit() {
    let Some(screen) = Screen::of_this_test() else { return };
    let name = || Preset::load(&project("maps.tonotope")).map(|preset| preset.name).ok();
    let (mut live, _) = start(&screen, &mut command("--backend dummy"));
    screen.steer(0, TARGETS[0], || {});
    let first = name();
    xdotool("mousemove 389 25 click 1");
    until("the next preset is kept", || {}, || name() != first);
    screen.steer(0, TARGETS[1], || {});
    until("the puck is kept", || {}, || settings()["controls"]["x"].as_f64().unwrap() > 0.6);
    let edited = name();
    signal(&live, "KILL");
    exit_code(&mut live);
    until("its window is gone", || {}, || screen.windows_in(screen.root).is_empty());

    let (mut live, _) = start(&screen, &mut command("--backend dummy"));
    until("the puck is back", || {}, || screen.shows(TARGETS[1], PUCK_BGR));
    // One step back from the edit is where it began.
    xdotool("mousemove 157 25 click 1");
    until("the preset before is kept", || {}, || name() != edited);
    assert_eq!((name(), &settings()["devices"]["system"]), (first, &"auto".into()));
    signal(&live, "INT");
    assert_eq!(exit_code(&mut live), Some(0));
}

#[test]
#[ignore = "needs Xvfb"]
fn a_project_that_does_not_open_is_left_as_it_is() {
    let Some(screen) = Screen::of_this_test() else { return };
    std::fs::create_dir_all(project("")).unwrap();
    std::fs::write(project("maps.tonotope"), "from a newer release").unwrap();
    let (mut live, window) = start(&screen, &mut command("--backend dummy"));
    screen.steer(0, TARGETS[0], || {});
    screen.ask_to_close(window);
    assert_eq!(exit_code(&mut live), Some(0));
    assert_eq!(std::fs::read(project("maps.tonotope")).unwrap(), b"from a newer release");
    Preset::load(&project("../Standalone 2/maps.tonotope")).unwrap();
}
