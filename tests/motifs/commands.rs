//! `train motifs`, `morph` and `show`.

use std::fs;
use std::path::Path;

use serde_json::json;
use tonotope::files::midi;
use tonotope::music::ClipNote;

use crate::command::tonotope;
use crate::material::*;

/// A clip's file, and its name in a picture. Windows allows no angle brackets.
const ODD_NAME: [&str; 2] =
    if cfg!(windows) { ["ü&c.midi", "ü&amp;c"] } else { ["<ü&c>.midi", "&lt;ü&amp;c&gt;"] };

fn folder_of_riffs() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let riffs = folder.path().join("riffs");
    fs::create_dir(&riffs).unwrap();
    for (seed, name) in (0..).zip(["a.mid", "b.MID", ODD_NAME[0]]) {
        take(&melody(seed), 0).save(&riffs.join(name)).unwrap();
    }
    for other in ["._a.mid", "notes.txt"] {
        fs::write(riffs.join(other), "not MIDI").unwrap();
    }
    tonotope(folder.path(), "train motifs riffs -o map.tonotope").unwrap();
    folder
}

fn saved(folder: &Path, name: &str) -> Vec<u8> {
    fs::read(folder.join(name)).unwrap()
}

#[test]
fn show_gives_back_each_clip_under_its_file_name() {
    let folder = folder_of_riffs();
    let shown = tonotope(folder.path(), "show map.tonotope -o map.svg").unwrap();
    let nodes = shown["motifs"]["nodes"].as_array().unwrap();
    assert_eq!(nodes.iter().filter(|node| node["source"].is_null()).count(), 253);
    let notes = melody(1)
        .into_iter()
        .map(|n| json!({"part": "lead", "beat": n.beat, "length": n.length, "pitch": n.pitch, "velocity": n.velocity}));
    assert_eq!(
        nodes.iter().find(|node| node["source"] == "b").unwrap()["notes"],
        serde_json::Value::from_iter(notes)
    );
    assert_eq!(nodes[0]["neighbours"], json!([1, 16]));
    let picture = String::from_utf8(saved(folder.path(), "map.svg")).unwrap();
    assert!(picture.contains(ODD_NAME[1]) && !picture.contains("<ü") && !picture.contains("&c"));
}

#[test]
fn show_names_the_regions_of_a_sound_map() {
    let folder = tempfile::tempdir().unwrap();
    let shown = tonotope(folder.path(), "show drums -o map.svg").unwrap();
    let picture = String::from_utf8(saved(folder.path(), "map.svg")).unwrap();
    let labels: Vec<&str> = shown["sounds"]["nodes"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|node| node["label"].as_str())
        .collect();
    assert!(!labels.is_empty() && labels.iter().all(|label| picture.contains(&format!(">{label}</text>"))));
}

#[test]
fn morph_writes_a_take_from_one_source_to_the_other() {
    let folder = folder_of_riffs();
    tonotope(folder.path(), "morph map.tonotope --from a --to b --bars 12 -o take.mid").unwrap();
    let song = midi::read(&folder.path().join("take.mid")).unwrap();
    let notes: Vec<ClipNote> = song.notes().map(ClipNote::from).collect();
    assert!(notes.starts_with(&melody(0)) && notes.ends_with(&moved(&melody(1), 40.0, 0)));
    let refusal = tonotope(folder.path(), "morph map.tonotope --from a --to z -o take.mid").unwrap_err();
    assert!(refusal.contains("\"z\"") && refusal.contains("a, b"), "{refusal}");
}

#[test]
fn the_same_seed_gives_the_same_map_on_any_number_of_threads() {
    let folder = folder_of_riffs();
    let map = |arguments: &str| {
        tonotope(folder.path(), &format!("train motifs riffs --replace -o map.tonotope {arguments}"))
            .unwrap();
        saved(folder.path(), "map.tonotope")
    };
    let first = saved(folder.path(), "map.tonotope");
    assert!(map("--threads 1") == first && map("--seed 5") != first && map("--threads 3") == first);
}

#[test]
fn a_damaged_file_is_named_and_the_map_stays_as_it_was() {
    let folder = folder_of_riffs();
    let before = saved(folder.path(), "map.tonotope");
    fs::write(folder.path().join("riffs/cut.mid"), &saved(folder.path(), "riffs/a.mid")[..60]).unwrap();
    let refusal =
        tonotope(folder.path(), "train motifs riffs/a.mid riffs/cut.mid -o map.tonotope").unwrap_err();
    assert!(refusal.contains("cut.mid: track 1 is damaged"), "{refusal}");
    assert_eq!(saved(folder.path(), "map.tonotope"), before);
    let report = tonotope(folder.path(), "train motifs riffs -o map.tonotope").unwrap();
    assert!(report["left_out"][0]["what"].as_str().unwrap().ends_with("cut.mid"));
}
