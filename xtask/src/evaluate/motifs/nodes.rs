//! The nodes between the sources, against the sources.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use tonotope::motifs::MotifMap;
use tonotope::music::{ClipNote, Pitches, Role, nearest_step};
use tonotope::tonal::{Key, Scale};

use super::draws::{Figures, mean, percent};

/// Times that differ by less are the same.
const SAME_BEATS: f64 = 1e-3;

type Notes = Vec<ClipNote>;
/// The pitches of each sixteenth that has any.
type Strikes = BTreeMap<usize, Pitches>;
/// The sixteenths that are struck; for drums, with each drum.
type Rhythm = BTreeSet<(usize, u8)>;

/// Of the nodes on which this part plays.
pub fn figures(map: &MotifMap, role: Role) -> Figures {
    let (bar_steps, steps) = (map.metre().steps_per_bar(), nearest_step(map.beats()));
    let notes = |node: usize| map.band(node)[role].written().map(ClipNote::from).collect();
    let all: Vec<Notes> = (0..map.lattice().node_count()).map(notes).collect();
    let nodes = (0..all.len()).filter(|&node| !all[node].is_empty());
    let (sources, between): (Vec<usize>, Vec<usize>) =
        nodes.clone().partition(|&node| map.source_at(node).is_some());
    let strikes: Vec<Strikes> = all.iter().map(|notes| strikes(notes, steps)).collect();
    let rhythms: Vec<Rhythm> = strikes.iter().map(|strikes| rhythm(strikes, role)).collect();
    let mut figures = Figures::new();
    let mut compare = |names: [&'static str; 2], measure: &dyn Fn(usize) -> f64| {
        figures.extend(
            names
                .into_iter()
                .zip([&sources, &between].map(|nodes| mean(nodes.iter().map(|&node| measure(node))))),
        );
    };
    compare(["bars that repeat an earlier rhythm, % in sources", "    in nodes"], &|node| {
        repeating_bars(&rhythms[node], map.bars(), bar_steps)
    });
    compare(["notes in a source", "    in a node"], &|node| all[node].len() as f64);
    if role != Role::Drums {
        compare(["notes outside one key, % in sources", "    in nodes"], &|node| outside_one_key(&all[node]));
    }
    if role == Role::Chords {
        compare(["chord changes in a source", "    in a node"], &|node| chord_changes(&strikes[node]));
        let thin = |node: usize| percent(strikes[node].values().map(|strike| strike.len() < 3));
        compare(["strikes of under three notes, % in sources", "    in nodes"], &thin);
    }

    let distance = |(a, b): (usize, usize)| rhythms[a].symmetric_difference(&rhythms[b]).count() as f64;
    let pairs = sources.iter().flat_map(|&a| sources.iter().filter(move |&&b| b < a).map(move |&b| (a, b)));
    let steps = nodes.clone().flat_map(|a| map.lattice().neighbours(a).map(move |b| (a, b)));
    let distinct: HashSet<Vec<_>> = nodes.clone().map(|node| strikes[node].iter().collect()).collect();
    figures.extend([
        ("distinct nodes, %", 100.0 * distinct.len() as f64 / nodes.count() as f64),
        (
            "neighbours' distance in rhythm, as a share of the sources'",
            mean(steps.map(distance)) / mean(pairs.map(distance)),
        ),
    ]);
    let [sources, between] =
        [sources, between].map(|nodes| nodes.iter().map(|&node| &all[node]).collect::<Vec<_>>());
    [figures, novelties(&sources, &between)].concat()
}

/// What the nodes do that no source does.
fn novelties(sources: &[&Notes], between: &[&Notes]) -> Figures {
    let count_new = |measure: fn(&ClipNote) -> f64| {
        let mut known: Vec<f64> = sources.iter().copied().flatten().map(measure).collect();
        known.sort_by(f64::total_cmp);
        let is_new = |&value: &f64| {
            known
                .get(known.partition_point(|&known| known < value - SAME_BEATS))
                .is_none_or(|&known| known > value + SAME_BEATS)
        };
        between.iter().copied().flatten().map(measure).filter(is_new).count() as f64
    };
    let quickest = sources.iter().flat_map(|notes| repeats(notes)).fold(f64::MAX, f64::min);
    vec![
        ("notes of a length that no source has", count_new(|note| note.length)),
        (
            "notes on a part of the beat that no source has",
            count_new(|note| (note.beat + SAME_BEATS).fract()),
        ),
        (
            "a pitch struck again a fifth sooner than in any source",
            between.iter().flat_map(|notes| repeats(notes)).filter(|&gap| gap < 0.8 * quickest).count()
                as f64,
        ),
    ]
}

/// The time from each note to the next of its pitch.
fn repeats(notes: &Notes) -> Vec<f64> {
    let mut last = [None; 128];
    notes
        .iter()
        .filter_map(|note| Some(note.beat - last[usize::from(note.pitch)].replace(note.beat)?))
        .collect()
}

fn strikes(notes: &Notes, steps: usize) -> Strikes {
    let mut strikes = Strikes::new();
    for note in notes {
        let strike = strikes.entry(nearest_step(note.beat) % steps).or_default();
        *strike = strike.with(Pitches::of(note.pitch));
    }
    strikes
}

fn rhythm(strikes: &Strikes, role: Role) -> Rhythm {
    let notes = strikes.iter().flat_map(|(&step, pitches)| pitches.iter().map(move |pitch| (step, pitch)));
    notes.map(|(step, pitch)| (step, if role == Role::Drums { pitch } else { 0 })).collect()
}

/// Of the bars after the first.
fn repeating_bars(rhythm: &Rhythm, bars: usize, steps: usize) -> f64 {
    let bar = |bar: usize| -> Vec<_> {
        let inside = rhythm.range((steps * bar, 0)..(steps * (bar + 1), 0));
        inside.map(|&(step, drum)| (step % steps, drum)).collect()
    };
    percent(
        (1..bars).map(|later| !bar(later).is_empty() && (0..later).any(|earlier| bar(earlier) == bar(later))),
    )
}

fn outside_one_key(notes: &Notes) -> f64 {
    let outside =
        |tonic| percent(notes.iter().map(|note| !Key { tonic, scale: Scale::MAJOR }.contains(note.pitch)));
    (0..12).map(outside).fold(100.0, f64::min)
}

/// How often a strike of three notes or more has other tones than the last such.
fn chord_changes(strikes: &Strikes) -> f64 {
    let chords: Vec<Pitches> =
        strikes.values().copied().filter(|strike| strike.len() > 2).map(Pitches::classes).collect();
    chords.windows(2).filter(|pair| pair[0] != pair[1]).count() as f64
}
