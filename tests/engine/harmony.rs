use tonotope::controls::{Control, KeyMode, Quantise, ScaleChoice};
use tonotope::motifs::Clip;
use tonotope::music::{ClipNote, Message, Metre, Role};
use tonotope::preset::Preset;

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

fn following_bass(mode: KeyMode, line: Line) -> Rig {
    let mut rig = Rig::new(&preset_in_role(Role::Bass, &[("bass", line)]));
    rig.go_to("bass").set(Control::KeyMode, mode);
    rig
}

fn walking(mode: KeyMode) -> Rig {
    following_bass(mode, line(&[36, 40, 43, 40], 1.0))
}

#[test]
fn a_chord_on_the_downbeat_moves_that_bar() {
    assert_eq!(pitches(&walking(KeyMode::FollowMidi).press(&[62, 65, 69]).play(4.0)), [38, 41, 45, 41]);
}

#[test]
fn a_lead_goes_to_the_relative_of_the_followed_key_and_keeps_its_tune() {
    let line = following(KeyMode::FollowMidi).press(&[62, 65, 69]).play(4.0);
    assert_eq!(
        pitches(&line),
        pitches(&written("eighths")).iter().map(|pitch| pitch + 5).collect::<Vec<_>>()
    );
}

#[test]
fn a_chord_that_comes_late_moves_the_note_that_is_held() {
    let mut rig = following_bass(KeyMode::FollowMidi, vec![(0.0, 4.0, 36)]);
    rig.play(0.1);
    rig.press(&[65, 69, 72]).play(3.9);
    let notes: Vec<_> = rig.notes_since(0).iter().map(|note| (note.beat, note.length, note.pitch)).collect();
    assert_eq!(notes, [(0.0, 0.25, 36), (0.25, 3.75, 41)]);
}

#[test]
fn the_pedal_holds_the_bass_of_a_chord_that_is_followed() {
    let mut rig = walking(KeyMode::FollowMidi);
    rig.midi.push(Message::Cc { channel: 0, number: 64, value: 127 });
    rig.press(&[38]).play(0.5);
    rig.lift(&[38]).play(0.5);
    rig.press(&[65, 69, 72]).play(1.0);
    assert_eq!(rig.remote.status().unwrap().tonality.chord.unwrap().to_string(), "Dm7");
}

#[test]
fn another_place_plays_in_the_old_key_until_the_bar_line() {
    let clip = |name, root: u8| {
        let notes = (0..4).map(|beat| ClipNote {
            beat: beat.into(),
            length: 0.5,
            pitch: root + 7 * (beat % 2),
            velocity: 100,
        });
        Clip::new(name, Role::Bass, Metre::COMMON, 1, notes.collect())
    };
    let mut rig = Rig::new(&preset_of_clips(&[clip("C", 36), clip("Eb", 39)]));
    rig.go_to("C").play(2.0);
    assert_eq!(pitches(&rig.go_to("Eb").play(6.0)), [36, 43, 39, 46, 39, 46]);
}

#[test]
fn a_typed_progression_begins_on_the_bar_line_and_keeps_its_place_in_the_song() {
    let mut rig = walking(KeyMode::Fixed);
    rig.play(2.0);
    rig.load(&Preset { progression: "Am F Dm G".parse().ok(), ..rig.preset.clone() });
    assert_eq!(pitches(&rig.play(4.0)), [43, 40, 41, 45]);
    rig.transport.beat = Some(24.0);
    assert_eq!(pitches(&rig.play(2.0)), [38, 41]);
}

#[test]
fn chords_that_came_round_are_captured_on_the_bars_where_they_were_played() {
    let mut rig = walking(KeyMode::FollowMidi);
    rig.play(4.0);
    let round: [(&[u8], f64); 5] = [
        (&[45, 55, 60, 64], 4.0),
        (&[53, 57, 60], 4.0),
        (&[40, 55, 60, 64], 2.0),
        (&[50, 53, 57], 2.0),
        (&[43, 53, 59, 62], 4.0),
    ];
    for (chord, beats) in round.iter().cycle().take(10) {
        rig.play(0.1);
        rig.press(chord).play(beats - 0.3);
        rig.lift(chord).play(0.2);
    }
    rig.play(40.0);
    let captured = rig.remote.status().unwrap().tonality.followed.progression().unwrap();
    assert_eq!(captured.to_string(), "G7 | Am7 | F | C/E Dm");
}

#[test]
fn a_new_chord_waits_for_quantise() {
    let mut rig = walking(KeyMode::FollowMidi);
    rig.set(Control::Quantise, Quantise::Bar).play(1.0);
    assert_eq!(pitches(&rig.press(&[62, 66, 69]).play(3.0)), [40, 43, 40]);
    assert!(strong_beats_are_on(&rig.play(4.0), [62, 66, 69]));
}

#[test]
fn a_held_chord_survives_a_loop() {
    let mut rig = walking(KeyMode::FollowMidi);
    rig.transport.looped = Some((0.0, 4.0));
    let first = rig.press(&[63, 67, 70]).play(4.0);
    assert!(strong_beats_are_on(&first, [63, 67, 70]));
    assert_eq!([rig.play(4.0), rig.play(4.0)], [first.clone(), first]);
}

#[test]
fn a_pickup_leads_to_the_expected_chord() {
    let mut rig = following_bass(KeyMode::FollowMidi, vec![(0.0, 1.0, 36), (2.0, 1.0, 43), (3.5, 0.5, 38)]);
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

/// A bar of a held chord, as audio.
fn bar_of(chord: [u8; 3]) -> Vec<f32> {
    let tone = |pitch: u8, index: usize| {
        let turns = 440.0 * ((f32::from(pitch) - 69.0) / 12.0).exp2() * index as f32 / RATE as f32;
        (1..5).map(|h| (std::f32::consts::TAU * turns * h as f32).sin() * 0.1 / h as f32).sum::<f32>()
    };
    (0..4 * BEAT).map(|index| chord.iter().map(|&pitch| tone(pitch, index)).sum()).collect()
}

/// C G C F, and its roots.
const ROUND: [[u8; 3]; 4] = [[48, 52, 55], [55, 59, 62], [48, 52, 55], [53, 57, 60]];
const ROOTS: [u8; 4] = [0, 7, 0, 5];

#[test]
fn from_the_third_round_of_a_loop_in_audio_the_bass_has_the_root_on_the_downbeat_and_still_gives_way() {
    let bars = ROUND.map(bar_of);
    let played = |block| {
        let mut rig = following_bass(KeyMode::FollowAudio, line(&[36; 8], 0.5));
        rig.block = block;
        let mut lines: Vec<_> = bars.iter().cycle().take(12).map(|bar| rig.hear(bar)).collect();
        lines.extend([[50, 53, 57], [52, 55, 59]].map(|chord| rig.hear(&bar_of(chord))));
        lines.iter().map(|line| [line[0].2 % 12, line[1].2 % 12]).collect::<Vec<_>>()
    };
    let openings = played(441);
    assert_eq!(openings[8..12], ROOTS.map(|root| [root; 2]));
    assert_eq!(openings[12..], [[0, 2], [2, 4]]);
    assert_eq!(played(64), openings);
}

#[test]
fn from_the_third_round_the_bass_does_not_wait_for_a_keyboard_that_is_late() {
    let mut rig = walking(KeyMode::FollowMidi);
    let mut downbeats = Vec::new();
    for chord in ROUND.iter().cycle().take(12) {
        downbeats.push(rig.play(0.06)[0].2 % 12);
        rig.press(chord).play(3.94);
        rig.lift(chord);
    }
    assert_eq!(downbeats[8..], ROOTS);
}

#[test]
fn audio_sets_the_chord_and_then_drums_and_silence_change_nothing() {
    let mut rig = walking(KeyMode::FollowAudio);
    assert_eq!(pitches(&rig.hear(&drums("khkhkhkh"))), [36, 40, 43, 40]);
    rig.hear(&bar_of([52, 56, 59]));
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
