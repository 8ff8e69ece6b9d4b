//! What lies on a map, between its sources, and on the way from one to another.

use std::collections::HashSet;

use tonotope::motifs::morph;
use tonotope::motifs::{self, Clip, ClipNote, Kind, MotifError, Options};
use tonotope::music::Metre;
use tonotope::som::Progress;

use crate::material::*;

#[test]
fn every_source_plays_exactly() {
    let makers = [(Kind::Pitched, melody as fn(_) -> _), (Kind::Pitched, progression), (Kind::Drums, groove)];
    for (kind, make) in makers {
        let map = trained(&clips(kind, (0..12).map(make)), Options::default());
        assert!((0..12).all(|source| source_notes(&map, source) == make(source as u64)));
    }
}

#[test]
fn neighbours_differ_a_little_and_nearly_all_nodes_differ() {
    let map = pitched_map((0..12).map(melody));
    let apart = mean((0..12).flat_map(|a| (0..a).map(move |b| edits(&melody(a), &melody(b)))));
    let nodes: Vec<_> = (0..256).map(|node| written(map.motif(node))).collect();
    let pairs = (0..256).flat_map(|a| map.lattice().neighbours(a).map(move |b| (a, b)));
    let steps: Vec<f64> = pairs.map(|(a, b)| edits(&nodes[a], &nodes[b])).collect();
    assert!(steps.iter().all(|&step| step <= apart / 2.0));
    assert!(mean(steps) <= apart / 6.0);
    assert!(nodes.iter().map(|notes| tokens(notes)).collect::<HashSet<_>>().len() >= 230);
}

#[test]
fn new_motifs_keep_to_the_style_of_sources_in_different_registers() {
    let sources: Vec<_> = (0..12).map(|seed| moved(&melody(seed), 0.0, 12 * (seed % 3) as i8 - 12)).collect();
    let between = between_sources(&pitched_map(sources.clone()));
    let density = |motifs: &[Vec<ClipNote>]| mean(motifs.iter().map(|notes| notes.len() as f64));
    assert!(density(&between) >= 0.85 * density(&sources));
    let in_style =
        |note: &ClipNote| note.length >= 0.5 && C_MAJOR.iter().any(|pitch| pitch % 12 == note.pitch % 12);
    assert!(between.iter().flatten().all(in_style));
    let intervals = between.iter().flat_map(|notes| notes.windows(2));
    assert!(mean(intervals.map(|pair| f64::from(pair[0].pitch.abs_diff(pair[1].pitch) > 7))) <= 0.05);
}

#[test]
fn chords_between_triads_are_seldom_anything_else() {
    let between = between_sources(&pitched_map((0..12).map(progression)));
    let chords = between.iter().flat_map(|notes| notes.chunk_by(|a, b| a.beat == b.beat));
    let rubs = |chord: &[ClipNote]| {
        chord.iter().any(|a| chord.iter().any(|b| matches!(a.pitch.abs_diff(b.pitch) % 12, 1 | 11)))
    };
    assert!(mean(chords.map(|chord| f64::from(rubs(chord)))) < 0.03);
}

#[test]
fn velocity_length_and_timing_pass_gradually_from_one_source_to_another() {
    let played = |late, length, velocity| {
        (0..8).map(move |beat| ClipNote { velocity, ..note(f64::from(beat) + late, length, 38) }).collect()
    };
    let map =
        trained(&clips(Kind::Drums, [played(0.0, 0.1, 40), played(0.08, 0.3, 120)]), Options::default());
    let halfway = written(&morph(&map, 0, 1, 3)[1]);
    assert_eq!(halfway[0], ClipNote { beat: 0.04, length: 0.2, pitch: 38, velocity: 80 });
    let between = between_sources(&map).concat();
    assert!(between.iter().map(|note| note.velocity).collect::<HashSet<_>>().len() > 40);
    assert!(between.iter().all(|note| note.pitch == 38));
}

#[test]
fn a_hit_that_every_source_has_is_on_every_node() {
    let between = between_sources(&trained(&clips(Kind::Drums, (0..2).map(groove)), Options::default()));
    let kicks_on = |notes: &[ClipNote], beat: f64| {
        notes.iter().any(|note| note.pitch == 36 && (note.beat - beat).abs() < 0.1)
    };
    assert!(between.iter().all(|notes| [2.0, 4.0, 6.0].into_iter().all(|beat| kicks_on(notes, beat))));
}

#[test]
fn a_beat_is_in_triplets_or_straight_and_never_both() {
    let run = |parts: u8, first: usize| {
        let span = 1.0 / f64::from(parts);
        (0..8 * parts)
            .map(|index| note(f64::from(index) * span, span, C_MAJOR[first + usize::from(index % 3)]))
            .collect()
    };
    let between = between_sources(&pitched_map([run(3, 0), run(4, 2), run(2, 4), run(3, 5)]));
    let on = |parts: f64, notes: &[ClipNote]| {
        notes.iter().all(|note| (note.beat * parts - (note.beat * parts).round()).abs() < 1e-3)
    };
    let beats: Vec<_> =
        between.iter().flat_map(|notes| notes.chunk_by(|a, b| a.beat.floor() == b.beat.floor())).collect();
    assert!(beats.iter().all(|beat| on(3.0, beat) || on(4.0, beat)));
    assert!(beats.iter().any(|beat| !on(3.0, beat)) && beats.iter().any(|beat| !on(4.0, beat)));
}

#[test]
fn density_has_notes_to_take_away_and_to_add_without_doubling_any() {
    for clips in [
        clips(Kind::Pitched, (0..4).map(melody)),
        clips(Kind::Pitched, (0..4).map(progression)),
        clips(Kind::Drums, (0..4).map(groove)),
    ] {
        let map = trained(&clips, Options::default());
        for notes in (0..256).map(|node| map.motif(node).notes()) {
            let counts = [0.0, 0.3, 0.5, 0.8, 1.0]
                .map(|density| notes.iter().filter(|note| note.density <= density).count());
            assert!(counts[0] > 0 && counts.is_sorted_by(|a, b| a < b), "{counts:?}");
            let strikes: HashSet<_> =
                notes.iter().map(|note| ((note.grid_beat * 12.0).round() as u32 % 96, note.pitch)).collect();
            assert_eq!(strikes.len(), notes.len());
        }
    }
}

#[test]
fn a_morph_goes_from_source_to_source_in_even_steps() {
    let map = pitched_map((0..12).map(melody));
    for (from, to) in (0..12).zip((0..12).rev()) {
        let stages: Vec<_> = morph(&map, from, to, 7).iter().map(written).collect();
        assert_eq!([&stages[0], &stages[6]], [&source_notes(&map, from), &source_notes(&map, to)]);
        let left: Vec<f64> = stages.iter().map(|stage| edits(stage, &stages[6])).collect();
        assert!(
            left.windows(2).all(|pair| pair[1] <= pair[0] && (pair[0] - pair[1] - left[0] / 6.0).abs() < 1.5),
            "{left:?}"
        );
    }
}

#[test]
fn a_map_of_one_clip_offers_variations_of_it() {
    let between = between_sources(&pitched_map([melody(3)]));
    assert!(between.iter().map(|notes| tokens(notes)).collect::<HashSet<_>>().len() > 40);
    assert!(mean(between.iter().map(|notes| edits(notes, &melody(3)))) < 5.0);
}

#[test]
fn a_kept_morph_joins_the_map_and_the_other_sources_stay_in_place() {
    let before = reopened(&saved(&pitched_map((0..16).map(melody)))).unwrap();
    let node = (100..).find(|&node| before.source_at(node).is_none()).unwrap();
    let mut kept = before.clip_of("0", before.motif(node).written());
    kept.place = Some([0, 1].map(|axis| before.lattice().place(node)[axis]));
    let new = Clip::new("new", Kind::Pitched, Metre::COMMON, 2, melody(99));
    let clips = [before.clips(), vec![kept, new]].concat();
    let after = motifs::train(&clips, &before.options(), Some(&before), &Progress::default()).unwrap().map;
    assert_eq!(&after.sources()[..16], before.sources());
    assert_eq!(after.source_at(node).unwrap().name, "0 (2)");
    assert_eq!(written(after.motif(node)), written(before.motif(node)));
    assert_eq!(source_notes(&after, 17), melody(99));
}

#[test]
fn training_shows_pictures_and_can_be_cancelled() {
    let (clips, progress) = (clips(Kind::Pitched, (0..4).map(melody)), Progress::with_pictures());
    let train = || motifs::train(&clips, &Options::default(), None, &progress).err();
    assert_eq!((train(), progress.done()), (None, 1.0));
    assert!(progress.take_picture().is_some());
    progress.cancel();
    assert!(matches!(train(), Some(MotifError::Cancelled(_))));
}

#[test]
fn a_map_that_would_be_too_large_is_refused() {
    let dense = (0..200).map(|index| note(f64::from(index) / 25.0, 0.04, 60)).collect();
    let options = Options { size: Some([64, 64]), ..Options::default() };
    let refusal = motifs::train(&clips(Kind::Pitched, [dense]), &options, None, &Progress::default()).err();
    assert_eq!(refusal, Some(MotifError::TooLarge));
}
