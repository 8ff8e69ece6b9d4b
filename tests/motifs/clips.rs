//! From files and playing to clips, and which of them a map takes.

use tonotope::motifs::{self, Clip, Corrections, Options, Reading, Trained};
use tonotope::music::{ClipNote, Kind, Metre, Song, Take};
use tonotope::som::Progress;

use crate::material::*;

const WALTZ: Metre = Metre { numerator: 3, denominator: 4 };

fn train(files: &[(&str, Take)], bars: Option<usize>) -> Trained {
    let read = |(name, take): &(&str, Take)| {
        Reading::new(name, &Song::parse(&take.to_bytes()).unwrap(), &Corrections::default()).sections()
    };
    let clips: Vec<_> = files.iter().flat_map(read).collect();
    motifs::train(
        &clips,
        &Options { bars, size: Some([8, 8]), ..Options::default() },
        None,
        &Progress::default(),
    )
    .unwrap()
}

fn names(trained: &Trained) -> Vec<&str> {
    trained.map.sources().iter().map(|source| source.name.as_str()).collect()
}

fn report(trained: &Trained) -> Vec<String> {
    trained.left_out.iter().map(ToString::to_string).collect()
}

#[test]
fn a_short_clip_repeats_to_fill_the_loop_of_a_longer_one() {
    let (short, long) = ([note(1.0, 0.5, 60)], [note(0.0, 1.0, 62), note(15.0, 3.0, 64)]);
    let map = train(&[("short", take(&short, 0)), ("long", take(&long, 0))], None).map;
    assert_eq!(source_notes(&map, 0), [1.0, 5.0, 9.0, 13.0].map(|beat| note(beat, 0.5, 60)));
    assert_eq!((map.bars(), source_notes(&map, 1)), (4, long.to_vec()));
}

#[test]
fn a_clip_keeps_its_empty_last_bar() {
    let map = train(&[("call", Take { beats: 8.0, ..take(&[note(0.0, 1.0, 60)], 0) })], None).map;
    assert_eq!((map.bars(), source_notes(&map, 0).len()), (2, 1));
}

#[test]
fn a_pickup_bar_ends_on_the_bar_line() {
    let metres = vec![(0.0, Metre { numerator: 1, denominator: 4 }), (1.0, WALTZ)];
    let map =
        train(&[("waltz", Take { metres, ..take(&[note(0.0, 1.0, 67), note(1.0, 3.0, 72)], 0) })], None).map;
    assert_eq!((map.metre(), source_notes(&map, 0)), (WALTZ, vec![note(2.0, 1.0, 67), note(3.0, 3.0, 72)]));
}

#[test]
fn a_song_is_cut_part_by_part_without_repeats_and_says_what_did_not_fit() {
    let part = |seeds: &[u64], channel| {
        let bars =
            seeds.iter().zip(0..).flat_map(|(&seed, index)| moved(&melody(seed), 8.0 * f64::from(index), 0));
        take(&bars.collect::<Vec<_>>(), channel).notes
    };
    let notes = [part(&[1, 2, 1, 2, 1], 0), part(&[3, 4, 5, 4, 3], 1)].concat();
    let trained = train(&[("song", Take { notes, ..Take::default() })], None);
    assert_eq!(
        names(&trained),
        ["song part 1 bar 1", "song part 1 bar 3", "song part 2 bar 1", "song part 2 bar 3"]
    );
    assert!((0..4).all(|source| source_notes(&trained.map, source) == melody(source as u64 + 1)));
    assert_eq!(report(&trained), ["song part 2: no room for 1 motif: a map of this size holds 4"]);
    assert_eq!(trained.repeats, 5);
}

#[test]
fn an_early_downbeat_goes_with_the_bar_that_it_opens() {
    let hits = [note(0.0, 0.125, 36), note(3.9375, 0.125, 49), note(6.0, 0.125, 38)];
    let map = train(&[("take", take(&hits, 9))], Some(1)).map;
    assert_eq!(source_notes(&map, 0), [hits[0]]);
    assert_eq!(source_notes(&map, 1), [note(2.0, 0.125, 38), hits[1]]);
}

#[test]
fn the_commonest_metre_is_used_and_the_rest_reported() {
    let waltz = Take { metres: vec![(0.0, WALTZ)], ..take(&melody(3), 0) };
    let files = [("a", take(&melody(1), 0)), ("waltz", waltz), ("b", take(&melody(2), 0))];
    let trained = train(&files, None);
    assert_eq!(names(&trained), ["a", "b"]);
    assert_eq!(report(&trained), ["waltz: in 3/4, and the map is in 4/4"]);
}

#[test]
fn drums_are_told_from_bass_lines_and_low_chords_on_any_channel() {
    let kind = |name, notes: &[ClipNote]| train(&[(name, take(notes, 0))], None).map.roles()[0].kind();
    let line = |pitches: &[u8]| -> Vec<_> {
        (0..16)
            .zip(pitches.iter().cycle())
            .map(|(step, &pitch)| note(f64::from(step) / 4.0, 0.25, pitch))
            .collect()
    };
    assert_eq!(kind("clip 1", &groove(1)), Kind::Drums);
    assert_eq!(kind("clip 2", &line(&[36, 42, 38, 42])), Kind::Drums);
    assert_eq!(kind("808_Kick 03", &line(&[36])), Kind::Drums);
    assert_eq!(kind("clip 3", &line(&[36, 36, 39, 36, 46, 44, 36, 38])), Kind::Pitched);
    assert_eq!(kind("clip 4", &[line(&[36]), line(&[39]), line(&[46])].concat()), Kind::Pitched);
    assert_eq!(kind("Little Drum Song", &melody(1)), Kind::Pitched);
}

#[test]
fn a_kit_that_is_spread_over_channels_is_one_clip() {
    let notes = [take(&groove(1), 0).notes, take(&[note(1.0, 0.25, 56)], 9).notes].concat();
    let trained = train(&[("kit", Take { notes, ..Take::default() })], None);
    assert_eq!((names(&trained), source_notes(&trained.map, 0).len()), (vec!["kit"], groove(1).len() + 1));
}

#[test]
fn a_played_clip_has_one_downbeat_however_the_bar_line_was_met() {
    let beats = |played: &[f64]| {
        let notes: Vec<_> = played.iter().map(|&beat| note(beat, 0.25, 60)).collect();
        let clip = Clip::played("take", Kind::Pitched, Metre::COMMON, 1, &take(&notes, 0).notes);
        let map = trained(&[clip], Options { size: Some([2, 2]), ..Options::default() });
        source_notes(&map, 0).iter().map(|note| note.beat).collect::<Vec<_>>()
    };
    assert_eq!(beats(&[-1.0, -0.04, 2.0, 3.75, 3.97]), [0.0, 2.0, 3.75]);
    assert_eq!(beats(&[0.03, 2.0, 4.02, 4.5]), [0.03, 2.0]);
    assert_eq!(beats(&[2.0, 3.96]), [0.0, 2.0]);
}

#[test]
fn one_odd_clip_changes_neither_the_loop_nor_how_the_others_play() {
    let bars = |count: usize| {
        let notes = riff(&vec!["0.2.4.5.7.5.4.2."; count].join(" "), &[60, 65, 67, 60, 55]);
        Take { beats: 4.0 * count as f64, ..take(&notes, 0) }
    };
    let usual = [("a", bars(4)), ("b", bars(2)), ("c", bars(4))];
    let before = train(&usual, None).map;
    for odd in [3, 5, 7] {
        let after = train(&[&usual[..], &[("odd", bars(odd))]].concat(), None).map;
        assert_eq!(after.bars(), 4);
        assert!((0..3).all(|source| source_notes(&after, source) == source_notes(&before, source)));
    }
}
