//! Each page's own buttons and dialogs, from the first click to the MIDI.

use egui::Vec2;
use tonotope::controls::{Control, KeyMode};
use tonotope::files::audio::{self, Audio};
use tonotope::files::midi;
use tonotope::music::{Message, MidiNote, Role, Take};
use tonotope::preset::{Preset, factory};

use super::material::{RATE, Tap, riff, riffs, strum, taps};
use super::rig::{BAR, Rig};

pub fn steps(notes: &[MidiNote]) -> Vec<(usize, u8)> {
    notes.iter().map(|note| ((note.beat * 4.0).round() as usize, note.pitch)).collect()
}

pub fn differences(a: &[(usize, u8)], b: &[(usize, u8)]) -> usize {
    a.iter().filter(|note| !b.contains(note)).count() + b.iter().filter(|note| !a.contains(note)).count()
}

/// With the Motifs page open.
pub fn with_own_riffs() -> Rig {
    let mut rig = Rig::new(factory::default_preset());
    let folder = riffs(rig.folder.path(), 8);
    ["Edit motifs", "Add clips"].into_iter().for_each(|name| rig.click(name));
    rig.browse_to(&folder);
    ["Map: Start a new map", "Add this folder"].into_iter().for_each(|name| rig.click(name));
    rig
}

#[test]
fn the_puck_changes_the_band_and_the_last_eight_bars_are_saved() {
    let mut rig = Rig::new(factory::default_preset());
    rig.click("Preview");
    let first = rig.bars(2);
    assert!(first.len() > 8 && rig.preview_peak > 0.01);

    let map = rig.rect("Puck");
    let mut played_at = |x: f32| {
        rig.drag(&[map.center(), map.lerp_inside(Vec2::new(x, 0.5))]);
        rig.bars(2)
    };
    let (near, far) = (played_at(0.57), played_at(0.95));
    assert!((1..differences(&first, &far)).contains(&differences(&first, &near)));

    let sent = rig.bars(8);
    rig.wait(BAR / 4);
    rig.click("Save MIDI");
    let folder = rig.folder.path().to_owned();
    rig.browse_to(&folder);
    rig.enter("File name", "idea");
    let saved = midi::read(&folder.join("idea.mid")).unwrap();
    let [mut saved_notes, mut sent] = [steps(&saved.notes().copied().collect::<Vec<_>>()), sent];
    [&mut saved_notes, &mut sent].into_iter().for_each(|notes| notes.sort_unstable());
    assert_eq!(saved_notes, sent);
    assert_eq!([0, 1].map(|track| &saved.tracks[track].name), ["Drums", "Bass"]);
}

#[test]
fn own_riffs_play_as_written_along_a_drawn_path_and_follow_held_chords() {
    let mut rig = with_own_riffs();
    for seed in [2, 5] {
        rig.click(&format!("riff {seed} on the map"));
        assert_eq!(rig.bars(1), steps(&riff(seed)));
    }

    rig.click("Tool: Draw path");
    rig.drag(&["riff 1", "riff 6"].map(|name| rig.rect(&format!("{name} on the map")).center()));
    ["Path", "Once"].into_iter().for_each(|name| rig.click(name));
    assert_eq!(rig.controls()[Control::PathBars], 16.0);
    let mut tour: Vec<_> = (0..9).map(|_| rig.bars(1)).collect();
    assert_eq!(tour.last(), Some(&steps(&riff(6))));
    tour.dedup();
    assert!(tour.len() > 3, "{tour:?}");

    rig.click("Key mode: MIDI");
    rig.midi.extend([54, 58, 61].map(|pitch| Message::NoteOn { channel: 0, pitch, velocity: 90 }));
    rig.wait(BAR / 4);
    assert!([6, 10, 1].contains(&(rig.bars(1)[0].1 % 12)), "the downbeat is a tone of F# major");
}

#[test]
fn a_motif_that_is_played_in_or_kept_becomes_a_source() {
    let mut rig = with_own_riffs();
    rig.click("Record");
    rig.bars(0);
    let played = [(0, 83), (4, 79), (6, 76), (12, 71)];
    for step in 0..16 {
        let struck = played.iter().filter(|note| note.0 == step);
        rig.midi.extend(struck.map(|&(_, pitch)| Message::NoteOn { channel: 0, pitch, velocity: 90 }));
        let lifted = played.iter().filter(|note| note.0 + 1 == step);
        rig.midi.extend(lifted.map(|&(_, pitch)| Message::NoteOff { channel: 0, pitch }));
        rig.wait(BAR / 16);
    }
    ["Done", "Take 1 on the map"].into_iter().for_each(|name| rig.click(name));
    assert_eq!(rig.bars(1), played);

    let [from, to] = ["Take 1", "riff 3"].map(|name| rig.rect(&format!("{name} on the map")).center());
    rig.drag(&[from, from.lerp(to, 0.43)]);
    let between = rig.bars(1);
    ["Keep", "riff 3 on the map", "Kept 1 on the map"].into_iter().for_each(|name| rig.click(name));
    assert_eq!(rig.bars(1), between);
    assert_ne!(between, played);
}

#[test]
fn a_kit_of_taps_plays_a_sampler_and_its_ignore_sound_sends_nothing() {
    let mut rig = Rig::new(factory::default_preset());
    ["Open Listen", "Teach sounds", "New sound map", "Dismiss"].into_iter().for_each(|name| rig.click(name));
    rig.enter("Sound name", "kick");
    rig.hear(&taps([Tap::Thump; 20], 1));
    assert!(rig.shows("20") && rig.shows("That is enough"));
    rig.click("Done");
    for (name, tap) in [("snare", Tap::Knock), ("hat", Tap::Tick), ("glass", Tap::Ring)] {
        rig.teach(name, tap);
    }
    assert!(rig.shows("100% right, never confused"));
    ["Ignore glass", "Send only these", "Note of hat", "44  G#2", "Channel of snare", "Ch 9"]
        .into_iter()
        .for_each(|name| rig.click(name));

    let sent = rig.hear(&taps([Tap::Thump, Tap::Ring, Tap::Tick, Tap::Knock, Tap::Ring, Tap::Thump], 7));
    let keys: Vec<_> = sent.into_iter().map(|(_, channel, pitch)| (channel, pitch)).collect();
    assert_eq!(keys, [(9, 36), (9, 44), (8, 38), (9, 36)]);

    rig.teach("kick again", Tap::Thump);
    assert!(rig.shows("often taken for kick"));
}

#[test]
fn a_folder_of_recordings_teaches_a_sound_for_each_sub_folder_and_names_the_bad_file() {
    let mut rig = Rig::new(Preset::default());
    let kit = rig.folder.path().join("kit");
    for (name, tap) in [("kick", Tap::Thump), ("hat", Tap::Tick)] {
        std::fs::create_dir_all(kit.join(name)).unwrap();
        let take = Audio { samples: taps([tap; 12], 5), sample_rate: RATE as u32 };
        audio::write_wav(&kit.join(name).join("take.wav"), &take).unwrap();
    }
    std::fs::write(kit.join("hat/broken.wav"), "no audio").unwrap();
    ["Teach a sound", "Add files"].into_iter().for_each(|name| rig.click(name));
    rig.browse_to(&kit);
    rig.click("Add this folder");
    assert!(rig.shows("broken.wav"));
    let pitches: Vec<_> =
        rig.hear(&taps([Tap::Tick, Tap::Thump], 6)).into_iter().map(|note| note.2).collect();
    assert_eq!(pitches, [42, 36]);
}

#[test]
fn the_timbres_that_were_found_steer_to_their_linked_motifs() {
    let mut rig = with_own_riffs();
    let steps_to_teach = [
        "Back to the maps",
        "Open Listen",
        "Teach sounds",
        "New sound map",
        "Listen for: Sustained sounds",
        "Find sounds",
    ];
    steps_to_teach.into_iter().for_each(|name| rig.click(name));
    let (dark, bright) = (strum(0.0, 10), strum(1.0, 10));
    rig.hear(&[&dark[..], &bright[..]].repeat(3).concat());
    ["Done", "Back to the maps"].into_iter().for_each(|name| rig.click(name));

    let map = rig.session.preset().sounds.unwrap();
    for (audio, motif) in [(&dark, "riff 1 on the map"), (&bright, "riff 4 on the map")] {
        for note in audio.chunks(BAR / 4).take(5) {
            rig.hear(note);
            // The lesson had only one note that began from silence, so that one may be unknown.
            let Some(sound) = rig.session.remote().status().unwrap().input.sound else { continue };
            let sound = &map.sounds()[sound];
            rig.drag(&[rig.rect(&format!("{} on the map", sound.name)).center(), rig.rect(motif).center()]);
        }
    }
    for (audio, near, far) in [(&dark, 1, 4), (&bright, 4, 1), (&dark, 1, 4)] {
        rig.bars(0);
        let sent = rig.hear(&audio[..2 * BAR]).into_iter().filter(|note| note.0 >= BAR);
        let bar: Vec<_> = sent.map(|(sample, _, pitch)| (sample % BAR / (BAR / 16), pitch)).collect();
        let [near, far] = [near, far].map(|seed| differences(&bar, &steps(&riff(seed))));
        assert!(3 * near < far, "{near} edits from the linked riff, and {far} from the other");
    }
}

#[test]
fn the_chord_network_learns_from_the_musicians_songs() {
    let mut rig = Rig::new(factory::default_preset());
    let chord = |bar: u8| {
        let root = [60, 66][usize::from(bar % 2)];
        [0, 4, 7].map(|above| MidiNote {
            beat: 4.0 * f64::from(bar),
            length: 4.0,
            pitch: root + above,
            velocity: 90,
            channel: 0,
        })
    };
    let folder = rig.folder.path().to_owned();
    Take { notes: (0..64).flat_map(chord).collect(), beats: 256.0, ..Take::default() }
        .save(&folder.join("song.mid"))
        .unwrap();
    ["Advanced", "Learn songs"].into_iter().for_each(|name| rig.click(name));
    rig.browse_to(&folder);
    ["song.mid", "Learn 1 file", "Key mode: MIDI"].into_iter().for_each(|name| rig.click(name));
    for notes in (0..5).map(chord) {
        rig.midi.extend(notes.map(|note| Message::NoteOn { channel: 0, pitch: note.pitch, velocity: 90 }));
        rig.wait(BAR);
        rig.midi.extend(notes.map(|note| Message::NoteOff { channel: 0, pitch: note.pitch }));
    }
    assert_eq!(rig.session.remote().status().unwrap().tonality.expected.unwrap().to_string(), "F#");
}

#[test]
fn chords_are_typed_captured_imported_and_cleared() {
    let mut rig = Rig::new(factory::find("house-bass").unwrap().preset());
    let progression = |rig: &Rig| rig.session.preset().progression.map(|chords| chords.to_string());
    rig.click("Chords");
    rig.enter("Progression", "F H");
    assert_eq!(progression(&rig), None);
    rig.enter("Progression", "F");
    rig.bars(1);
    assert_eq!(rig.bars(1)[0].1 % 12, 5);

    rig.automate(Control::KeyMode, KeyMode::FollowMidi);
    rig.bars(0);
    rig.midi.extend([50, 53, 57, 60].map(|pitch| Message::NoteOn { channel: 0, pitch, velocity: 90 }));
    rig.wait(BAR);
    ["Chords", "Capture what was followed", "Chords"].into_iter().for_each(|name| rig.click(name));
    assert_eq!((progression(&rig).as_deref(), rig.controls().key_mode()), (Some("Dm7"), KeyMode::Fixed));

    let notes =
        [55, 59, 62, 65].map(|pitch| MidiNote { beat: 0.0, length: 4.0, pitch, velocity: 90, channel: 0 });
    Take { notes: notes.into(), ..Take::default() }.save(&rig.folder.path().join("keys.mid")).unwrap();
    ["Chords", "Take from a MIDI file"].into_iter().for_each(|name| rig.click(name));
    let folder = rig.folder.path().to_owned();
    rig.browse_to(&folder);
    ["keys.mid", "Open"].into_iter().for_each(|name| rig.click(name));
    rig.settle();
    assert_eq!(progression(&rig).as_deref(), Some("G7"));
    ["Chords", "Play the motifs' own chords"].into_iter().for_each(|name| rig.click(name));
    assert_eq!(progression(&rig), None);
}

#[test]
fn a_motif_is_given_another_role() {
    let mut rig = Rig::new(factory::find("house-bass").unwrap().preset());
    ["Edit motifs", "Role of Jack", "lead"].into_iter().for_each(|name| rig.click(name));
    rig.settle();
    assert_eq!(
        rig.session.preset().motifs.unwrap().sources()[0].section.lone_clip().unwrap().role(),
        Role::Lead
    );
}
