//! Match.

use std::sync::LazyLock;

use tonotope::controls::{ClockSource, Control, PartState};
use tonotope::motifs::{Clip, Section};
use tonotope::music::{ClipNote, Metre, Role};
use tonotope::preset::{Preset, factory};

use crate::rig::*;

/// Each with the one pitch that its bass plays.
const GROOVES: [(&str, u8); 3] =
    [("k.h.s.h.k.h.s.h.", 36), ("k..k..s..k.ks...", 43), ("k.k.k.h.k.k.h.h.", 48)];

static PRESET: LazyLock<Preset> = LazyLock::new(|| {
    let note = |step: usize, pitch| ClipNote { beat: step as f64 / 4.0, length: 0.25, pitch, velocity: 100 };
    let section = |(groove, pitch): (&str, u8)| {
        let hit = |(step, letter)| Some(note(step, [36, 38, 42]["ksh".find(letter)?]));
        let clip = |role, notes| Clip::new(groove, role, Metre::COMMON, 1, notes);
        let bass = groove.match_indices('k').map(|(step, _)| note(step, pitch)).collect();
        Section::new(
            groove,
            vec![clip(Role::Drums, groove.char_indices().filter_map(hit).collect()), clip(Role::Bass, bass)],
        )
    };
    Preset { sounds: factory::default_preset().sounds, ..preset_of_sections(&GROOVES.map(section)) }
});

fn duet(own: Role) -> Rig {
    let mut rig = Rig::new(&PRESET);
    rig.go_to(GROOVES[0].0)
        .set(Control::Match, true)
        .set(Control::Glide, 4.0)
        .set(Control::state_of(own), PartState::Mute);
    rig
}

/// The bass's pitches during one bar of drums.
fn bass_under(rig: &mut Rig, bar: &str) -> Vec<u8> {
    let before = rig.onsets().len();
    rig.drum(bar, |_| 120.0);
    let mut pitches: Vec<u8> = rig.onsets()[before..].iter().map(|onset| onset.1).collect();
    pitches.dedup();
    pitches
}

#[test]
fn the_second_bar_of_a_groove_has_its_section_and_a_fill_changes_nothing() {
    let mut rig = duet(Role::Drums);
    for (groove, pitch) in [GROOVES[1], GROOVES[2], GROOVES[0]] {
        bass_under(&mut rig, groove);
        let fill = [&groove[..4], "ssttsstt.ttt"].concat();
        for bar in [groove, &fill, groove, "................", groove] {
            assert_eq!(bass_under(&mut rig, bar), [pitch]);
        }
    }
}

#[test]
fn under_the_players_clock_the_band_comes_in_on_the_right_section() {
    let (mut rig, (groove, pitch)) = (duet(Role::Drums), GROOVES[2]);
    rig.set(Control::Clock, ClockSource::Player).set(Control::Tempo, 120.0);
    assert_eq!(bass_under(&mut rig, &groove.repeat(6)), [pitch]);
}

#[test]
fn it_hears_the_drums_by_ear() {
    let mut rig = duet(Role::Drums);
    rig.hear(&drums("kkkhkkhh"));
    assert_eq!(pitches(&rig.play(4.0)), [48; 5]);
}

#[test]
fn a_bass_line_in_any_key_even_among_the_scene_notes_finds_its_drums_and_transposes_nothing() {
    let (mut rig, (groove, _)) = (duet(Role::Bass), GROOVES[1]);
    for letter in groove.chars() {
        rig.lift(&[28]).press(if letter == 'k' { &[28] } else { &[] }).play(0.25);
    }
    assert_eq!(beats(&rig.play(4.0)), [0.0, 0.75, 1.5, 2.25, 2.75, 3.0]);
    rig.set(Control::Bass, PartState::Play).set(Control::Drums, PartState::Mute);
    assert_eq!(pitches(&rig.press(&[70]).play(4.0)), [43; 4]);
}

#[test]
fn a_hand_takes_the_puck_back_until_the_next_bar_is_played() {
    let mut rig = duet(Role::Drums);
    rig.set(Control::Glide, 0.0);
    bass_under(&mut rig, GROOVES[1].0);
    rig.play(4.0);
    assert_eq!(bass_under(rig.go_to(GROOVES[2].0), GROOVES[1].0), [48]);
    assert_eq!(bass_under(&mut rig, GROOVES[1].0), [43]);
}
