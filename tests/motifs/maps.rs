//! What lies on a map, between its sources, and on the way from one to another.

use std::collections::HashSet;

use tonotope::motifs::{self, Clip, MotifError, MotifMap, Options, morph};
use tonotope::music::{ClipNote, Metre, Pitches, Role};
use tonotope::som::Progress;

use crate::material::*;

#[test]
fn every_source_plays_exactly() {
    let makers = [(Role::Lead, melody as fn(_) -> _), (Role::Chords, progression), (Role::Drums, groove)];
    for (role, make) in makers {
        let map = trained(&clips(role, (0..12).map(make)), Options::default());
        assert!((0..12).all(|source| source_notes(&map, source) == make(source as u64)));
    }
}

#[test]
fn neighbours_differ_a_little_and_nearly_all_nodes_differ() {
    let map = lead_map((0..12).map(melody));
    let apart = mean((0..12).flat_map(|a| (0..a).map(move |b| edits(&melody(a), &melody(b)))));
    let nodes: Vec<_> = (0..256).map(|node| written(map.band(node))).collect();
    let pairs = (0..256).flat_map(|a| map.lattice().neighbours(a).map(move |b| (a, b)));
    let steps: Vec<f64> = pairs.map(|(a, b)| edits(&nodes[a], &nodes[b])).collect();
    assert!(mean(steps) <= 0.2 * apart);
    assert!(nodes.iter().map(|notes| outline(notes)).collect::<HashSet<_>>().len() >= 230);
}

fn bar(notes: &[ClipNote], bar: usize) -> Vec<ClipNote> {
    let inside: Vec<_> = notes.iter().filter(|note| (note.beat / 4.0) as usize == bar).copied().collect();
    moved(&inside, -4.0 * bar as f64, 0)
}

/// For each of four bars, the first with its rhythm.
fn form(notes: &[ClipNote]) -> [usize; 4] {
    [0, 1, 2, 3].map(|own| {
        (0..own).find(|&earlier| onsets(&bar(notes, earlier)) == onsets(&bar(notes, own))).unwrap_or(own)
    })
}

/// The source whose key and chords a node has.
fn leader(map: &MotifMap, node: usize) -> usize {
    map.sources().iter().position(|source| map.band(source.node).chart() == map.band(node).chart()).unwrap()
}

#[test]
fn bars_that_repeat_in_the_leading_source_repeat_in_the_node() {
    let map = four_bar_map(Role::Bass, bass_lines());
    for node in 0..256 {
        let (own, leaders) = (form(&written(map.band(node))), form(&bass_lines()[leader(&map, node)]));
        assert!((0..4).all(|bar| own[bar] == own[leaders[bar]]), "{node}: {own:?} under {leaders:?}");
    }
    assert!(between_sources(&map).iter().map(|notes| onsets(notes)).collect::<HashSet<_>>().len() > 40);
}

#[test]
fn a_phrase_that_comes_back_note_for_note_does_so_between_the_sources() {
    let twice = |seed| [melody(seed), moved(&melody(seed), 8.0, 0)].concat();
    for notes in between_sources(&four_bar_map(Role::Lead, (0..6).map(twice))) {
        assert_eq!(
            [0, 1].map(|own| outline(&bar(&notes, own))),
            [2, 3].map(|own| outline(&bar(&notes, own)))
        );
    }
}

#[test]
fn sources_in_other_keys_and_registers_blend_in_one_key_at_a_time() {
    let sources: Vec<_> = (0..12).map(|seed| moved(&melody(seed), 0.0, (seed * 5 % 24) as i8 - 12)).collect();
    let map = lead_map(sources.clone());
    for node in 0..256 {
        let notes = written(map.band(node));
        assert!(notes.iter().all(|note| map.band(node).chart().key.contains(note.pitch)), "{node}");
    }
    let between = between_sources(&map);
    let density = |motifs: &[Vec<ClipNote>]| mean(motifs.iter().map(|notes| notes.len() as f64));
    assert!(density(&between) >= 0.85 * density(&sources));
    let intervals = between.iter().flat_map(|notes| notes.windows(2));
    assert!(mean(intervals.map(|pair| f64::from(pair[0].pitch.abs_diff(pair[1].pitch) > 9))) <= 0.02);
}

#[test]
fn a_borrowed_bass_note_lies_on_the_chords_of_the_leading_source() {
    let map = four_bar_map(Role::Bass, bass_lines());
    for node in 0..256 {
        let roots = [0, 1, 2, 3].map(|own| bar(&bass_lines()[leader(&map, node)], own)[0].pitch % 12);
        let downbeats = written(map.band(node)).into_iter().filter(|note| note.beat % 4.0 == 0.0);
        assert!({ downbeats }.all(|note| note.pitch % 12 == roots[note.beat as usize / 4]), "{node}");
    }
}

#[test]
fn chords_stay_whole_and_are_those_of_the_leading_source() {
    let map = four_bar_map(Role::Chords, chord_parts());
    let tones = |notes: &[ClipNote]| notes.iter().map(|note| note.pitch).collect::<Pitches>().classes();
    for node in 0..256 {
        let (notes, leaders) = (written(map.band(node)), &chord_parts()[leader(&map, node)]);
        for strike in notes.chunk_by(|a, b| a.beat == b.beat) {
            let pushed = (strike[0].beat + strike[0].length / 2.0) as usize / 4 % 4;
            assert_eq!(tones(strike), tones(&bar(leaders, pushed)), "{node} at {}", strike[0].beat);
        }
    }
}

#[test]
fn quantised_rolls_give_no_time_or_length_that_the_sources_lack() {
    let hats = |seed: u64| {
        let mut random = fastrand::Rng::with_seed(seed);
        let half_beat = |half: u8| {
            let parts = [1, 1, 2, 3, 4, 6][random.usize(..6)];
            (0..parts).map(move |part| {
                note((f64::from(half) + f64::from(part) / f64::from(parts)) / 2.0, 0.4 / f64::from(parts), 42)
            })
        };
        (0..16).flat_map(half_beat).collect::<Vec<_>>()
    };
    let sources: Vec<_> = (0..8).map(hats).collect();
    let is_known = |own: &ClipNote| {
        let all = || sources.iter().flatten();
        all().any(|note| (note.beat.fract() - own.beat.fract()).abs() < 1e-9)
            && all().any(|note| note.length == own.length)
    };
    assert!(
        between_sources(&trained(&clips(Role::Drums, sources.clone()), Options::default()))
            .iter()
            .flatten()
            .all(is_known)
    );
}

#[test]
fn the_level_passes_gradually_from_one_source_to_another() {
    let played =
        |velocity| (0..8).map(move |beat| ClipNote { velocity, ..note(beat.into(), 0.1, 38) }).collect();
    let map = trained(&clips(Role::Drums, [played(40), played(120)]), Options::default());
    assert_eq!(written(&morph(&map, 0, 1, 3)[1])[0].velocity, 80);
    assert!(
        between_sources(&map).iter().flatten().map(|note| note.velocity).collect::<HashSet<_>>().len() > 40
    );
}

#[test]
fn a_hit_that_every_source_has_is_on_every_node() {
    let between = between_sources(&trained(&clips(Role::Drums, (0..2).map(groove)), Options::default()));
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
    let between = between_sources(&lead_map([run(3, 0), run(4, 2), run(2, 4), run(3, 5)]));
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
        clips(Role::Lead, (0..4).map(melody)),
        clips(Role::Chords, (0..4).map(progression)),
        clips(Role::Drums, (0..4).map(groove)),
    ] {
        let map = trained(&clips, Options::default());
        for notes in (0..256).map(|node| map.band(node).motifs().next().unwrap().notes()) {
            let counts = [0.0, 0.3, 0.5, 0.8, 1.0]
                .map(|density| notes.iter().filter(|note| note.density <= density).count());
            assert!(
                counts[0] > 0 && counts[0] < counts[2] && counts[2] < counts[3] && counts[3] <= counts[4],
                "{counts:?}"
            );
            let strikes: HashSet<_> =
                notes.iter().map(|note| ((note.grid_beat * 12.0).round() as u32 % 96, note.pitch)).collect();
            assert_eq!(strikes.len(), notes.len());
        }
    }
}

#[test]
fn a_morph_goes_from_source_to_source_a_few_notes_at_a_time() {
    let in_c_major = clips(Role::Lead, (0..12).map(melody))
        .into_iter()
        .map(|clip| clip.read_as(Role::Lead, Default::default()));
    let map = trained(&in_c_major.collect::<Vec<_>>(), Options::default());
    for (from, to) in (0..12).zip((0..12).rev()) {
        let stages: Vec<_> = morph(&map, from, to, 7).iter().map(written).collect();
        assert_eq!([&stages[0], &stages[6]], [&source_notes(&map, from), &source_notes(&map, to)]);
        // A tune that lies far from the other is played in that one's octave, until it takes the lead.
        let notes = |stage: &[ClipNote]| {
            outline(stage).into_iter().map(|(step, pitch)| (step, pitch % 12)).collect::<HashSet<_>>()
        };
        let left: Vec<usize> = stages
            .iter()
            .map(|stage| notes(stage).symmetric_difference(&notes(&stages[6])).count())
            .collect();
        assert!(left.windows(2).all(|pair| pair[1] <= pair[0] + 2), "{left:?}");
        assert!(left[2] < left[0] && left[4] > 0, "{left:?}");
    }
}

#[test]
fn a_morph_changes_repeated_bars_together() {
    let map = four_bar_map(Role::Bass, bass_lines());
    let stages: Vec<_> = morph(&map, 0, 2, 9).iter().map(written).collect();
    assert!(stages.iter().all(|stage| form(stage) == [0; 4]));
    assert!(stages.iter().map(|stage| onsets(stage)).collect::<HashSet<_>>().len() >= 4);
}

#[test]
fn a_map_of_one_clip_offers_variations_of_it() {
    let between = between_sources(&lead_map([melody(3)]));
    assert!(between.iter().map(|notes| outline(notes)).collect::<HashSet<_>>().len() > 40);
    assert!(mean(between.iter().map(|notes| edits(notes, &melody(3)))) < 5.0);
}

#[test]
fn a_kept_morph_joins_the_map_and_the_other_sources_stay_in_place() {
    let before = reopened(&saved(&lead_map((0..16).map(melody)))).unwrap();
    let node = (100..).find(|&node| before.source_at(node).is_none()).unwrap();
    let mut kept = before.section_as_written("0", before.band(node)).unwrap();
    kept.place = Some([0, 1].map(|axis| before.lattice().place(node)[axis]));
    let new = Clip::new("new", Role::Lead, Metre::COMMON, 2, melody(99));
    let clips = [before.sections(), vec![kept, new.into()]].concat();
    let after = motifs::train(&clips, &before.options(), Some(&before), &Progress::default()).unwrap().map;
    assert_eq!(&after.sources()[..16], before.sources());
    assert_eq!(after.source_at(node).unwrap().name, "0 (2)");
    assert_eq!(written(after.band(node)), written(before.band(node)));
    assert_eq!(source_notes(&after, 17), melody(99));
}

#[test]
fn training_shows_pictures_and_can_be_cancelled() {
    let (clips, progress) = (loose(&clips(Role::Lead, (0..4).map(melody))), Progress::with_pictures());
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
    let refusal =
        motifs::train(&loose(&clips(Role::Lead, [dense])), &options, None, &Progress::default()).err();
    assert_eq!(refusal, Some(MotifError::TooLarge));
}
