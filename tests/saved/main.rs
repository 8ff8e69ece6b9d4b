//! Files that a release saved play the notes, and name the sounds, that they did in that release.
//!
//! `format-1` was written by commit 866487c. Beside each preset lies what its `play` made of it.

#[expect(dead_code, reason = "other tests use the rest")]
#[path = "../common/material.rs"]
mod material;

#[path = "../common/command.rs"]
mod command;

use std::path::{Path, PathBuf};

use material::{Tap, strum, taps};
use tempfile::TempDir;
use tonotope::files::audio::{Audio, write_wav};
use tonotope::files::midi;
use tonotope::music::MidiNote;
use tonotope::preset::Preset;

const PRESETS: [&str; 7] = ["hits", "flow", "space", "hamming", "euclidean", "histogram", "context"];

fn saved(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saved/format-1").join(file)
}

/// Each preset as the release saved it, and as this build saves it again, with audio to hear.
fn folders() -> [TempDir; 2] {
    [false, true].map(|saved_again| {
        let folder = tempfile::tempdir().unwrap();
        for file in PRESETS.map(|name| format!("{name}.tonotope")) {
            std::fs::write(folder.path().join(&file), std::fs::read(saved(&file)).unwrap()).unwrap();
            if saved_again {
                Preset::load(&saved(&file)).unwrap().save(&folder.path().join(&file)).unwrap();
            }
        }
        let hits = taps([Tap::Thump, Tap::Tick, Tap::Knock, Tap::Ring].repeat(8), 9);
        let strums = [0.0, 1.0, 0.5].map(|brightness| strum(brightness, 1)).concat();
        for (file, samples) in [("taps.wav", hits), ("strums.wav", strums)] {
            write_wav(&folder.path().join(file), &Audio { samples, sample_rate: 48_000 }).unwrap();
        }
        folder
    })
}

/// The notes of this build, and those of the release.
fn played(folder: &TempDir, arguments: &str, released: &str) -> [Vec<MidiNote>; 2] {
    command::tonotope(folder.path(), &format!("play {arguments} -o now.mid")).unwrap();
    let both = [folder.path().join("now.mid"), saved(&format!("{released}.mid"))];
    let both = both.map(|file| midi::read(&file).unwrap().notes().copied().collect::<Vec<_>>());
    assert!(both[1].len() > 2);
    both
}

fn assert_plays(folder: &TempDir, arguments: &str, released: &str) {
    let [now, then] = played(folder, arguments, released);
    assert_eq!(now, then, "{released}");
}

#[test]
fn sound_maps_of_format_1_name_the_same_sounds() {
    for folder in folders() {
        assert_plays(&folder, "taps.wav --preset hits.tonotope", "hits");
        // A flow is named afresh at each note that is heard to begin, so its names may come sooner than they did.
        for map in ["flow", "space"] {
            let both = played(&folder, &format!("strums.wav --preset {map}.tonotope"), map);
            let [now, then] =
                both.map(|notes| notes.iter().map(|note| (note.pitch, note.channel)).collect::<Vec<_>>());
            assert_eq!(now, then, "{map}");
        }
    }
}

#[test]
fn motif_maps_of_format_1_play_the_same_notes_in_scenes_on_paths_and_by_links() {
    let ways = [
        ("defaults", ""),
        ("scene-1", " --set scene=1"),
        ("scene-5", " --set scene=5"),
        ("path", " --set path=loop --bars 8"),
        ("links", " --set follow=1"),
    ];
    for folder in folders() {
        for (map, (way, settings)) in PRESETS[3..].iter().flat_map(|map| ways.map(|way| (map, way))) {
            // The paths of these two lead from source to source, on morphs that are composed anew.
            if way == "path" && ["hamming", "histogram"].contains(map) {
                continue;
            }
            let arguments = format!("taps.wav --preset hits.tonotope --preset {map}.tonotope{settings}");
            assert_plays(&folder, &arguments, &format!("{map}-{way}"));
        }
    }
}
