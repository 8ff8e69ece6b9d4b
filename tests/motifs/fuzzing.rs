//! Odd clips and damaged maps.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tonotope::engine::{Phrase, Program};
use tonotope::motifs::morph;
use tonotope::motifs::{self, Clip, Corrections, Metric, MotifMap, Options, Reading};
use tonotope::music::{Metre, MidiNote, Role, Song, Take};
use tonotope::preset::Preset;
use tonotope::som::Progress;

use crate::material::*;

/// Whatever trains also opens again, and morphs into motifs that could be sources.
fn assert_usable(map: &MotifMap) {
    assert_eq!(&reopened(&saved(map)).unwrap(), map);
    let preset = Preset {
        progression: "Dm9 G13/B | Caug".parse().ok(),
        ..Preset::default().with_motifs(Some(map.clone().into()))
    };
    let program = Program::new(preset);
    let played = Role::ALL.map(|role| Phrase::default().notes(role, &program, 0.0)).concat();
    assert!(played.iter().all(|note| note.pitch < 128));
    for band in morph(map, 0, map.sources().len() - 1, 5) {
        for note in band.motifs().flat_map(|motif| motif.notes()) {
            assert!(
                (0.0..map.beats()).contains(&note.beat) && note.length > 0.0 && note.length.is_finite(),
                "{note:?}"
            );
            assert!(note.pitch < 128 && (1..128).contains(&note.velocity), "{note:?}");
        }
    }
}

fn any_take() -> impl Strategy<Value = Take> {
    let pitch = prop_oneof![0..128_u8, 58..64_u8, select(&[0, 1, 126, 127][..])];
    let length = select(&[0.0, 0.1, 0.25, 1.0 / 3.0, 1.0, 7.0, 300.0][..]);
    let note = (0..96_u32, length, pitch, 1..128_u8, select(&[0, 0, 0, 1, 9][..]));
    let metre = (0..20_u8, 1..14_u8, 0..6_u8).prop_map(|(beat, numerator, power)| {
        (f64::from(beat / 2), Metre { numerator, denominator: 1 << power })
    });
    let spacing = select(&[0.01, 1.0 / 24.0, 0.0833, 0.25, 1.0][..]);
    (prop::collection::vec(note, 1..24), prop::collection::vec(metre, 0..3), spacing).prop_map(
        |(notes, metres, spacing)| {
            let note = |(at, length, pitch, velocity, channel)| MidiNote {
                beat: f64::from(at) * spacing,
                length,
                pitch,
                velocity,
                channel,
            };
            Take { notes: notes.into_iter().map(note).collect(), metres, ..Take::default() }
        },
    )
}

fn any_options() -> impl Strategy<Value = Options> {
    let metric = select(&[Metric::Hamming, Metric::Euclidean, Metric::Histogram][..]);
    (prop::option::of(1..4_usize), [2..7_usize, 2..7], metric, any::<(bool, bool, u64)>()).prop_map(
        |(bars, size, metric, (context, align_keys, seed))| Options {
            bars,
            size: Some(size),
            metric,
            context,
            align_keys,
            seed,
        },
    )
}

/// Every value in `document`, as a JSON pointer.
fn pointers(document: &Value, at: &str, found: &mut Vec<String>) {
    found.push(at.to_owned());
    match document {
        // A few of each list, so that the fields around the lists get their turn.
        Value::Array(list) => list
            .iter()
            .enumerate()
            .take(2)
            .for_each(|(index, item)| pointers(item, &format!("{at}/{index}"), found)),
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| pointers(field, &format!("{at}/{name}"), found))
        }
        _ => {}
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_song_trains_a_usable_map_or_says_why_not(takes in prop::collection::vec(any_take(), 1..5), options in any_options()) {
        let read = |take: &Take| Reading::new("song", &Song::parse(&take.to_bytes()).unwrap(), &Corrections::default()).sections();
        let clips: Vec<_> = takes.iter().flat_map(read).collect();
        match motifs::train(&clips, &options, None, &Progress::default()) {
            Ok(trained) => assert_usable(&trained.map),
            Err(refusal) => prop_assert!(refusal.to_string().contains("a map takes bars of"), "{refusal}"),
        }
    }

    #[test]
    fn a_damaged_map_is_refused_or_still_usable(changes in prop::collection::vec(any::<(Index, Index)>(), 1..3)) {
        let options = Options { size: Some([2, 2]), context: true, ..Options::default() };
        let song = Clip::new("song", Role::Lead, Metre::COMMON, 10, [melody(1), moved(&melody(2), 8.0, 0)].concat());
        let mut saved = saved(&trained(&[song], options));
        let values = json!([0, 1, 3, 127, 200, -1, 7.9999, 1e-300, 1e300, u64::MAX, [], null, "drums"]);
        for (place, value) in changes {
            let mut found = Vec::new();
            pointers(&saved["preset"]["motifs"], "/preset/motifs", &mut found);
            *saved.pointer_mut(place.get::<String>(&found)).unwrap() = value.get(values.as_array().unwrap()).clone();
        }
        if let Some(map) = reopened(&saved) {
            assert_usable(&map);
            if let Ok(again) = motifs::train(&map.sections(), &map.options(), Some(&map), &Progress::default()) {
                assert_usable(&again.map);
            }
        }
    }
}
