//! Under JACK: time, delay and connections.

use std::process::{Command, Stdio};

use tonotope::controls::Controls;
use tonotope::music::{DRUM_CHANNEL, Message};

use super::probe::{Probe, RATE, server};
use super::{click, command, save_a_project_that_only_listens, shows_a_problem, start};
use crate::screen::{Screen, until};
use crate::{Running, onsets};

pub const TO_THE_PROBE: &str = "--backend jack --connect-jack-midi-output probe:midi";
const KICK: u8 = 36;

fn kicks(probe: &Probe, from: usize) -> Vec<usize> {
    let drums = onsets(&probe.tape().midi, DRUM_CHANNEL);
    drums
        .into_iter()
        .filter(|&(frame, pitch)| pitch == KICK && frame >= from)
        .map(|(frame, _)| frame)
        .collect()
}

/// The default band's kick is on nearly every beat. Returns how many frames the worst one is off the sixteenths.
fn off_the_grid(kicks: &[usize], bpm: f64) -> f64 {
    let beat_frames = RATE as f64 * 60.0 / bpm;
    let beats = Vec::from_iter(kicks.iter().map(|frame| (frame - kicks[0]) as f64 / beat_frames));
    assert!(beats.len() >= 4 && (beats.len() - 1) as f64 > 0.8 * beats[beats.len() - 1], "{beats:?}");
    beats.iter().map(|beat| (beat - (4.0 * beat).round() / 4.0).abs() * beat_frames).fold(0.0, f64::max)
}

#[test]
#[ignore = "needs JACK and Xvfb"]
fn notes_keep_the_grid_at_any_period_and_across_a_change() {
    let Some(screen) = Screen::of_this_test() else { return };
    for periods in [&[64, 2048][..], &[1024], &[2048, 64, 1024]] {
        let (_server, probe) = (server(periods[0]), Probe::start());
        let _live = start(&screen, &mut command(TO_THE_PROBE));
        until("it plays", || {}, || !kicks(&probe, 0).is_empty());
        for &period in periods {
            probe.client().set_buffer_size(period).unwrap();
            probe.wait(2.5);
        }
        let off = off_the_grid(&kicks(&probe, 0), 120.0);
        println!("periods {periods:?}: {off} frames off");
        assert!(off <= 1.0);
    }
}

#[test]
#[ignore = "needs JACK and Xvfb"]
fn a_click_is_named_within_the_response_and_two_periods_and_never_reaches_the_speakers() {
    let Some(screen) = Screen::of_this_test() else { return };
    save_a_project_that_only_listens(&screen);
    let (_server, probe) = (server(64), Probe::start());
    let _live = start(&screen, &mut command(&format!("{TO_THE_PROBE} --connect-jack-inputs probe:out")));
    until("it is connected", || {}, || probe.is_connected("probe:midi") && probe.is_connected("probe:out"));
    let response = Controls::default().response().milliseconds() as usize * RATE / 1000;
    for period in [64, 1024, 2048] {
        probe.client().set_buffer_size(period).unwrap();
        probe.wait(1.0);
        let played = probe.play(click());
        probe.wait(0.5);
        let named =
            onsets(&probe.tape().midi, DRUM_CHANNEL).into_iter().find(|&(frame, _)| frame >= played).unwrap();
        println!("period {period}: named after {} frames", named.0 - played);
        assert!(named.0 - played <= response + 2 * period as usize);
    }

    probe.client().connect_ports_by_name("tonotope:output_1", "probe:audio").unwrap();
    let played = probe.play((0..3 * RATE).map(|frame| 0.5 * (frame as f32 / 10.0).sin()).collect());
    probe.wait(3.0);
    let loudest = probe.tape().audio[played + 2 * RATE..].iter().copied().fold(0.0, f32::max);
    assert!(loudest < 0.05, "{loudest}");
}

#[test]
#[ignore = "needs JACK and Xvfb"]
fn a_server_and_a_port_that_come_late_or_come_back_are_connected() {
    let Some(screen) = Screen::of_this_test() else { return };
    let live = start(&screen, &mut command(TO_THE_PROBE));
    until("Devices is lit", || {}, || shows_a_problem(&screen));
    let _server = server(256);
    for _ in 0..2 {
        let probe = Probe::start();
        until("it plays there", || {}, || !kicks(&probe, 0).is_empty());
        assert!(
            probe.tape().midi.iter().any(|(_, message)| matches!(message, Message::Cc { number: 123, .. }))
        );
        until("Devices is no longer lit", || {}, || !shows_a_problem(&screen));
        drop(probe);
        until("Devices is lit again", || {}, || shows_a_problem(&screen));
    }
    drop(live);
}

#[test]
#[ignore = "needs JACK and Xvfb"]
fn it_follows_a_timebase_master() {
    use std::io::Write;
    let Some(screen) = Screen::of_this_test() else { return };
    let (_server, probe) = (server(1024), Probe::start());
    let _live = start(&screen, &mut command(TO_THE_PROBE));
    until("it plays", || {}, || !kicks(&probe, 0).is_empty());
    let mut master =
        Running::start(Command::new("jack_transport").stdin(Stdio::piped()).stdout(Stdio::null()));
    // At this tempo a period is a whole number of the master's ticks, which it would otherwise round down.
    writeln!(master.0.stdin.as_ref().unwrap(), "master\ntempo 93.75\nplay").unwrap();
    let rolls = || probe.client().transport().query_state().unwrap() == jack::TransportState::Rolling;
    until("the transport rolls", || {}, rolls);
    let from = probe.now() + RATE / 4;
    probe.wait(4.0);
    assert!(off_the_grid(&kicks(&probe, from), 93.75) < 48.0);
    drop(master.0.stdin.take());
}
