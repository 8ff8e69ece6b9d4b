use std::sync::Arc;

use tonotope::controls::{Control, Controls};
use tonotope::engine::{Block, Engine, Program, Received, Transport};
use tonotope::music::Message;
use tonotope::preset::{Preset, factory};

use crate::rig::*;

#[test]
fn process_never_allocates_or_frees_whatever_is_swapped_taught_or_moved() {
    let audio = drums("khkh.hhk");
    let mut dice = fastrand::Rng::with_seed(11);
    let (mut engine, remote) = Engine::new(Program::new(factory::default_preset()), RATE as f32);
    let (mut preview, mut now, mut sent) = (vec![[0.0; 2]; 1024], 0, 0);
    let maps = factory::MOTIFS.iter().zip(factory::SOUNDS.iter().cycle());
    for (chords, (motifs, sounds)) in ["", "Dm9 G13 | C/E . F#m7b5 B7"]
        .iter()
        .flat_map(|chords| maps.clone().map(move |maps| (chords, maps)))
    {
        let preset =
            Preset { progression: chords.parse().ok(), ..sounds.preset().combined_with(motifs.preset()) };
        assert_eq!(preset.progression.is_none(), chords.is_empty());
        // The engine gets the only reference, so dropping the last program would free it.
        remote.hand_over(Arc::new(Program::new(preset)));
        remote.overhear(dice.bool());
        remote.start_recording();
        for (index, audio) in audio.chunks(1024).enumerate() {
            if index == 20 {
                remote.stop_recording();
            }
            let random = Controls::from_fn(|control| control.spec().range.at(dice.f32()));
            let controls = &random.with(Control::Bypass, false).with(Control::Panic, index % 30 == 0);
            let message = Message::NoteOn { channel: 0, pitch: dice.u8(..128), velocity: 80 };
            let transport = Transport::steady(170.0, now, RATE);
            let block = Block { audio, transport, controls, midi: &[Received { offset: 5, message }] };
            let calls = crate::allocations::count(|| {
                engine.process(&block, &mut preview[..audio.len()], &mut |_| {
                    sent += 1;
                    true
                });
            });
            assert_eq!(calls, 0);
            remote.status();
            now += audio.len() as u64;
        }
    }
    assert_eq!(crate::allocations::count(|| drop(std::hint::black_box(vec![0]))), 2);
    assert!(sent > 200 && remote.overheard().count() > 0);
}

#[test]
fn following_a_player_never_allocates() {
    let audio = [drums(&"khhhkkhh".repeat(5)), vec![0.0; 16 * BEAT]].concat().repeat(2);
    let (mut engine, _remote) = Engine::new(Program::new(factory::default_preset()), RATE as f32);
    let duet =
        Controls::default().with(Control::Clock, 1.0).with(Control::Match, true).with(Control::Follow, 1.0);
    let (mut preview, mut sent) = ([[0.0; 2]; 500], 0);
    let calls = crate::allocations::count(|| {
        for (index, audio) in audio.chunks(500).enumerate() {
            let controls = &duet
                .with(Control::One, index == 700)
                .with(Control::Tap, index > 2000 && index < 2300 && index % 48 == 0);
            let message = Message::NoteOn { channel: 0, pitch: 60, velocity: 80 };
            let midi = &[Received { offset: 0, message }][..usize::from(index < 900 && index % 96 == 0)];
            engine.process(
                &Block { audio, transport: Transport::default(), controls, midi },
                &mut preview,
                &mut |_| {
                    sent += 1;
                    true
                },
            );
        }
    });
    assert!(calls == 0 && sent > 200, "{calls} calls, {sent} sent");
}

#[test]
fn a_replaced_program_is_freed_by_the_next_hand_over() {
    let mut rig = Rig::new(&MOTIFS);
    let first = Arc::new(Program::new(MOTIFS.clone()));
    let watch = Arc::downgrade(&first);
    rig.remote.hand_over(first);
    rig.play(0.1);
    rig.load(&MOTIFS);
    rig.play(0.1);
    assert_eq!(watch.strong_count(), 1);
    rig.load(&MOTIFS);
    assert_eq!(watch.strong_count(), 0);
}

#[test]
fn of_many_programs_handed_to_an_idle_engine_the_last_plays() {
    let mut rig = Rig::new(&MOTIFS);
    (40..60).for_each(|pitch| rig.load(&preset_of(&[("one", vec![(0.0, 1.0, pitch)])])));
    assert_eq!(pitches(&rig.play(4.0)), [59]);
}

#[test]
fn a_transport_that_makes_no_sense_does_no_harm() {
    let odd = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0, -1.0, 1e300, 1e-300, 9e8];
    let mut dice = fastrand::Rng::with_seed(2);
    let mut rig = Rig { block: 512, ..Rig::on("run") };
    for _ in 0..3000 {
        let [beat, bpm, bar_line, start, end] = [(); 5].map(|()| odd[dice.usize(..odd.len())]);
        let (metre, looped) = (metre(dice.u8(..), dice.u8(..)), Some((start, end)));
        rig.transport = Transport {
            playing: true,
            beat: Some(beat),
            bpm: Some(bpm),
            metre,
            bar_line: Some(bar_line),
            looped,
        };
        rig.play(0.02);
    }
    rig.transport = Transport { bar_line: Some(0.0), ..Transport::steady(120.0, 8 * BEAT as u64, RATE) };
    assert_eq!(rig.play(4.0), written("run"));
}
