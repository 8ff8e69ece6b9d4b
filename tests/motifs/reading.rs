//! What a file is taken for: its role, length, key and tempo.

use std::path::Path;

use serde_json::{Value, json};
use tonotope::motifs::{Decision, Options};
use tonotope::music::{ClipNote, Role};
use tonotope::preset::factory;

use crate::command::tonotope;
use crate::exports::{Track, file, read};
use crate::material::*;

fn clip_file(notes: &[ClipNote]) -> Vec<u8> {
    file(&[Track::of("", notes, 0)], 480, 0.0)
}

fn decided(name: &str, notes: &[ClipNote]) -> Decision {
    read(name, &clip_file(notes)).decision()
}

fn save(folder: &Path, name: &str, bytes: &[u8]) {
    std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    std::fs::write(folder.join(name), bytes).unwrap();
}

fn hits(pattern: &str, pitch: u8) -> Vec<ClipNote> {
    riff(&pattern.replace('x', "0"), &[pitch])
}

fn column(report: &Value, field: &str) -> Value {
    report["clips"].as_array().unwrap().iter().map(|clip| clip[field].clone()).collect()
}

#[test]
fn fills_tom_beats_and_other_drum_maps_are_drums_on_channel_1() {
    let beat = |[kick, snare, hat]: [u8; 3]| {
        sorted(
            [hits("x.....x.x.......", kick), hits("....x.......x...", snare), hits("x.x.x.x.x.x.x.x.", hat)]
                .concat(),
        )
    };
    let fill =
        [hits("xxxx", 38), hits("....xxxx", 48), hits("........xxxx", 47), hits("............xxxx", 43)]
            .concat();
    for notes in [beat([36, 38, 42]), beat([36, 38, 41]), beat([24, 26, 43]), fill] {
        assert_eq!(decided("Verse", &notes).roles, [Role::Drums]);
    }
    assert_eq!(decided("Hi Hat 3", &hits("x.x.x.x.x.x.x.x.", 60)).roles, [Role::Drums]);
}

#[test]
fn no_factory_bass_line_is_drums_in_any_key() {
    for id in ["house-bass", "techno-bass", "funk"] {
        for clip in factory::find(id)
            .unwrap()
            .preset()
            .motifs
            .unwrap()
            .sections()
            .iter()
            .flat_map(|section| section.clips())
        {
            for semitones in -6..=12 {
                let roles = decided("clip", &moved(clip.notes(), 0.0, semitones)).roles;
                assert_ne!(roles, [Role::Drums], "{} moved by {semitones}", clip.name);
            }
        }
    }
}

#[test]
fn a_name_or_a_program_outranks_a_guess_from_the_notes() {
    let notes = riff("0.6.2.6.0.6.2.6.", &[36]);
    let role = |file_name, name, program| {
        read(file_name, &file(&[Track { program, ..Track::of(name, &notes, 0) }], 96, 0.0)).decision().roles
            [0]
    };
    assert_eq!(role("clip", "", None), Role::Drums);
    assert_eq!(
        [role("DeepBass02", "", None), role("clip", "Bass", None), role("clip", "", Some(33))],
        [Role::Bass; 3]
    );
    assert_eq!(role("Bass loop", "Lead", Some(33)), Role::Lead);
    assert_eq!(role("Drum and Bass", "Bass Drum", None), Role::Drums);
}

#[test]
fn the_clips_beside_a_clip_and_their_folder_settle_a_doubt() {
    let folder = tempfile::tempdir().unwrap();
    let toms = clip_file(&riff("0.0.4.0.7...4...", &[41]));
    for (name, bytes) in [
        ("a/1.mid", &clip_file(&groove(1))),
        ("a/2.mid", &clip_file(&groove(2))),
        ("a/3.mid", &toms),
        ("b/3.mid", &toms),
        ("Percussion/3.mid", &toms),
    ] {
        save(folder.path(), name, bytes);
    }
    let roles = |path: &str| {
        column(&tonotope(folder.path(), &format!("train motifs {path} --replace -o map")).unwrap(), "roles")
    };
    assert_eq!(
        [roles("a")[2].clone(), roles("b")[0].clone(), roles("Percussion")[0].clone()],
        [json!(["drums"]), json!(["bass"]), json!(["drums"])]
    );
}

#[test]
fn a_last_bar_of_rest_counts_and_a_last_note_that_rings_does_not() {
    let three_bars = riff("0.2.4.5.7.5.4.2. 0.2.4.5.7.5.4.2. 0.2.4.5.7.5.4.2.", &[60]);
    assert_eq!(decided("rest", &three_bars).bars, 4);
    assert_eq!(read("three", &file(&[Track::of("", &three_bars, 0)], 480, 12.0)).decision().bars, 3);
    assert_eq!(decided("spill", &[note(0.0, 1.0, 60), note(3.5, 1.25, 62)]).bars, 1);
    assert_eq!(decided("pad", &comping("x", &[&[57, 60, 64], &[53, 57, 60]])).bars, 2);
}

#[test]
fn a_long_file_that_only_repeats_one_loop_is_that_loop() {
    let sixteen_bars = [0.0, 16.0, 32.0, 48.0].map(|beats| moved(&chord_parts()[0], beats, 0)).concat();
    let clips = clips_of(&read("pad", &clip_file(&sixteen_bars)));
    assert_eq!((clips.len(), clips[0].bars(), clips[0].notes()), (1, 4, &chord_parts()[0][..]));
}

#[test]
fn a_pickup_comes_round_at_the_end_of_the_loop() {
    let tune =
        riff("............7.9. o...7...4...2... 0...2...4...5... 7...5...4...2... 0.......0.......", &[60]);
    let clip = clips_of(&read("tune", &clip_file(&tune))).remove(0);
    assert_eq!((clip.bars(), clip.notes().len()), (4, tune.len()));
    assert_eq!(outline(&clip.notes()[clip.notes().len() - 2..]), [(60, 67), (62, 69)]);
}

#[test]
fn the_key_in_a_name_holds_unless_the_notes_are_in_quite_another() {
    let key = |name, notes: &[ClipNote]| decided(name, notes).key.unwrap().to_string();
    let fifths = riff("0.0.7.0.0.0.7.0.", &[39]);
    assert_eq!(
        [key("Ebm_128", &fifths), key("deep Eb major", &fifths), key("Abmaj", &fifths)],
        ["D# minor", "D# major", "G# major"]
    );
    assert_eq!(key("Am", &fifths), key("Verse A", &fifths));
    assert_eq!(
        key(
            "loop",
            &comping("x", &[&[33, 57, 60, 64], &[31, 55, 59, 62], &[29, 53, 57, 60], &[31, 55, 59, 62]])
        ),
        "A minor"
    );
}

#[test]
fn aligning_keys_leaves_the_commonest_key_where_it_is() {
    let lines = [("Am disco", 0, 0), ("Am riff", 2, 3), ("Dm", 1, 0)].map(|(name, line, semitones)| {
        read(name, &clip_file(&moved(&bass_lines()[line], 0.0, semitones))).sections().remove(0)
    });
    let map = trained(&lines, Options { align_keys: true, ..Options::default() });
    assert_eq!(source_notes(&map, 0), bass_lines()[0]);
    assert_eq!(source_notes(&map, 2), moved(&bass_lines()[1], 0.0, -5));
}

#[test]
fn a_clip_that_was_transcribed_at_120_finds_its_tempo_or_says_that_it_has_none() {
    let clean = [melody(1), moved(&melody(2), 8.0, 0)].concat();
    let stretched = |by: f64| {
        clean
            .iter()
            .map(|note| ClipNote { beat: note.beat * by, length: note.length * by, ..*note })
            .collect::<Vec<_>>()
    };
    for bpm in [96.0, 87.0, 141.0] {
        let reading = read("riff", &clip_file(&stretched(120.0 / bpm)));
        assert_eq!((reading.bpm(), reading.decision().bars), (bpm, 4));
        assert_eq!(outline(clips_of(&reading)[0].notes()), outline(&clean));
    }
    let mut random = fastrand::Rng::with_seed(3);
    let free: Vec<_> =
        (0..40).map(|index| note(f64::from(index) * 0.7 + 0.5 * random.f64(), 0.1, 60)).collect();
    assert!(decided("free", &free).remarks[0].contains("--bpm"));
    let triplets: Vec<_> = (0..48).map(|index| note(f64::from(index) / 3.0, 0.25, 60)).collect();
    assert_eq!((decided("triplets", &triplets).bpm, decided("bass 174", &clean).bpm), (120.0, 174.0));
}

#[test]
fn a_keyswitch_stays_on_every_node_under_any_key_and_counts_for_none() {
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..3 {
        save(
            folder.path(),
            &format!("strings/{seed}.mid"),
            &clip_file(&[vec![note(0.0, 8.0, 25)], melody(seed)].concat()),
        );
    }
    let report = tonotope(folder.path(), "train motifs strings --size 4x4 -o map").unwrap();
    assert!(["C major", "A minor"].contains(&report["key"].as_str().unwrap()));
    for node in tonotope(folder.path(), "show map").unwrap()["motifs"]["nodes"].as_array().unwrap() {
        let low: Vec<_> = node["notes"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|note| note["pitch"].as_u64() < Some(48))
            .collect();
        assert_eq!((low.len(), &low[0]["pitch"], &low[0]["beat"]), (1, &json!(25), &json!(0.0)));
    }
    tonotope(
        folder.path(),
        "play --preset map --set key=F# --set octave=1 --set density=0 --chords Eb -o out.mid",
    )
    .unwrap();
    let played = tonotope::files::midi::read(&folder.path().join("out.mid")).unwrap();
    assert_eq!(
        played.notes().filter(|note| note.pitch < 48).map(|note| note.pitch).collect::<Vec<_>>(),
        [25; 4]
    );
}

#[test]
fn a_band_on_one_track_is_still_several_parts() {
    let parts = [
        (bass_lines()[0].clone(), 1),
        (chord_parts()[0].clone(), 2),
        (moved(&melody(1), 0.0, 12), 3),
        (groove(1), 9),
    ];
    let notes = parts.iter().flat_map(|(notes, channel)| take(notes, *channel).notes).collect();
    let roles = read("song", &file(&[Track { notes, ..Track::default() }], 480, 16.0)).decision().roles;
    assert_eq!(roles, [Role::Bass, Role::Chords, Role::Lead, Role::Drums]);
}

#[test]
fn harmony_hears_no_drums_and_every_channel_of_one_part() {
    let folder = tempfile::tempdir().unwrap();
    let mut chords = Track::of("", &[0.0, 16.0].map(|beats| moved(&chord_parts()[0], beats, 0)).concat(), 0);
    (0..).zip(&mut chords.notes).for_each(|(index, note)| note.channel = 1 + index % 15);
    save(folder.path(), "song.mid", &file(&[chords, Track::of("Drums", &groove(1), 0)], 480, 32.0));
    save(folder.path(), "beat.mid", &clip_file(&groove(1)));
    let song = tonotope(folder.path(), "harmony song.mid").unwrap();
    let names: Vec<_> = song["progression"]
        .as_array()
        .unwrap()
        .iter()
        .map(|change| change["chord"].as_str().unwrap())
        .collect();
    assert_eq!((names, &song["key"]), (["Am", "F", "C", "G"].repeat(2), &json!("A minor")));
    assert_eq!(tonotope(folder.path(), "harmony beat.mid").unwrap()["key"], Value::Null);
}

#[test]
fn what_was_decided_is_said_and_can_be_corrected() {
    let folder = tempfile::tempdir().unwrap();
    save(folder.path(), "Am.mid", &clip_file(&moved(&bass_lines()[0], 8.0, 0)));
    let told = |options: &str| {
        tonotope(folder.path(), format!("train motifs Am.mid -o map {options}").trim_end()).unwrap()
    };
    let expected = |role, key, bpm, first_bar, bars, remarks: &[&str]| json!([{"name": "Am", "roles": [role], "key": key, "bpm": bpm, "first_bar": first_bar, "bars": bars, "remarks": remarks, "tracks": [{"name": "part 1", "role": role, "used": true}]}]);
    assert_eq!(told("")["clips"], expected("bass", "A minor", 120.0, 3, 4, &[]));
    let corrected = told("--role lead --key C --first-bar 2 --length 2 --bpm 60");
    assert_eq!(
        corrected["clips"],
        expected("lead", "C major", 60.0, 2, 2, &["read at 60 BPM, not the file's 120"])
    );
    assert_eq!(
        (corrected["sources"].as_array().unwrap().len(), &corrected["parts"][0]["role"]),
        (1, &json!("lead"))
    );
}
