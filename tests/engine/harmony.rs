use tonotope::controls::{Control, KeyMode, Quantise, ScaleChoice};

use crate::rig::*;

fn following(mode: KeyMode) -> Rig {
    let mut rig = Rig::on("eighths");
    rig.set(Control::KeyMode, mode);
    rig
}

fn strong_beats_are_on(line: &Line, chord: [u8; 3]) -> bool {
    line.iter()
        .filter(|note| note.0 % 2.0 == 0.0)
        .all(|note| chord.iter().any(|tone| tone % 12 == note.2 % 12))
}

#[test]
fn a_chord_on_the_downbeat_moves_that_bar_and_keeps_its_contour() {
    let line = following(KeyMode::FollowMidi).press(&[62, 65, 69]).play(4.0);
    assert_eq!(pitches(&line)[..7], [62, 64, 65, 67, 69, 67, 65]);
}

#[test]
fn strong_beats_land_on_each_chord_of_a_progression() {
    let mut rig = following(KeyMode::FollowMidi);
    for chord in [[60, 64, 67], [57, 60, 64], [53, 57, 60], [55, 59, 62]] {
        assert!(strong_beats_are_on(&rig.press(&chord).play(4.0), chord));
        rig.lift(&chord);
    }
}

#[test]
fn a_new_chord_waits_for_quantise() {
    let mut rig = following(KeyMode::FollowMidi);
    rig.set(Control::Quantise, Quantise::Bar).play(1.0);
    assert_eq!(pitches(&rig.press(&[62, 66, 69]).play(3.0)), pitches(&written("eighths"))[2..]);
    assert!(strong_beats_are_on(&rig.play(4.0), [62, 66, 69]));
}

#[test]
fn a_held_chord_survives_a_loop() {
    let mut rig = following(KeyMode::FollowMidi);
    rig.transport.looped = Some((0.0, 4.0));
    let first = rig.press(&[63, 67, 70]).play(4.0);
    assert!(strong_beats_are_on(&first, [63, 67, 70]));
    assert_eq!([rig.play(4.0), rig.play(4.0)], [first.clone(), first]);
}

#[test]
fn a_pickup_leads_to_the_expected_chord() {
    let mut rig = following(KeyMode::FollowMidi);
    let mut line = Line::new();
    for chord in [[60, 64, 67], [53, 57, 60], [55, 59, 62]] {
        line = rig.press(&chord).play(4.0);
        rig.lift(&chord);
    }
    rig.remote.status();
    rig.play(0.1);
    let expected = rig.remote.status().unwrap().tonality.expected.unwrap();
    assert_eq!(expected.to_string(), "C");
    assert!([11, 2].contains(&(line.last().unwrap().2 % 12)));
}

#[test]
fn audio_sets_the_chord_and_then_drums_and_silence_change_nothing() {
    let tone = |pitch: f32, index: usize| {
        let turns = 440.0 * ((pitch - 69.0) / 12.0).exp2() * index as f32 / RATE as f32;
        (1..5).map(|h| (std::f32::consts::TAU * turns * h as f32).sin() * 0.1 / h as f32).sum::<f32>()
    };
    let chord: Vec<f32> =
        (0..4 * BEAT).map(|index| [52.0, 56.0, 59.0].iter().map(|&p| tone(p, index)).sum()).collect();
    let mut rig = following(KeyMode::FollowAudio);
    assert_eq!(rig.hear(&drums("khkhkhkh")), written("eighths"));
    rig.hear(&chord);
    let fitted = rig.play(4.0);
    assert!(strong_beats_are_on(&fitted, [52, 56, 59]));
    assert_eq!([rig.hear(&drums("khkhkhkh")), rig.play(4.0)], [fitted.clone(), fitted]);
}

#[test]
fn a_few_notes_fill_in_the_scale() {
    let mut rig = Rig::on("eighths");
    rig.set(Control::Scale, ScaleChoice::FillInRaga).set(Control::Key, 1.0);
    for pitch in [60, 61, 64, 65, 68, 71, 61, 60] {
        rig.press(&[pitch]).play(0.5);
        rig.lift(&[pitch]);
    }
    assert_eq!(pitches(&rig.play(4.0)), [60, 61, 64, 65, 67, 65, 64, 61]);
}
