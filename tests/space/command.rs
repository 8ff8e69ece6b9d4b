use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;
use tonotope::files::audio::{Audio, write_wav};
use tonotope::preset::Preset;
use tonotope::sounds::Listen;

use crate::tool::{run, tonotope};
use crate::{Tone, noise_burst, two_families};

/// A folder whose sub-folder `tones` holds the two families.
pub fn studio() -> TempDir {
    let studio = tempfile::tempdir().unwrap();
    fs::create_dir(studio.path().join("tones")).unwrap();
    two_families().iter().for_each(|(name, sound)| save(&studio, &format!("tones/{name}"), sound));
    studio
}

pub fn save(studio: &TempDir, name: &str, sound: &Audio) {
    write_wav(&studio.path().join(format!("{name}.wav")), sound).unwrap();
}

pub fn report(studio: &TempDir, arguments: &str) -> Value {
    tonotope(studio.path(), arguments).unwrap()
}

#[test]
fn the_report_holds_names_square_matrices_and_the_tree_on_any_number_of_threads() {
    let studio = studio();
    let space = report(&studio, "space tones --threads 1");
    assert_eq!(space["names"], json!(["bow1", "bow2", "bow3", "pluck1", "pluck2", "pluck3"]));
    assert_eq!(space["tree"], "{(bow1 bow2) bow3} {(pluck1 pluck2) pluck3}");
    for matrix in [&space["feature_distances"], &space["map_distances"]] {
        let rows: [[f32; 6]; 6] = serde_json::from_value(matrix.clone()).unwrap();
        assert!((0..6).all(|a| (0..6).all(|b| rows[a][b] == rows[b][a] && (rows[a][b] == 0.0) == (a == b))));
    }
    assert_eq!(report(&studio, "space tones --threads 3"), space);
    assert_ne!(report(&studio, "space tones --seed 1")["map_distances"], space["map_distances"]);
}

#[test]
fn placed_sounds_and_clashing_names_are_told_apart() {
    let studio = studio();
    fs::create_dir(studio.path().join("new")).unwrap();
    save(&studio, "new/bow1", &Tone::new(2.6, 16.5).at(48_000));
    let text =
        String::from_utf8(run(studio.path(), "space tones --runs 20 --place new".split(' ')).stdout).unwrap();
    let placed = text.lines().find(|line| line.starts_with("new/bow1 (placed)")).unwrap();
    assert_eq!(placed.split_whitespace().nth(2), Some("tones/pluck2"));
    assert!(text.starts_with("{(tones/bow1 tones/bow2) tones/bow3}"), "{text}");
}

#[test]
fn a_failure_names_file_and_cause_and_leaves_the_outputs_alone() {
    let studio = studio();
    save(&studio, "snare", &noise_burst(1));
    save(&studio, "tones/rest", &Audio { samples: vec![0.0; 999], sample_rate: 44_100 });
    fs::write(studio.path().join("page.html"), "old").unwrap();
    for (arguments, causes) in [
        ("tones snare.wav --front-end harmonics", ["snare.wav: it has no steady pitch", "--front-end ear"]),
        ("snare.wav tones/rest.wav", ["rest.wav", "nothing was heard"]),
        ("snare.wav", ["two sounds", "add"]),
        ("tones --map page.html", ["page.html", ": "]),
    ] {
        let output = run(studio.path(), format!("space {arguments} -o page.html").split(' '));
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && causes.iter().all(|cause| message.contains(cause)), "{message}");
        assert_eq!(fs::read_to_string(studio.path().join("page.html")).unwrap(), "old");
    }
    assert_eq!(report(&studio, "space tones snare.wav --runs 5")["trained"], 7);
}

#[test]
fn a_saved_space_names_its_sounds_where_the_space_has_them() {
    let studio = studio();
    // Too short to be heard as flow, which must not cost the others their map.
    save(&studio, "tones/tick", &Audio { samples: vec![0.0, 0.1, -0.1, 0.0], sample_rate: 44_100 });
    let places = report(&studio, "space tones --runs 20 --listen flow --map space.tonotope")["places"].take();
    let places: Vec<[f32; 3]> = serde_json::from_value(places).unwrap();
    let map = Preset::load(&studio.path().join("space.tonotope")).unwrap().sounds.unwrap();
    assert_eq!((map.lattice().depth(), map.listen(), map.sounds().len()), (8, Listen::Flow, 6));
    for (sound, axis) in (1..6).flat_map(|sound| (0..3).map(move |axis| (sound, axis))) {
        let on_map = map.centre_of(sound)[axis] > map.centre_of(sound - 1)[axis];
        assert_eq!(on_map, places[sound][axis] > places[sound - 1][axis]);
    }
    let labels = report(&studio, "label space.tonotope tones/bow3.wav tones/pluck2.wav");
    assert_eq!([&labels["files"][0]["label"], &labels["files"][1]["label"]], ["bow3", "pluck2"]);
}

#[test]
fn struck_sounds_make_a_map_of_hits_and_share_names_when_nodes_are_few() {
    let studio = studio();
    (0..5).for_each(|seed| save(&studio, &format!("tones/snare{seed}"), &noise_burst(seed)));
    report(&studio, "space tones --runs 5 --size 2x2x2 --map kit.tonotope");
    let map = Preset::load(&studio.path().join("kit.tonotope")).unwrap().sounds.unwrap();
    assert_eq!((map.listen(), map.sounds().len()), (Listen::Hits, 8));
}
