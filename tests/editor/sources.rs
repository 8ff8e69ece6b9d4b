//! Dropping files, and correcting what they were taken for.

use tonotope::controls::Control;
use tonotope::files::audio::{self, Audio};
use tonotope::music::{MidiNote, Role, Take};
use tonotope::preset::{Preset, factory};

use super::material::{self, RATE, Tap, taps};
use super::rig::Rig;
use super::uses::{part, sent};

/// Sixteen bars: drums, a bass, and two tunes on one pitch each, of which the busier is taken.
fn with_a_song() -> Rig {
    let mut rig = Rig::new(factory::default_preset());
    let mut take = Take { beats: 64.0, ..Take::default() };
    for (role, channel, pitch, every) in
        [(Role::Drums, 9, 36, 2), (Role::Bass, 1, 33, 4), (Role::Lead, 0, 81, 4), (Role::Chords, 2, 76, 8)]
    {
        let note =
            |step: u8| MidiNote { beat: f64::from(step) / 2.0, length: 0.5, pitch, velocity: 100, channel };
        take.add(Some(role), Take { notes: (0..128).step_by(every).map(note).collect(), ..Take::default() });
    }
    // An ending, without which it would be one bar that repeats.
    take.notes[63].pitch = 49;
    let file = rig.folder.path().join("song.mid");
    take.save(&file).unwrap();
    rig.drop_files(&[&file]);
    std::fs::remove_file(file).unwrap();
    rig
}

fn pitches(rig: &mut Rig) -> Vec<u8> {
    rig.click("song bar 1 on the map");
    let mut pitches: Vec<u8> = sent(rig, 4).iter().map(|note| note.2).collect();
    pitches.sort_unstable();
    pitches.dedup();
    pitches
}

#[test]
fn a_songs_tracks_are_chosen_also_in_a_reopened_project_and_a_shared_preset_leaves_the_song_out() {
    let mut rig = with_a_song();
    assert_eq!(pitches(&mut rig), [33, 36, 76, 81]);
    let project = Preset::from_bytes(&rig.session.preset().to_bytes()).unwrap();
    let shared = rig.folder.path().join("shared.tonotope");
    project.save(&shared).unwrap();

    let mut reopened = Rig::new(project);
    ["Edit motifs", "Tracks of song bar 1", "Chords: Lead"].into_iter().for_each(|name| reopened.click(name));
    assert_eq!(pitches(&mut reopened), [33, 36, 76]);
    assert_eq!(part(&sent(&mut reopened, 4), Role::Lead.channel(false))[0], (0, 76));
    ["Drums: Off", "Lead: Chords"].into_iter().for_each(|name| reopened.click(name));
    assert_eq!(pitches(&mut reopened), [33, 76, 81]);

    rig.drop_files(&[&shared]);
    assert_eq!(rig.session.preset().name, "shared");
    assert!(rig.shows("Key of song bar 1") && !rig.shows("Tracks of"));
}

#[test]
fn a_clips_first_bar_length_and_key_are_corrected() {
    let mut rig = Rig::new(Preset::default());
    let folder = material::pack(rig.folder.path());
    rig.drop_files(&[&folder.join("low 2.mid")]);
    rig.click("low 2 on the map");
    let line = part(&sent(&mut rig, 1), 0);
    rig.enter("Bars of low 2", "2");
    assert_eq!(part(&sent(&mut rig, 2), 0), line);
    rig.enter("First bar of low 2", "2");
    assert_eq!(
        part(&sent(&mut rig, 2), 0),
        line.iter().map(|note| (note.0 + 16, note.1)).collect::<Vec<_>>()
    );

    rig.automate(Control::Key, 1.0);
    assert_eq!(part(&sent(&mut rig, 2), 0)[0].1 % 12, 0);
    ["Key of low 2", "C major"].into_iter().for_each(|name| rig.click(name));
    assert_eq!(part(&sent(&mut rig, 2), 0)[0].1 % 12, 2);

    let edits = rig.session.edits();
    for (typed, complaint) in [("0", "whole number"), ("90", "has no notes there")] {
        rig.enter("First bar of low 2", typed);
        assert!(rig.shows(complaint) && rig.session.edits() == edits);
    }
}

#[test]
fn clips_take_the_place_of_a_factory_map_and_are_added_to_ones_own() {
    let mut rig = Rig::new(factory::default_preset());
    let folder = material::riffs(rig.folder.path(), 2);
    for count in [1, 2] {
        rig.drop_files(&[&folder.join(format!("riff {}.mid", count - 1))]);
        assert_eq!(rig.session.preset().motifs.unwrap().sources().len(), count);
    }
    let notes = rig.folder.path().join("notes.txt");
    std::fs::write(&notes, "no music").unwrap();
    rig.drop_files(&[&notes]);
    assert!(rig.shows("notes.txt holds no MIDI, audio or preset") && rig.session.edits() == 2);
}

#[test]
fn dropped_recordings_teach_the_sounds_that_they_are_named_for() {
    let mut rig = Rig::new(factory::default_preset());
    let files = [("kick 1.wav", Tap::Thump), ("kick 2.wav", Tap::Thump), ("hat.wav", Tap::Tick)].map(
        |(name, tap)| {
            let file = rig.folder.path().join(name);
            audio::write_wav(&file, &Audio { samples: taps([tap; 8], 5), sample_rate: RATE as u32 }).unwrap();
            file
        },
    );
    rig.drop_files(&files.each_ref().map(AsRef::as_ref));
    let map = rig.session.preset().sounds.unwrap();
    assert_eq!(map.sounds().iter().map(|sound| &sound.name).collect::<Vec<_>>(), ["kick", "hat"]);
    rig.click("Dismiss");
    rig.click("Send only these");
    assert_eq!(
        rig.hear(&taps([Tap::Tick, Tap::Thump], 6)).iter().map(|note| note.2).collect::<Vec<_>>(),
        [42, 36]
    );
}
