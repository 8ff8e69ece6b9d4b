//! The ways of comparing motifs, and aligning their keys.

use tonotope::motifs::{Metric, MotifMap, Options};
use tonotope::music::{ClipNote, Role};

use crate::material::*;

/// The mean distance on the map within pairs (0 and 1, 2 and 3, …), over that between all sources.
fn closeness_of_pairs(map: &MotifMap) -> f64 {
    let distance =
        |a: usize, b: usize| f64::from(map.lattice().distance(map.sources()[a].node, map.sources()[b].node));
    let count = map.sources().len();
    mean((0..count / 2).map(|pair| distance(2 * pair, 2 * pair + 1)))
        / mean((0..count).flat_map(|a| (0..a).map(move |b| distance(a, b))))
}

#[test]
fn only_euclidean_pitches_glide_through_microtones() {
    let drone = |pitch| (0..8).map(|beat| note(beat.into(), 1.0, pitch)).collect();
    let pitches = |metric| {
        let map =
            trained(&clips(Role::Lead, [drone(60), drone(67)]), Options { metric, ..Options::default() });
        let notes = (0..256).flat_map(|node| map.band(node)[Role::Lead].notes().to_vec());
        notes.map(|note| f32::from(note.pitch) + note.microtone).collect::<Vec<_>>()
    };
    assert!(pitches(Metric::Hamming).iter().all(|pitch| [60.0, 67.0].contains(pitch)));
    let glided = pitches(Metric::Euclidean);
    assert!(
        (120..134)
            .all(|half| glided.iter().any(|pitch| pitch.fract() != 0.0 && (2.0 * pitch) as i32 == half))
    );
}

#[test]
fn the_histogram_puts_the_same_notes_in_another_order_side_by_side() {
    let backwards = |notes: Vec<ClipNote>| {
        notes.iter().map(|note| ClipNote { beat: 8.0 - note.beat - note.length, ..*note }).collect()
    };
    let clips = clips(Role::Lead, (0..6).flat_map(|seed| [melody(seed), backwards(melody(seed))]));
    let closeness = |metric| closeness_of_pairs(&trained(&clips, Options { metric, ..Options::default() }));
    assert!(closeness(Metric::Histogram) < closeness(Metric::Hamming).min(0.6));
}

#[test]
fn context_draws_together_motifs_that_stand_between_the_same_others() {
    // Pairs of unrelated motifs, each pair between two statements of a refrain of its own.
    let mut clips = Vec::new();
    for index in 0..8 {
        let refrain = melody(100 + index / 2);
        let song = [refrain.clone(), moved(&melody(index), 8.0, 0), moved(&refrain, 16.0, 0)].concat();
        let song = tonotope::motifs::Clip::new(&index.to_string(), Role::Lead, Default::default(), 6, song);
        clips.push(
            trained(&[song], Options { bars: Some(2), size: Some([8, 8]), ..Options::default() })
                .sections()
                .remove(1),
        );
    }
    clips.iter_mut().for_each(|clip| clip.place = None);
    let closeness = |context| closeness_of_pairs(&trained(&clips, Options { context, ..Options::default() }));
    assert!(closeness(true) < closeness(false).min(0.7));
}

#[test]
fn keys_are_aligned_only_when_asked() {
    let riff: Vec<_> = (0..)
        .zip([60, 62, 64, 65, 67, 71, 72, 60])
        .map(|(beat, pitch)| note(beat.into(), 1.0, pitch))
        .collect();
    let clips = clips(Role::Lead, [0, 3, -5, 0].map(|semitones| moved(&riff, 0.0, semitones)));
    let map = |align_keys| trained(&clips, Options { align_keys, ..Options::default() });
    assert_eq!(source_notes(&map(false), 1), moved(&riff, 0.0, 3));
    let aligned = map(true);
    assert!((0..4).all(|source| source_notes(&aligned, source) == riff));
    assert_eq!(source_notes(&trained(&aligned.sections(), Options::default()), 1), moved(&riff, 0.0, 3));
}
