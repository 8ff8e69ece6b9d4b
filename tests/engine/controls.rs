use tonotope::controls::{Control, Quantise};
use tonotope::music::Message;
use tonotope::preset::{Scene, factory};

use crate::rig::*;

fn transposed(line: Line, semitones: i8) -> Line {
    line.into_iter()
        .map(|(beat, length, pitch)| (beat, length, pitch.wrapping_add_signed(semitones)))
        .collect()
}

#[test]
fn a_move_on_the_downbeat_affects_that_downbeat() {
    let mut rig = Rig::on("walk");
    rig.set(Control::Quantise, Quantise::Bar).play(4.0);
    assert_eq!(rig.go_to("run").play(4.0), written("run"));
}

#[test]
fn changes_land_on_the_step_the_beat_or_the_bar() {
    for (quantise, lands) in [(Quantise::Step, 0.25), (Quantise::Beat, 1.0), (Quantise::Bar, 4.0)] {
        let mut rig = Rig::on("walk");
        rig.set(Control::Quantise, quantise).play(0.1);
        rig.go_to("run").play(5.0);
        assert_eq!(rig.notes_since(0).iter().find(|note| note.pitch > 70).unwrap().beat, lands);
    }
}

#[test]
fn raising_density_never_removes_a_note() {
    let mut dice = fastrand::Rng::with_seed(4);
    for preset in factory::MOTIFS.iter().map(factory::Factory::preset) {
        let (x, y, variation) = (dice.f32(), dice.f32(), dice.f32());
        let onsets = [0.0, 0.15, 0.3, 0.5, 0.7, 0.85, 1.0].map(|density| {
            let mut rig = Rig { block: 8192, ..Rig::new(&preset) };
            rig.set(Control::X, x).set(Control::Y, y).set(Control::Variation, variation);
            rig.set(Control::Density, density)
                .play(8.0)
                .into_iter()
                .map(|note| (note.0, note.2))
                .collect::<Vec<_>>()
        });
        assert!(
            onsets.windows(2).all(|pair| pair[0].iter().all(|note| pair[1].contains(note))),
            "{}",
            preset.name
        );
        assert!(onsets[0].len() < onsets[3].len() && onsets[3].len() <= onsets[6].len(), "{}", preset.name);
    }
}

#[test]
fn variation_changes_from_bar_to_bar_but_not_from_playback_to_playback() {
    let mut rig = Rig::on("eighths");
    let first = [rig.set(Control::Variation, 1.0).play(4.0), rig.play(4.0)];
    assert_ne!(first[0], first[1]);
    rig.transport.beat = Some(4.0);
    assert_eq!(rig.play(4.0), first[1]);
}

#[test]
fn key_scale_and_octave_move_the_pitches_by_degree() {
    let mut rig = Rig::on("eighths");
    assert_eq!(rig.set(Control::Octave, -1.0).play(4.0), transposed(written("eighths"), -12));
    assert_eq!(
        rig.set(Control::Octave, 0.0).set(Control::Key, 3.0).play(4.0),
        transposed(written("eighths"), 2)
    );
    let minor = Control::Scale.spec().range.parse("minor").unwrap();
    assert_eq!(pitches(&rig.set(Control::Scale, minor).play(4.0)), [62, 64, 65, 67, 69, 67, 65, 64]);
}

#[test]
fn a_held_key_transposes_without_restarting_the_phrase() {
    let mut rig = Rig::on("eighths");
    rig.play(1.0);
    assert_eq!(pitches(&rig.press(&[65]).play(1.0)), [69, 70]);
    assert_eq!(pitches(&rig.press(&[58]).play(0.5)), [65]);
    assert_eq!(pitches(&rig.lift(&[58]).play(0.5)), [70]);
    assert_eq!(pitches(&rig.lift(&[65]).play(1.0)), [64, 62]);
}

#[test]
fn swing_delays_every_second_sixteenth() {
    assert_eq!(beats(&Rig::on("run").set(Control::Swing, 0.5).play(1.0)), [0.0, 0.3125, 0.5, 0.8125]);
}

#[test]
fn each_lock_keeps_its_half_of_the_motif_and_freeze_keeps_both() {
    let after_a_move = |control| {
        let mut rig = Rig::on("walk");
        rig.play(4.0);
        let line = rig.set(control, true).go_to("eighths").play(4.0);
        assert_eq!(rig.set(control, false).play(4.0), written("eighths"));
        (beats(&line), pitches(&line))
    };
    assert_eq!(after_a_move(Control::RhythmLock), (beats(&written("walk")), vec![60, 64, 67, 64]));
    assert_eq!(
        after_a_move(Control::PitchLock),
        (beats(&written("eighths")), vec![48, 48, 52, 52, 55, 55, 48, 48])
    );
    assert_eq!(after_a_move(Control::Freeze), (beats(&written("walk")), pitches(&written("walk"))));
}

#[test]
fn panic_holds_until_it_is_released_or_the_transport_restarts() {
    let mut rig = Rig::on("long");
    rig.play(1.0);
    assert_eq!(rig.set(Control::Panic, true).play(7.0), []);
    assert_eq!(rig.sent.last().unwrap().0, BEAT);
    assert_eq!(rig.set(Control::Panic, false).play(4.0), written("long"));

    rig.set(Control::Panic, true).transport.playing = false;
    rig.play(1.0);
    rig.transport.playing = true;
    assert_eq!(rig.play(4.0), written("long"));
}

#[test]
fn a_scene_is_recalled_on_the_bar_by_parameter_or_note() {
    let mut preset = MOTIFS.clone();
    preset.scenes[1] = Some(Scene::of("run", &Rig::on("run").controls, None));
    preset.scenes[2] = Some(Scene::of("low", &Rig::on("walk").controls.with(Control::Octave, -1.0), None));
    let mut rig = Rig::new(&preset);
    rig.go_to("walk").play(1.0);
    assert_eq!(pitches(&rig.set(Control::Scene, 2.0).play(3.0)), [52, 55, 48]);
    assert_eq!(rig.play(4.0), written("run"));
    assert_eq!(rig.press(&[26]).play(4.0), transposed(written("walk"), -12));
    assert_eq!(rig.go_to("eighths").play(4.0), transposed(written("eighths"), -12));
}

#[test]
fn a_learnt_cc_moves_its_control_until_the_hand_does() {
    let mut preset = MOTIFS.clone();
    preset.learnt.insert(74, Control::Octave);
    let mut rig = Rig::new(&preset);
    rig.midi.push(Message::Cc { channel: 3, number: 74, value: 127 });
    assert_eq!(rig.go_to("walk").play(4.0), transposed(written("walk"), 36));
    rig.remote.touch(Control::Octave, 0.0);
    assert_eq!(rig.play(4.0), written("walk"));
}

#[test]
fn panic_from_a_learnt_cc_lets_go_of_a_stuck_key() {
    let mut preset = MOTIFS.clone();
    preset.learnt.insert(20, Control::Panic);
    let mut rig = Rig::new(&preset);
    assert_ne!(rig.go_to("walk").press(&[65]).play(4.0), written("walk"));
    rig.midi.push(Message::Cc { channel: 0, number: 20, value: 127 });
    assert_eq!(rig.play(4.0), []);
    rig.midi.push(Message::Cc { channel: 0, number: 20, value: 0 });
    assert_eq!(rig.play(4.0), written("walk"));
}
