//! Four parts on one puck.

use std::collections::BTreeSet;

use tonotope::controls::{Control, Controls, PartState};
use tonotope::music::{Message, Role};
use tonotope::preset::{Preset, Scene, factory};
use tonotope::tonal::Progression;

use crate::rig::*;

const DRUMS: usize = Role::Drums as usize;
const BASS: usize = Role::Bass as usize;
const CHORDS: usize = Role::Chords as usize;
const LEAD: usize = Role::Lead as usize;

fn section(name: &str) -> [Line; 4] {
    Rig::in_band(name).play_parts(PASS_BEATS)
}

fn channels(rig: &mut Rig) -> Vec<u8> {
    let start = rig.now;
    rig.play(PASS_BEATS);
    rig.notes_since(start).iter().map(|note| note.channel + 1).collect::<BTreeSet<_>>().into_iter().collect()
}

/// The tones on which the bass opens each bar.
fn roots(bass: &Line) -> Vec<u8> {
    bass.chunk_by(|a, b| (a.0 / 4.0).floor() == (b.0 / 4.0).floor()).map(|bar| bar[0].2 % 12).collect()
}

#[test]
fn every_section_of_every_factory_band_plays_each_part_as_written() {
    let bands: Vec<Preset> =
        factory::MOTIFS.iter().map(|own| own.preset()).filter(|own| own.chain.bars() > 0).collect();
    assert_eq!(bands.len(), 6);
    for preset in bands {
        let map = preset.motifs.clone().unwrap();
        assert!(map.sources().len() >= 8 && map.roles() == Role::ALL && preset.chain.bars() == 64);
        let sounds = BAND.sounds.as_ref().unwrap().sounds();
        assert!(
            preset.links.len() >= 3
                && preset.links.iter().all(|link| sounds.iter().any(|own| own.name == link.sound))
        );
        for source in map.sources() {
            let mut rig = Rig { block: 8192, ..Rig::new(&preset) };
            rig.transport.metre = Some(map.metre());
            let played = rig.go_to(&source.name).play_parts(map.beats());
            for role in Role::ALL {
                let written = source.section.clip(role).map_or(&[][..], |clip| clip.notes());
                let tick = |beat: f64| (beat * 48.0).round() as u32;
                let written: BTreeSet<_> = written.iter().map(|note| (tick(note.beat), note.pitch)).collect();
                let played: BTreeSet<_> =
                    played[role as usize].iter().map(|note| (tick(note.0), note.2)).collect();
                assert_eq!(played, written, "{} {role} in {}", source.name, preset.name);
            }
        }
    }
}

#[test]
fn a_parts_own_channel_outranks_channel_which_outranks_the_usual_ones() {
    let mut rig = Rig::in_band("Groove");
    assert_eq!(channels(&mut rig), [1, 2, 3, 10]);
    assert_eq!(channels(rig.set(Control::BassChannel, 7.0)), [1, 3, 7, 10]);
    assert_eq!(channels(rig.set(Control::Channel, 5.0)), [5, 7]);
    assert_eq!(channels(&mut Rig::new(&factory::find("house-bass").unwrap().preset())), [1]);
}

#[test]
fn a_parts_octave_adds_to_octave_and_moves_no_other() {
    let (plain, mut rig) = (section("Groove"), Rig::in_band("Groove"));
    let moved = rig.set(Control::Octave, 1.0).set(Control::LeadOctave, -2.0).play_parts(PASS_BEATS);
    for (part, semitones) in [(DRUMS, 0), (BASS, 12), (CHORDS, 12), (LEAD, -12)] {
        let expected: Vec<u8> =
            plain[part].iter().map(|note| note.2.saturating_add_signed(semitones)).collect();
        assert_eq!(pitches(&moved[part]), expected);
    }
}

#[test]
fn muting_a_part_ends_its_notes_at_once_and_leaves_the_others_alone() {
    let mut rig = Rig::in_band("Float");
    rig.play(1.1);
    assert!(rig.sounding.iter().any(|&(channel, _)| channel == 2));
    rig.set(Control::Chords, PartState::Mute).play(0.2);
    assert!(rig.sounding.iter().all(|&(channel, _)| channel != 2));
    rig.play(PASS_BEATS - 1.3);
    let mut expected = section("Float");
    expected[CHORDS].clear();
    assert_eq!(rig.play_parts(PASS_BEATS), expected);
}

#[test]
fn a_held_part_plays_on_as_it_was_and_the_rest_move_over_its_chords() {
    let (groove, peak) = (section("Groove"), section("Peak"));
    let held = |part: Control| {
        let mut rig = Rig::in_band("Groove");
        rig.play(PASS_BEATS - 1.0);
        rig.set(part, PartState::Hold).play(1.0);
        let parts = rig.go_to("Peak").play_parts(PASS_BEATS);
        assert_eq!(rig.set(part, PartState::Play).play_parts(PASS_BEATS), peak);
        parts
    };
    assert_eq!(
        held(Control::Drums),
        [groove[DRUMS].clone(), peak[BASS].clone(), peak[CHORDS].clone(), peak[LEAD].clone()]
    );
    let over_chords = held(Control::Chords);
    assert_eq!([&over_chords[CHORDS], &over_chords[DRUMS]], [&groove[CHORDS], &peak[DRUMS]]);
    assert_eq!(beats(&over_chords[BASS]), beats(&peak[BASS]));
    assert!(roots(&over_chords[BASS]) == roots(&groove[BASS]) && roots(&groove[BASS]) != roots(&peak[BASS]));
}

#[test]
fn variation_neither_brings_in_a_part_that_rests_nor_silences_one_that_plays() {
    let [_, bass, _, lead] = Rig::in_band("Doors").set(Control::Variation, 1.0).play_parts(4.0 * PASS_BEATS);
    assert!(bass.is_empty() && lead.is_empty());
    let drums = &Rig::in_band("Pulse").set(Control::Variation, 1.0).play_parts(4.0 * PASS_BEATS)[DRUMS];
    assert!((0..64).all(|beat| drums.iter().any(|note| note.0.floor() == f64::from(beat))));
}

#[test]
fn density_takes_the_lead_then_the_chords_then_the_bass_and_ends_in_silence() {
    let at = |density: f32| {
        Rig { block: 8192, ..Rig::in_band("Groove") }.set(Control::Density, density).play_parts(PASS_BEATS)
    };
    let steps: Vec<[Line; 4]> = (0..=20_u8).map(|step| at(f32::from(step) / 20.0)).collect();
    let mut playing: Vec<usize> =
        steps.iter().map(|parts| parts.iter().take_while(|part| !part.is_empty()).count()).collect();
    playing.dedup();
    assert_eq!(playing, [0, 1, 2, 3, 4]);
    for (thinner, fuller) in steps.iter().flatten().zip(steps[1..].iter().flatten()) {
        assert!(thinner.iter().all(|note| fuller.iter().any(|other| (other.0, other.2) == (note.0, note.2))));
    }
    for parts in &steps {
        assert!(parts[BASS].is_empty() || roots(&parts[BASS]) == [9, 5, 2, 4]);
        assert!(parts[LEAD].is_empty() || 2 * parts[LEAD].len() > steps[10][LEAD].len());
    }
}

/// Eight bars in which the puck, the parts, scenes and Density move at random.
fn wander(seed: u64, block: usize, send: Option<Role>) -> Rig {
    use Control::*;
    let (mut rig, mut dice) = (Rig { block, ..Rig::new(&BAND) }, fastrand::Rng::with_seed(seed));
    rig.controls = send.map_or(rig.controls, |role| rig.controls.sending(role));
    rig.set(Preview, true);
    for _ in 0..40 {
        let control = dice
            .choice([X, Y, Density, Variation, Drums, Bass, Chords, Lead, Scene, Swing, Key, Chain])
            .unwrap();
        rig.set(control, control.spec().range.at(dice.f32())).play(0.8);
    }
    rig.transport.playing = false;
    rig.play(0.1);
    assert!(rig.sounding.is_empty());
    rig
}

#[test]
fn instances_that_send_one_part_each_add_up_to_one_and_all_preview_and_capture_the_band() {
    for seed in 0..6 {
        let whole = wander(seed, 441, None);
        for (role, block) in Role::ALL.into_iter().zip([64, 333, 1024, 4800]) {
            let one = wander(seed, block, Some(role));
            let own = whole.sent.iter().filter(|(_, message)| message.channel() == role.channel(false));
            assert_eq!(one.sent, own.copied().collect::<Vec<_>>(), "seed {seed}");
            assert!(
                one.preview == whole.preview
                    && one.remote.capture(8, false) == whole.remote.capture(8, false)
            );
        }
        assert!(whole.sent.len() > 100);
    }
}

#[test]
fn a_part_that_is_not_sent_cuts_no_note_of_the_one_that_is_on_their_shared_channel() {
    let sent = |channel: f32| {
        let mut rig = Rig::in_band("Groove");
        rig.controls = rig.controls.sending(Role::Chords);
        rig.set(Control::LeadOctave, -1.0).set(Control::Channel, channel).play(PASS_BEATS)
    };
    assert_eq!(sent(1.0), sent(0.0));
}

#[test]
fn a_change_of_send_sticks_no_note_and_a_map_of_one_part_always_sends_it() {
    let mut rig = Rig::in_band("Float");
    for send in (0..5_u8).cycle().take(23) {
        rig.set(Control::Send, send).play(0.7);
    }
    rig.set(Control::Send, 2.0).play(PASS_BEATS);
    assert!(
        rig.sounding.is_empty()
            && rig.sent.iter().any(|sent| matches!(sent.1, Message::NoteOff { channel: 2, .. }))
    );
    assert_eq!(Rig::on("walk").set(Control::Send, 1.0).play(4.0), written("walk"));
}

#[test]
fn a_capture_has_a_track_for_each_part_even_on_one_channel() {
    let mut rig = Rig::in_band("Groove");
    rig.set(Control::Channel, 1.0).play(PASS_BEATS);
    let take = rig.remote.capture(4, false).unwrap();
    let song = tonotope::music::Song::parse(&take.to_bytes()).unwrap();
    let tracks: Vec<_> = song.tracks.iter().map(|track| (track.name.as_str(), track.notes.len())).collect();
    assert_eq!(tracks, Role::ALL.map(|role| (role.title(), section("Groove")[role as usize].len())));
}

#[test]
fn a_scene_recalls_parts_key_and_chords_until_other_chords_are_given() {
    let progression = |text: &str| text.parse::<Progression>().unwrap();
    let stored: Controls = Rig::in_band("Groove").controls.with(Control::Lead, PartState::Mute);
    let mut preset = Preset { progression: Some(progression("C")), ..BAND.clone() };
    preset.scenes[0] = Some(Scene::of("typed", &stored, Some(&progression("Em G"))));
    preset.scenes[1] = Some(Scene::of("own, in B", &stored.with(Control::Key, 12.0), None));
    let mut rig = Rig::new(&preset);
    let typed = rig.set(Control::Scene, 1.0).play_parts(PASS_BEATS);
    assert!(typed[LEAD].is_empty() && roots(&typed[BASS]) == [4, 7, 4, 7]);
    assert_eq!(roots(&rig.set(Control::Scene, 2.0).play_parts(PASS_BEATS)[BASS]), [11, 7, 4, 6]);
    rig.remote.touch_chords();
    let given = rig.play_parts(PASS_BEATS);
    assert!(given[LEAD].is_empty() && roots(&given[BASS]) == [0; 4]);
}
