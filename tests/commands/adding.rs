//! Training into a map that exists.

use std::collections::HashSet;

use serde_json::Value;
use tonotope::music::{Metre, Take};
use tonotope::preset::{Preset, Scene};
use tonotope::sounds::Listen;

use crate::Studio;
use crate::material::{Tap, riff, strum, taps};

fn column(report: &Value, field: &str) -> Vec<Value> {
    report["sounds"].as_array().unwrap().iter().map(|sound| sound[field].clone()).collect()
}

#[test]
fn sounds_are_added_to_a_map_and_replace_those_of_the_same_name() {
    let studio = Studio::new();
    studio.run("train sounds kit -o map");
    studio.record("more/kick/new.wav", taps([Tap::Thump; 9], 4));
    studio.record("more/rim/new.wav", taps([Tap::Knock; 5], 5));
    let report = studio.run("train sounds more -o map");
    assert_eq!(column(&report, "name"), ["hat", "kick", "rim"]);
    assert_eq!(column(&report, "examples"), [6, 9, 5]);

    studio.record("cowbell/new.wav", taps([Tap::Ring; 7], 6));
    studio.run("train sounds cowbell -o map");
    let report = studio.run("train sounds kit/kick -o map");
    assert_eq!(column(&report, "note"), [42, 36, 37, 56]);
    assert_eq!(column(&report, "examples"), [6, 6, 5, 7]);

    studio.run("train motifs riffs -o map");
    assert_eq!(column(&studio.run("train sounds more --replace -o map"), "name"), ["kick", "rim"]);
    assert!(studio.preset("map").motifs.is_some());
}

#[test]
fn loose_files_add_their_clusters_once() {
    let studio = Studio::new();
    studio.record("first/a.wav", taps([Tap::Thump, Tap::Tick].repeat(6), 4));
    studio.record("second/a.wav", taps([Tap::Knock, Tap::Ring].repeat(6), 5));
    let first = column(&studio.run("train sounds first -o map"), "name");
    assert_eq!(column(&studio.run("train sounds first -o map"), "name"), first);
    for _ in 0..2 {
        let report = studio.run("train sounds second -o map");
        assert_eq!(column(&report, "name")[..first.len()], first);
        assert_eq!(column(&report, "examples").iter().flat_map(Value::as_u64).sum::<u64>(), 24);
    }
}

#[test]
fn a_map_that_is_added_to_keeps_its_options() {
    let studio = Studio::new();
    studio.record("tones/soft/a.wav", strum(0.0, 1));
    studio.record("more/buzzy/a.wav", strum(1.0, 1));
    studio.run("train sounds tones --listen flow --size 5x4 --seed 7 -o map");
    studio.run("train sounds more -o map");
    let map = studio.preset("map").sounds.unwrap();
    assert_eq!(
        (map.listen(), map.lattice().node_count(), map.seed(), map.sounds().len()),
        (Listen::Flow, 20, 7, 2)
    );
    studio.assert_refuses("train sounds kit --listen hits -o map", "listens for flow");
    assert_eq!(studio.run("train sounds kit --replace -o map")["listen"], "hits");
}

#[test]
fn clips_are_added_to_a_motif_map_which_keeps_its_options_places_and_scenes() {
    let studio = Studio::new();
    let first = studio.run("train motifs riffs --metric histogram --size 6x5 --context --seed 7 -o map");
    let mut preset = studio.preset("map");
    preset.scenes[0] = Some(Scene::of("Verse", &preset.controls(), None));
    preset.save(&studio.path("map")).unwrap();
    std::fs::copy(studio.path("riffs/riff 1.mid"), studio.path("new.mid")).unwrap();
    for _ in 0..2 {
        let sources = studio.run("train motifs new.mid -o map")["sources"].take();
        assert_eq!(sources.as_array().unwrap()[..2], first["sources"].as_array().unwrap()[..]);
        assert_eq!((sources.as_array().unwrap().len(), &sources[2]["name"]), (3, &Value::from("new")));
    }
    let added = studio.preset("map");
    assert_eq!(added.motifs.unwrap().options(), preset.motifs.as_ref().unwrap().options());
    assert_eq!(added.scenes[0].as_ref().unwrap().map, preset.motifs);

    let waltz = Take {
        notes: riff(1),
        metres: vec![(0.0, Metre { numerator: 3, denominator: 4 })],
        ..Take::default()
    };
    waltz.save(&studio.path("waltz.mid")).unwrap();
    studio.assert_refuses("train motifs waltz.mid -o map", "--replace");
    let afresh = studio.run("train motifs new.mid --replace -o map");
    assert_eq!(
        (afresh["sources"].as_array().unwrap().len(), &afresh["metric"]),
        (1, &Value::from("hamming"))
    );
    assert_eq!(studio.preset("map").scenes[0], None);
}

#[test]
fn a_space_drops_no_taught_sound_unless_it_is_told_to() {
    let studio = Studio::new();
    studio.run("train sounds kit -o map");
    let space = "space kit/kick take.wav --runs 2 --map map";
    studio.assert_refuses(space, "would lose hat;");
    studio.run(&format!("{space} --size 3x3x2 --listen hits --replace"));
    let first = studio.files();
    studio.run(space);
    assert!(studio.files() == first);
    studio.assert_refuses(&format!("{space} --listen flow"), "listens for hits");
}

#[test]
fn sounds_beyond_the_128th_get_notes_of_their_own_on_further_channels() {
    let studio = Studio::new();
    (0..131).for_each(|index| studio.record(&format!("many/{index}/a.wav"), taps([Tap::Knock], index)));
    studio.run("train sounds many --size 12x12 -o map");
    let map = studio.preset("map").sounds.unwrap();
    let keys: HashSet<_> = map.sounds().iter().map(|sound| (sound.channel, sound.note)).collect();
    assert_eq!(keys.len(), 131);
    assert_eq!((map.sounds()[128].channel, map.sounds()[128].note), (1, 60));
}

#[test]
fn a_preset_that_could_not_be_read_back_is_not_saved() {
    let studio = Studio::new();
    Preset { name: "x".repeat((320 << 20) - 1000), ..Preset::default() }.save(&studio.path("map")).unwrap();
    studio.assert_refuses("train motifs riffs -o map", "could not be read back");
}

#[test]
fn factory_names_work_wherever_a_map_is_read() {
    let studio = Studio::new();
    assert_eq!(studio.run("label drums take.wav")["files"][0]["events"].as_array().unwrap().len(), 2);
    let sources = studio.run("show funk")["motifs"]["sources"].take();
    let [from, to] = [0, 1].map(|index| sources[index]["name"].as_str().unwrap());
    let morph = ["morph", "funk", "--from", from, "--to", to, "-o", "morph.mid"];
    assert!(crate::command::run(studio.0.path(), morph).status.success());
    studio.assert_refuses("label drumz take.wav", "Sound presets: drums");
}
