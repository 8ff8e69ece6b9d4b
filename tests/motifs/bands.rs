//! Songs, multi-track clips and loose clips as bands.

use std::path::Path;

use serde_json::{Value, json};
use tonotope::motifs::{Band, Clip, MotifMap, Options, Section, morph};
use tonotope::music::{ClipNote, Metre, Role, Take};

use crate::command::tonotope;
use crate::material::*;

const KICKS: [&str; 4] = ["0.......0.......", "0..0..0...0.....", "0.....0.0.0....0", "0.0....0..0..0.."];

fn bars_of(bar: &str, count: usize, roots: &[u8]) -> Vec<ClipNote> {
    riff(&vec![bar; count].join(" "), roots)
}

/// Four bars in which the bass strikes just with the kick. Each has its own chords and tune.
fn parts(index: usize) -> [Vec<ClipNote>; 4] {
    let roots = [[33, 29, 36, 31], [38, 33, 29, 31], [36, 31, 33, 29], [29, 31, 40, 33]][index];
    let triads = roots.map(|root: u8| {
        let tones = (root + 24..).filter(|pitch| C_MAJOR.iter().any(|own| own % 12 == pitch % 12));
        tones.step_by(2).take(3).collect::<Vec<_>>()
    });
    let hats = ["0...0...0...0...", "0.0.0.0.0.0.0.0."][index % 2];
    let drums =
        [bars_of(KICKS[index], 4, &[36]), bars_of("....0.......0...", 4, &[38]), bars_of(hats, 4, &[42])];
    let tune = [melody(index as u64), moved(&melody(9 + index as u64), 8.0, 0)].concat();
    let rhythm = ["x...............", "x.....x.....x...", "..x...x...x...x.", "x...x...x...x..."][index];
    let chords = comping(rhythm, &triads.each_ref().map(Vec::as_slice));
    [drums.concat(), bars_of(KICKS[index], 4, &roots), chords, moved(&tune, 0.0, 12)].map(sorted)
}

fn file(parts: &[Vec<ClipNote>; 4]) -> Take {
    let mut file = Take::default();
    Role::ALL
        .into_iter()
        .zip(parts)
        .for_each(|(role, notes)| file.add(Some(role), take(notes, role.channel(false))));
    file
}

fn train(folder: &Path, words: &str) -> (Value, MotifMap) {
    let report = tonotope(folder, &format!("train motifs {words} -o map.tonotope")).unwrap();
    let preset = tonotope::preset::Preset::load(&folder.join("map.tonotope")).unwrap();
    (report, (*preset.motifs.unwrap()).clone())
}

fn notes_of(band: &Band) -> [Vec<ClipNote>; 4] {
    Role::ALL.map(|role| band[role].written().map(ClipNote::from).collect())
}

fn source(map: &MotifMap, name: &str) -> [Vec<ClipNote>; 4] {
    notes_of(map.band(map.sources()[map.source_named(name).expect(name)].node))
}

fn folder_of_sections() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    (0..4).for_each(|index| file(&parts(index)).save(&folder.path().join(format!("s{index}.mid"))).unwrap());
    folder
}

/// Two bars of drums, a verse with no lead twice, a chorus with a crash twice, and the verse again. A second
/// lead plays a few notes, and the hats have a track of their own.
fn folder_with_song() -> (tempfile::TempDir, [[Vec<ClipNote>; 4]; 2]) {
    let (mut verse, mut chorus) = (parts(0), parts(1));
    verse[3].clear();
    chorus[0] = sorted([&chorus[0][..], &[note(0.0, 0.1875, 49)]].concat());
    let mut song = [bars_of(KICKS[3], 2, &[36]), vec![], vec![], vec![]];
    for (place, section) in [&verse, &verse, &chorus, &chorus, &verse].into_iter().enumerate() {
        song.iter_mut()
            .zip(section)
            .for_each(|(part, notes)| part.extend(moved(notes, 8.0 + 16.0 * place as f64, 0)));
    }
    let hats: Vec<ClipNote> = song[0].extract_if(.., |note| note.pitch == 42).collect();
    let mut song = file(&song);
    song.add(Some(Role::Drums), take(&hats, 9));
    song.add(None, take(&moved(&melody(50), 8.0, 12), 5));
    let folder = tempfile::tempdir().unwrap();
    song.save(&folder.path().join("song.mid")).unwrap();
    (folder, [verse, chorus])
}

#[test]
fn a_song_becomes_its_distinct_phrases_with_each_part_as_written_and_rests_kept() {
    let (folder, [verse, chorus]) = folder_with_song();
    let (report, map) = train(folder.path(), "song.mid");
    assert_eq!((&report["kind"], &report["repeats"], map.sources().len()), (&json!("band"), &json!(3), 2));
    assert_eq!([source(&map, "song bar 3"), source(&map, "song bar 11")], [verse, chorus]);
    let channels = [("drums", 10), ("bass", 2), ("chords", 3), ("lead", 1)];
    assert_eq!(
        report["parts"],
        json!(channels.map(|(role, channel)| json!({"role": role, "channel": channel})))
    );
}

#[test]
fn parts_and_tracks_can_be_chosen_and_a_wrong_choice_is_named() {
    let (folder, [verse, _]) = folder_with_song();
    let (_, map) = train(folder.path(), "song.mid --track lead=labels");
    assert_eq!(source(&map, "song bar 3")[3], moved(&melody(50), 0.0, 12));
    let (_, map) = train(folder.path(), "song.mid --parts bass,drums --replace");
    assert_eq!(source(&map, "song bar 3"), [verse[0].clone(), verse[1].clone(), vec![], vec![]]);
    assert_eq!(map.channel(Role::Bass), 0);
    let refusal =
        tonotope(folder.path(), "train motifs song.mid --track lead=Oboe -o other.tonotope").unwrap_err();
    assert!(
        refusal.contains("no pitched track is named \"Oboe\"; choose from Bass, Chords, Lead"),
        "{refusal}"
    );
}

#[test]
fn a_multi_track_clip_is_one_section_and_a_song_can_be_added_to_them() {
    let folder = folder_of_sections();
    let (_, map) = train(folder.path(), ".");
    assert!((0..4).all(|index| source(&map, &format!("s{index}")) == parts(index)));
    let (songs, _) = folder_with_song();
    let (_, grown) = train(folder.path(), songs.path().join("song.mid").to_str().unwrap());
    assert_eq!((&grown.sources()[..4], grown.sources().len()), (map.sources(), 6));
}

#[test]
fn between_sections_and_along_a_morph_the_bass_stays_with_the_kick_and_on_the_chords() {
    let folder = folder_of_sections();
    let (_, map) = train(folder.path(), ".");
    let nodes: Vec<Band> = (0..256).map(|node| map.band(node).clone()).collect();
    for bands in [nodes, [morph(&map, 0, 3, 12), morph(&map, 2, 1, 12)].concat()] {
        let (mut together, mut on_chord) = (Vec::new(), Vec::new());
        for band in &bands {
            let [drums, bass, chords, _] = notes_of(band);
            let kicks = drums.iter().filter(|note| note.pitch == 36);
            together.extend(kicks.map(|kick| f64::from(bass.iter().any(|note| note.beat == kick.beat))));
            let holds = |note: &ClipNote| band.chart().at(note.beat / 4.0).holds(note.pitch);
            on_chord.extend(bass.iter().chain(&chords).map(|note| f64::from(holds(note))));
        }
        let (together, on_chord) = (mean(together), mean(on_chord));
        assert!(together > 0.95 && on_chord > 0.97, "{together} {on_chord}");
    }
}

/// Loose clips named for their role and how busy they are, in an order that tells nothing.
fn save_loose(folder: &Path, role: Role, pitch: u8, bars: usize) {
    std::fs::create_dir(folder.join(role.to_string())).unwrap();
    for (name, bar) in [("b", "0.0.0.0.0.0.0.0."), ("c", "0......0........"), ("a", "0...0...0..0....")] {
        let name =
            if role == Role::Drums { name.to_owned() } else { format!("{}", bar.matches('0').count()) };
        let mut notes = bars_of(bar, bars, &[pitch]);
        notes.push(note(4.0 * bars as f64 - 0.25, 0.1875, pitch + 2));
        Take { beats: 4.0 * bars as f64, ..take(&notes, role.channel(true)) }
            .save(&folder.join(format!("{role}/{name}.mid")))
            .unwrap();
    }
}

#[test]
fn bass_clips_make_a_drum_map_a_band_of_like_energies_whose_loops_may_differ() {
    let folder = tempfile::tempdir().unwrap();
    save_loose(folder.path(), Role::Drums, 36, 4);
    save_loose(folder.path(), Role::Bass, 33, 3);
    let (_, drums) = train(folder.path(), "drums");
    let (report, band) = train(folder.path(), "bass");
    assert_eq!((&report["kind"], band.bars(), band.sources().len()), (&json!("band"), 12, 3));
    for (before, after) in drums.sources().iter().zip(band.sources()) {
        assert_eq!((&before.name, before.node), (&after.name, after.node));
        let (own, [kit, bass, ..]) = (&source(&drums, &before.name)[0], source(&band, &after.name));
        assert_eq!(kit, [0.0, 16.0, 32.0].map(|beats| moved(own, beats, 0)).concat());
        assert_eq!(bass.len(), 4 * (3 * (own.len() / 4) + 1));
    }
    assert_eq!(train(folder.path(), "bass").1.sources(), band.sources());
}

#[test]
fn clips_of_one_name_in_other_roles_are_all_kept() {
    let folder = tempfile::tempdir().unwrap();
    for (role, notes) in Role::ALL.into_iter().zip(parts(1)) {
        std::fs::create_dir(folder.path().join(role.to_string())).unwrap();
        take(&notes, role.channel(true)).save(&folder.path().join(format!("{role}/01.mid"))).unwrap();
        train(folder.path(), &role.to_string());
    }
    let (_, map) = train(folder.path(), "lead");
    assert_eq!((map.sources().len(), map.roles()), (1, &Role::ALL[..]));
}

#[test]
fn loose_clips_in_other_keys_are_moved_onto_one_progression_and_the_fewer_are_shared() {
    let clip = |role: Role, index: usize, notes| {
        Clip::new(&format!("{role} {index}"), role, Metre::COMMON, 4, notes)
    };
    let basses = bass_lines().into_iter().enumerate().map(|(index, notes)| clip(Role::Bass, index, notes));
    let chords = chord_parts().into_iter().enumerate().map(|(index, notes)| clip(Role::Chords, index, notes));
    let map = trained(&basses.chain(chords).map(Section::from).collect::<Vec<_>>(), Options::default());
    assert_eq!(map.sources().len(), 4);
    for (source, written) in map.sources().iter().zip(bass_lines()) {
        let band = map.band(source.node);
        let [_, bass, chords, _] = notes_of(band);
        assert!(onsets(&bass) == onsets(&written) && !chords.is_empty());
        let downbeats = bass.iter().filter(|note| note.beat % 4.0 == 0.0);
        assert!(
            downbeats.chain(&chords).all(|note| band.chart().at(note.beat / 4.0).holds(note.pitch)),
            "{}",
            source.name
        );
    }
}

#[test]
fn one_clip_that_only_looks_like_chords_leaves_a_folder_of_leads_one_part() {
    let folder = tempfile::tempdir().unwrap();
    for index in 0..8 {
        let notes = if index == 3 { progression(1) } else { melody(index) };
        take(&notes, 0).save(&folder.path().join(format!("{index}.mid"))).unwrap();
    }
    let (_, map) = train(folder.path(), ".");
    assert_eq!((map.lone_role(), source(&map, "3")[3].clone()), (Some(Role::Lead), sorted(progression(1))));
    assert_eq!(train(folder.path(), "3.mid --role chords").1.roles(), [Role::Chords, Role::Lead]);
}
