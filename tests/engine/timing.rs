use tonotope::controls::{Control, Output};
use tonotope::engine::Transport;
use tonotope::music::Message;
use tonotope::preset::factory;

use crate::rig::*;

#[test]
fn every_source_plays_as_written_and_repeats() {
    for (name, line) in sources() {
        let mut rig = Rig::on(name);
        assert_eq!([rig.play(4.0), rig.play(4.0)], [line.clone(), line]);
    }
}

#[test]
fn triplets_and_human_timing_play_as_written() {
    let late = vec![(0.03125, 0.5, 60), (0.9375, 0.5, 62), (2.0625, 1.0, 64), (3.46875, 0.25, 67)];
    let preset = preset_of(&[("late", late.clone()), ("triplets", line(&[60; 12], 1.0 / 3.0))]);
    assert_eq!(Rig::new(&preset).go_to("late").play(4.0), late);
    let triplets = Rig::new(&preset).go_to("triplets").play(4.0);
    assert_eq!(beats(&triplets).iter().map(|beat| (beat * 24_000.0).round()).collect::<Vec<_>>(), {
        (0..12).map(|step| f64::from(step) * 8000.0).collect::<Vec<_>>()
    });
}

#[test]
fn an_early_downbeat_sounds_once_a_pass_and_is_not_lost_to_a_move() {
    let pushed = vec![(1.0, 0.5, 62), (2.0, 0.5, 64), (3.96875, 0.03125, 60)];
    let preset = preset_of(&[("pushed", pushed.clone()), ("rests", vec![(2.0, 0.5, 67)])]);
    let mut rig = Rig::new(&preset);
    rig.transport.looped = Some((0.0, 4.0));
    assert_eq!([rig.go_to("pushed").play(4.0), rig.play(4.0)], [pushed.clone(), pushed]);
    rig.transport.looped = None;
    rig.go_to("rests").play(4.0);
    assert_eq!(beats(&rig.go_to("pushed").play(2.0)), [0.0, 1.0]);
}

#[test]
fn the_midi_is_the_same_at_any_block_size() {
    let take = |block| {
        let mut rig = Rig { block, ..Rig::new(&factory::default_preset()) };
        rig.set(Control::Output, Output::Both).set(Control::Follow, 1.0).set(Control::Variation, 0.6);
        rig.set(Control::Swing, 0.3).set(Control::Glide, 1.0).set(Control::Preview, true);
        rig.transport.bpm = Some(133.3);
        rig.hear(&drums("khhkk.hh.khk"));
        (rig.sent, rig.preview)
    };
    let reference = take(64);
    assert!(reference.0.len() > 40);
    assert!([1, 441, 4096].into_iter().all(|block| take(block) == reference));
}

#[test]
fn an_hour_at_133_3_bpm_drifts_by_no_sample() {
    for host_leads in [true, false] {
        let mut rig = Rig { block: 8000, ..Rig::on("run") };
        rig.set(Control::FreeRun, true);
        // A low rate would do as well, but this is the one that stages use.
        for second in 0..3600 {
            rig.transport =
                Transport { playing: host_leads, ..Transport::steady(133.3, second * 48_000, RATE) };
            rig.play(2.0);
        }
        let onsets = rig.sent.iter().filter(|(_, message)| matches!(message, Message::NoteOn { .. }));
        let late: Vec<_> =
            (0..).zip(onsets).map(|(step, on)| on.0 as f64 - f64::from(step) * RATE * 15.0 / 133.3).collect();
        assert_eq!(late.len(), 31_992);
        assert!(late.iter().all(|late| (-0.001..1.0).contains(late)));
    }
}

#[test]
fn stopping_seeking_bypassing_and_swapping_release_every_held_note() {
    let disturbances: [fn(&mut Rig); 6] = [
        |rig| rig.transport.playing = false,
        |rig| rig.transport.beat = Some(41.5),
        |rig| _ = rig.set(Control::Bypass, true),
        |rig| _ = rig.set(Control::Output, Output::Labels),
        |rig| rig.load(&preset_of(&[("other", vec![(3.0, 1.0, 40)])])),
        |rig| rig.engine.reset(),
    ];
    for disturb in disturbances {
        let mut rig = Rig::on("long");
        rig.play(1.0);
        assert_eq!(rig.sounding.len(), 1);
        disturb(&mut rig);
        rig.play(0.001);
        assert!(rig.sounding.is_empty());
    }
}

#[test]
fn a_loop_that_wraps_inside_a_block_ends_its_notes_and_begins_on_the_sample() {
    let mut rig = Rig { block: 7001, ..Rig::on("long") };
    rig.transport.looped = Some((0.0, 2.0));
    assert_eq!(rig.play(6.0), [(0.0, 2.0, 55), (2.0, 2.0, 55), (4.0, 2.0, 55)]);
}

#[test]
fn a_count_in_before_beat_zero_keeps_the_phase() {
    let mut rig = Rig::on("eighths");
    rig.transport.beat = Some(-4.0);
    assert_eq!([rig.play(4.0), rig.play(4.0)], [written("eighths"), written("eighths")]);
}

#[test]
fn motifs_keep_to_the_bar_lines_after_an_odd_bar() {
    let mut rig = Rig::on("eighths");
    rig.transport.metre = metre(3, 4);
    rig.play(3.0);
    (rig.transport.metre, rig.transport.bar_line) = (metre(4, 4), Some(3.0));
    assert_eq!(rig.play(4.0), written("eighths"));
}

#[test]
fn a_stopped_transport_plays_only_under_free_run_or_an_audition() {
    let mut rig = Rig::on("walk");
    rig.transport.playing = false;
    assert_eq!(rig.play(3.3), []);
    assert_eq!(rig.set(Control::FreeRun, true).play(4.0), written("walk"));
    assert_eq!(rig.set(Control::Tempo, 240.0).play(4.0).len(), 8);
    assert_eq!(rig.set(Control::FreeRun, false).set(Control::Tempo, 0.0).play(1.0), []);

    let map = MOTIFS.motifs.as_ref().unwrap();
    rig.remote.audition(map.sources().iter().find(|source| source.name == "run").map(|source| source.node));
    assert_eq!(rig.play(4.0), written("run"));
    rig.remote.audition(None);
    assert_eq!(rig.play(1.0), []);
}

#[test]
fn a_host_without_a_transport_gets_the_engines_own_clock() {
    assert_eq!(Rig { transport: Transport::default(), ..Rig::on("walk") }.play(4.0), written("walk"));
}

#[test]
fn a_note_off_that_the_host_refuses_is_sent_again() {
    let mut rig = Rig::on("walk");
    rig.play(0.25);
    rig.room = 0;
    rig.play(1.5);
    assert_eq!(rig.sounding.len(), 1);
    rig.room = 1;
    rig.play(0.1);
    assert!(rig.sounding.is_empty());
}

/// Every step of this map has a note, so a missing or second note is a skipped or doubled step.
#[test]
fn no_run_of_moves_seeks_loops_and_changes_skips_or_doubles_a_step() {
    let preset =
        preset_of(&[("c", line(&[72; 16], 0.25)), ("run", written("run")), ("g", line(&[79; 16], 0.25))]);
    let map = preset.motifs.as_ref().unwrap();
    assert!((0..map.lattice().node_count()).all(|node| map.band(node).played().count() == 16));
    for seed in 0..40 {
        let mut dice = fastrand::Rng::with_seed(seed);
        let mut rig = Rig::new(&preset);
        let (mut beat, mut bpm, mut steps) = (0.0, 120.0, 0);
        for _ in 0..60 {
            match dice.u8(..8) {
                0 => beat = (f64::from(dice.i32(-40..400)) + 0.5) / 4.0,
                1 => bpm = 40.0 + 200.0 * dice.f64(),
                2 => rig.transport.metre = metre(dice.u8(2..13), 1 << dice.u8(2..4)),
                3 => {
                    _ = rig
                        .set(Control::Quantise, f32::from(dice.u8(..3)))
                        .set(Control::Variation, dice.f32())
                }
                _ => _ = rig.set(Control::X, dice.f32()).set(Control::Y, dice.f32()),
            }
            // Each stretch ends between two steps, where no rounding can move one across.
            let count = dice.u32(1..12);
            let end = (((beat * 4.0).ceil() + f64::from(count)) - 0.5) / 4.0;
            let looped =
                (dice.u8(..4) == 0).then_some(((end * 4.0).floor() / 4.0 - 2.0, (end * 4.0).floor() / 4.0));
            rig.transport = Transport { beat: Some(beat), bpm: Some(bpm), looped, ..rig.transport };
            rig.block = dice.usize(16..5000);
            steps += rig.play((end - beat) * 120.0 / bpm).len() as i64 - i64::from(count);
            beat = rig.transport.beat.unwrap();
            assert_eq!(steps, 0, "seed {seed}");
        }
        rig.transport.playing = false;
        rig.play(0.001);
        assert!(rig.sounding.is_empty());
    }
}
