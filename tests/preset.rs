//! The saved document.

#[path = "common/saved.rs"]
mod json;

use std::path::Path;

use json::{opened, packed, unpacked};
use serde_json::{Value, json};
use tonotope::controls::{Control, Controls, Output, PathMode};
use tonotope::engine::{Block, Engine, Program, Transport};
use tonotope::motifs::{self, Options};
use tonotope::preset::{Chain, Held, Preset, PresetError, SceneChords, Spot, factory};
use tonotope::som::Progress;

fn released() -> Preset {
    Preset::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saved/format-1/whole.tonotope")).unwrap()
}

/// In the newest format, with something in every field.
fn saved() -> Vec<u8> {
    let mut preset = released();
    let old = preset.motifs.clone().unwrap();
    let options = Options { seed: 1, ..old.options() };
    preset
        .set_motifs(motifs::train(&old.sections(), &options, None, &Progress::default()).unwrap().map.into());
    preset.holds[1] = Some(Held { spot: Spot::at([0.2, 0.7]), added_density: 0.1 });
    preset.chain = Chain::parse("1 4, 1 2", &preset.scenes).unwrap();
    let scene = preset.scenes[0].as_mut().unwrap();
    scene.chords = SceneChords::Given("Am F".parse().unwrap());
    scene.holds[4] = preset.holds[1];
    preset.to_bytes()
}

/// How many messages the preset sends over a few hits.
fn messages_from(preset: Preset) -> usize {
    let controls = &preset.controls().with(Control::Output, Output::Both).with(Control::Path, PathMode::Loop);
    let controls = &controls.with(Control::Follow, 0.5).with(Control::Density, 1.0).with(Control::Scene, 1.0);
    let audio: Vec<f32> =
        (0..8000).map(|n| (n as f32 * 0.05).sin() * (-(n % 4000) as f32 / 400.0).exp()).collect();
    let (mut engine, _remote) = Engine::new(Program::new(preset), 16_000.0);
    let block =
        Block { audio: &audio, transport: Transport::steady(900.0, 0, 16_000.0), controls, midi: &[] };
    let mut count = 0;
    engine.process(&block, &mut [[0.0; 2]; 8000], &mut |_| {
        count += 1;
        true
    });
    count
}

#[test]
fn a_file_of_every_format_version_opens_whole_and_plays() {
    for preset in [released(), Preset::from_bytes(&saved()).unwrap()] {
        let names: Vec<_> =
            preset.sounds.as_ref().unwrap().sounds().iter().map(|sound| &sound.name).collect();
        assert_eq!(names, ["hat", "kick"]);
        assert_eq!(preset.motifs.as_ref().unwrap().sources().len(), 2);
        assert!(preset.path.is_some() && preset.scenes[0].is_some() && preset.chords.is_some());
        assert_eq!(
            (preset.links.len(), preset.learnt[&74], preset.controls()[Control::Swing]),
            (1, Control::X, 0.25)
        );
        assert!(messages_from(preset) > 10);
    }
    assert!(unpacked(&Preset::from_bytes(&saved()).unwrap().to_bytes()) == unpacked(&saved()));
}

#[test]
fn every_factory_preset_opens_under_its_name() {
    for factory in factory::MOTIFS.iter().chain(factory::SOUNDS) {
        assert_eq!(factory::find(&factory.name.to_uppercase()).unwrap().preset().name, factory.name);
    }
}

#[test]
fn foreign_newer_and_damaged_bytes_are_told_apart() {
    let error = |bytes: &[u8]| Preset::from_bytes(bytes).err().unwrap();
    assert_eq!([error(b""), error(b"MThd"), error(&packed(b"{}"))], [const { PresetError::Foreign }; 3]);
    assert_eq!(error(&packed(br#"{"preset": 7, "tonotope": 999}"#)), PresetError::Newer(999));
    let good = saved();
    for at in (10..good.len()).step_by(97) {
        let mut flipped = good.clone();
        flipped[at] ^= 0x10;
        assert!(
            [&flipped[..], &good[..at]]
                .into_iter()
                .all(|bytes| matches!(error(bytes), PresetError::Damaged(_)))
        );
    }
}

#[test]
fn a_preset_with_an_unknown_control_is_newer_wherever_it_names_it() {
    for (field, value) in [
        ("/preset/settings", json!({"x": 0.5, "wobble": 1.0})),
        ("/preset/scenes/0/settings", json!({"wobble": 1.0})),
        ("/preset/learnt", json!({"74": "wobble"})),
    ] {
        let mut document = unpacked(&saved());
        *document.pointer_mut(field).unwrap() = value;
        let message = opened(&document).err().unwrap().to_string();
        assert!(["wobble", "newer", "update"].iter().all(|word| message.contains(word)), "{message}");
    }
}

#[test]
fn a_lattice_a_key_or_a_chord_network_out_of_range_is_damaged() {
    for (field, value) in [
        ("/sounds/fit/som/lattice/width", json!(0)),
        ("/sounds/fit/som/lattice/width", json!(7)),
        ("/sounds/fit/som/lattice/depth", json!(u64::MAX)),
        ("/sounds/fit/som/weights", json!([])),
        ("/sounds/fit/som/weights/3", json!(1e300)),
        ("/motifs/key/tonic", json!(12)),
        ("/motifs/key/scale", json!(0)),
        ("/chords/recall/0", json!(1e38)),
        ("/chords/links", json!([])),
    ] {
        let mut document = unpacked(&saved());
        *document["preset"].pointer_mut(field).unwrap() = value;
        assert!(matches!(opened(&document), Err(PresetError::Damaged(_))), "{field}");
    }
}

#[test]
fn a_small_file_that_unpacks_past_the_limit_is_refused() {
    assert_eq!(Preset::from_bytes(&packed(&vec![b' '; 321 << 20])).err(), Some(PresetError::TooLarge));
}

fn mutate(value: &mut Value, dice: &mut fastrand::Rng) {
    let descend = dice.u8(..12) > 0;
    match value {
        Value::Object(fields) if descend && !fields.is_empty() => {
            let index = dice.usize(..fields.len());
            mutate(fields.values_mut().nth(index).unwrap(), dice);
        }
        Value::Array(items) if !items.is_empty() => {
            let index = dice.usize(..items.len());
            match dice.u8(..3) {
                _ if descend => mutate(&mut items[index], dice),
                0 => items.truncate(index),
                1 => items.push(items[index].clone()),
                _ => items.reverse(),
            }
        }
        _ => {
            let odd = [
                "0",
                "1",
                "2",
                "-1",
                "127",
                "255",
                "4096",
                "4000000000",
                "1e-30",
                "1e30",
                "1e300",
                "null",
                "[]",
                "\"\"",
            ];
            *value = odd[dice.usize(..odd.len())].parse().unwrap();
        }
    }
}

/// Set `TONOTOPE_FUZZ_ROUNDS` for a longer run.
#[test]
fn a_mutated_preset_is_refused_or_plays() {
    let original = unpacked(&saved());
    let rounds = std::env::var("TONOTOPE_FUZZ_ROUNDS").map_or(600, |rounds| rounds.parse().unwrap());
    let opens = |&seed: &u64| {
        let (mut dice, mut document) = (fastrand::Rng::with_seed(seed), original.clone());
        let part = [
            "sounds",
            "motifs",
            "sounds",
            "motifs",
            "links",
            "path",
            "scenes",
            "settings",
            "learnt",
            "chords",
            "earlier_maps",
            "holds",
        ];
        mutate(&mut document["preset"][part[seed as usize % part.len()]], &mut dice);
        opened(&document).map(messages_from).is_ok()
    };
    let played = (0..rounds).filter(opens).count() as u64;
    assert!(played > rounds / 20 && played < rounds);
}

#[test]
fn every_control_reads_back_what_it_shows() {
    for control in Control::ALL {
        let range = control.spec().range;
        for value in (0..=400).map(|step| range.at(step as f32 / 400.0)) {
            let read = range.parse_shown(&range.show(value)).unwrap();
            assert_eq!(range.show(read), range.show(value), "{control:?}");
        }
        assert_eq!(range.parse("9999"), None);
        assert_eq!(Controls::default()[*control], control.spec().default);
    }
}

#[test]
fn the_manual_lists_every_control() {
    let manual = include_str!("../docs/controls.md");
    Control::ALL
        .iter()
        .for_each(|control| assert!(manual.contains(&format!("`{}`", control.spec().id)), "{control:?}"));
}
