//! Through ALSA, on two cards that its JACK plugin makes of the probe's ports. They have no MIDI.

use super::probe::{Probe, RATE, server};
use super::{click, command, save_a_project_that_only_listens, shows_a_problem, start};
use crate::screen::{Screen, until};

/// The microphone is on the third channel. Both refuse the rate that is asked for, and the speaker is mono.
const CARDS: &str = r#"
pcm.microphone {
    type plug
    slave { pcm { type jack capture_ports { 0 probe:out } } channels 1 }
    ttable.2.0 1
    hint.description "Microphone"
}
pcm.speaker { type jack playback_ports { 0 probe:audio } hint.description "Speaker" }
"#;

#[test]
#[ignore = "needs JACK, ALSA's plugins and Xvfb"]
fn cards_that_come_late_or_come_back_are_heard_and_played() {
    let Some(screen) = Screen::of_this_test() else { return };
    save_a_project_that_only_listens(&screen);
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join(".asoundrc"), CARDS).unwrap();
    let words = "--backend alsa --input-device Microphone --input-channel 3 --output-device Speaker --sample-rate 44100";
    let _live = start(&screen, command(words).env("HOME", home.path()));
    for period in [1024, 256] {
        until("Devices is lit", || {}, || shows_a_problem(&screen));
        let (_server, probe) = (server(period), Probe::start());
        until("Devices is no longer lit", || {}, || !shows_a_problem(&screen));
        probe.wait(0.5);
        assert!(probe.tape().audio.iter().all(|&sample| sample == 0.0));
        // A card that refuses the period must not be left to choose one, which here would be 64 times as long.
        let is_prompt = || {
            let start = probe.play(click());
            probe.wait(1.0);
            let delay = probe.tape().audio[start..].iter().position(|&sample| sample > 0.02);
            delay.is_some_and(|frames| frames < RATE / 4)
        };
        until("the preview plays what is heard, within a quarter of a second", || {}, is_prompt);
    }
}
