//! Clock: Player.

use tonotope::controls::{ClockSource, Control};
use tonotope::engine::Motion;
use tonotope::music::Song;

use crate::rig::*;

const ROCK: &str = "k.h.s.h.k.k.s.h.";
const SECOND: usize = RATE as usize;

/// A line of sixteenths whose pitch tells each one's place in the bar, beside a host that stands still.
fn duet() -> Rig {
    let mut rig = Rig::new(&preset_of(&[("count", line(&(60..76).collect::<Vec<_>>(), 0.25))]));
    rig.transport.playing = false;
    rig.go_to("count").set(Control::Clock, ClockSource::Player).play(0.5);
    rig
}

/// The index of the drummer's step that a sample is nearest to, and how far off it is in milliseconds.
fn nearest(steps: &[usize], sample: usize) -> (usize, usize) {
    let off = |index: usize| steps[index].abs_diff(sample) * 1000 / SECOND;
    (0..steps.len()).map(|index| (index, off(index))).min_by_key(|&(_, off)| off).unwrap()
}

fn press(rig: &mut Rig, button: Control) {
    rig.set(button, true).hear(&[0.0; 480]);
    rig.set(button, false);
}

#[test]
fn it_comes_in_on_a_bar_line_keeps_every_step_with_a_drummer_who_speeds_up_and_ends_on_one() {
    let mut rig = duet();
    for start_bpm in [96.0, 132.0] {
        rig.sent.clear();
        let fill = "k.h.s.h.ssttsstt";
        let song = [&ROCK.repeat(5), fill, ROCK, "k...............", &ROCK.repeat(4)].concat();
        let steps = rig.drum(&song, |step| start_bpm * (1.0 + 0.0004 * step as f64));
        let played = rig.onsets();
        let first = nearest(&steps, played[0].0).0;
        assert!(first.is_multiple_of(16) && first <= 48, "it came in on step {first}");
        for (index, &(sample, pitch)) in played.iter().enumerate().take(steps.len() - first) {
            let (step, off_ms) = nearest(&steps, sample);
            assert_eq!((step, usize::from(pitch - 60)), (first + index, step % 16));
            assert!(off_ms < 50, "step {step} is {off_ms} ms off");
        }
        rig.hear(&vec![0.0; 10 * SECOND]);
        let count = rig.onsets().len();
        assert!(count.is_multiple_of(16) && first + count <= steps.len() + 32, "it played {count} steps");
        assert!(rig.sounding.is_empty() && rig.remote.status().unwrap().motion == Motion::Stopped);
    }
}

#[test]
fn a_bar_of_taps_counts_it_in() {
    let mut rig = duet();
    let start = rig.now;
    for _ in 0..4 {
        press(&mut rig, Control::Tap);
        rig.hear(&vec![0.0; 6 * SECOND / 10 - 480]);
    }
    rig.hear(&vec![0.0; SECOND]);
    let played = rig.onsets();
    let expected = [(24 * SECOND / 10, 60), (30 * SECOND / 10, 64)];
    for ((sample, pitch), (due, wanted)) in [played[0], played[4]].into_iter().zip(expected) {
        assert!(sample.abs_diff(start + due) < SECOND / 50 && pitch == wanted, "{played:?}");
    }
}

#[test]
fn the_one_recounts_the_bar_without_a_stumble_and_capture_keeps_the_grid_and_the_seconds() {
    let mut rig = duet();
    let mut steps = rig.drum(&[&ROCK.repeat(4), "k.h.s.h."].concat(), |_| 100.0);
    rig.remote.touch(Control::One, 1.0);
    steps.extend(rig.drum(&["k.k.s.h.", &ROCK.repeat(4)].concat(), |step| 100.0 + 0.05 * step as f64));
    let played = rig.onsets();
    let &(sample, pitch) = played.last().unwrap();
    assert_eq!(usize::from(pitch - 60), (nearest(&steps, sample).0 + 8) % 16);
    assert!(played.windows(2).all(|pair| (6000..8400).contains(&(pair[1].0 - pair[0].0))));

    rig.hear(&vec![0.0; 8 * SECOND]);
    let (take, played) = (rig.remote.capture(64, false).unwrap(), rig.onsets());
    assert_eq!(take.notes.len(), played.len());
    let song = Song::new(Vec::new(), take.tempos, take.metres, Vec::new());
    let lines: Vec<f64> = song.strong_beats().filter(|line| line.1).map(|line| line.0).take(20).collect();
    for (note, (sample, _)) in take.notes.iter().zip(&played) {
        let seconds = (sample - played[0].0) as f64 / RATE;
        assert!((song.seconds_at(note.beat) - seconds).abs() < 1e-3 && note.beat % 0.25 == 0.0);
        assert!(note.pitch != 60 || lines.contains(&note.beat), "no bar line at {}", note.beat);
    }
}

#[test]
fn silence_and_noise_start_nothing_though_the_host_rolls() {
    let (mut rig, mut dice) = (duet(), fastrand::Rng::with_seed(3));
    rig.transport.playing = true;
    rig.hear(&vec![0.0; 5 * SECOND]);
    rig.hear(&(0..20 * SECOND).map(|_| 0.3 * (dice.f32() - 0.5)).collect::<Vec<_>>());
    assert_eq!(rig.sent, []);
}

#[test]
fn stop_in_the_host_stops_the_band_and_record_does_not() {
    let mut rig = duet();
    rig.drum(&ROCK.repeat(4), |_| 110.0);
    let before = rig.onsets().len();
    rig.transport.playing = true;
    rig.drum(ROCK, |_| 110.0);
    assert!((15..=17).contains(&(rig.onsets().len() - before)));
    rig.transport.playing = false;
    assert!(rig.play(4.0).is_empty() && rig.sounding.is_empty());
}

#[test]
fn the_midi_is_the_same_at_any_block_size_through_starts_stops_and_changes_of_clock() {
    let groove = drums(&"khhhkkhh".repeat(5));
    let takes = [32, 441, 4096].map(|block| {
        let mut rig = Rig { block, ..Rig::new(&BAND) };
        rig.set(Control::Match, true).set(Control::Follow, 0.5);
        for clock in [ClockSource::Player, ClockSource::Host, ClockSource::Player] {
            let before = rig.sent.len();
            rig.set(Control::Clock, clock).hear(&groove);
            assert!(rig.sent.len() > before + 50);
        }
        rig.play(16.0);
        assert!(rig.sounding.is_empty());
        rig.sent
    });
    assert!(takes[0] == takes[1] && takes[0] == takes[2]);
}
