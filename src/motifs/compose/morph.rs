//! From one source to another, a cell at a time.
//!
//! A straight line over the map may pass near a third source and so move away from its target. A
//! morph changes only what differs, in all parts at the same places. Key, chords, form and the parts that
//! play are the first source's until half way.

use std::cmp::Reverse;

use super::blend::Blend;
use super::draft::Draft;
use super::notes::{Entrance, Rendering, with_densities};
use super::pattern::{Palette, Pattern};
use super::score::{Part, Score};
use crate::motifs::{Band, MotifMap, Note};
use crate::music::Role;

/// The share of the way that a band has gone, and the draft of each part that does not rest.
type Stage<'a> = (f32, Vec<(&'a Part, Draft<'a>)>);

/// `count` bands that begin on source `from` and end on source `to`, with the changes spread evenly.
///
/// Both are indices into [`MotifMap::sources`].
pub fn morph(map: &MotifMap, from: usize, to: usize, count: usize) -> Vec<Band> {
    let ends = [from, to].map(|source| map.band(map.sources()[source].node));
    let clips = |end| map.section_as_written("", end).expect("a source has notes").clips;
    let score = Score::new(&ends.map(clips));
    let stages = [0, 1].map(|leader| stages(&score, leader));
    let band = |index: usize| {
        if index == 0 || index + 1 == count {
            return ends[index.min(1)].clone();
        }
        let share = index as f32 / (count - 1) as f32;
        let all = Blend::new([(0, 1.0 - share), (1, share)]);
        let own = &stages[all.leader()];
        let miss = |(gone, _): &&Stage| (gone - share.min(1.0 - share)).abs();
        let (_, drafts) = own.iter().min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or(&own[0]);
        let notes = |role: Role, chords: &[Note]| {
            let (part, draft) = drafts.iter().find(|(part, _)| part.role == role)?;
            let (palette, blend, metric) = (&part.palette, &part.blend(&all)?, map.options().metric);
            let notes = Rendering { palette, blend, draft, bias: None, metric, chords }.notes(&[]);
            Some(with_densities(palette, blend, Entrance::of(role, &score, all.leader()), notes))
        };
        let chords = notes(Role::Chords, &[]).unwrap_or_default();
        Band::new(&score.charts[all.leader()], |role| match role {
            Role::Chords => chords.clone(),
            _ => notes(role, &chords).unwrap_or_default(),
        })
    };
    (0..count).map(band).collect()
}

/// The `leader` as it gives up more and more cells to the other source. The first source gives up its weak
/// beats first, and the second its strong ones, so both halves of the morph agree on the order. Bars that
/// repeat change together.
fn stages(score: &Score, leader: usize) -> Vec<Stage<'_>> {
    let parts = score.parts.iter();
    let mut drafts: Vec<_> =
        parts.filter_map(|part| Some((part, Draft::new(&part.palette, part.index(leader)?)))).collect();
    let edits: Vec<Vec<f32>> = drafts.iter().map(|(part, _)| edits(&part.palette)).collect();
    let all = edits.iter().flatten().sum::<f32>().max(1.0);
    let mut order = Vec::new();
    for (index, (_, draft)) in
        drafts.iter().enumerate().filter(|(_, (part, _))| part.index(1 - leader).is_some())
    {
        order.extend(draft.leader().form.firsts().map(|cell| (index, cell)));
    }
    let grid = score.parts[0].palette.grid;
    order.sort_by_key(|&(index, cell)| {
        let (into_bar, bar) = (cell % grid.cells_per_bar, cell / grid.cells_per_bar % grid.bars);
        // The bass changes straight after the kick.
        let lane = (grid.lane_of(cell), index);
        (Reverse((into_bar as u8 / 2).reverse_bits()), (bar as u8).reverse_bits(), Reverse(into_bar), lane)
    });
    if leader == 1 {
        order.reverse();
    }
    let mut stages = vec![(0.0, drafts.clone())];
    let (mut waiting, mut gone) = (vec![Vec::new(); drafts.len()], vec![0.0; drafts.len()]);
    for (index, cell) in order {
        let (draft, waiting) = (&mut drafts[index].1, &mut waiting[index]);
        // A cell that would stutter against its neighbour waits for that to change too.
        waiting.push((cell, draft.usual_pick(1 - leader, cell)));
        waiting.sort_by_key(|&(cell, _)| cell);
        draft.take_what_flows(waiting);
        waiting.retain(|&(cell, pick)| draft.pick(cell) != pick);
        let changed = edits[index].iter().enumerate().filter(|&(cell, _)| !draft.is_as_written(cell));
        gone[index] = changed.map(|(_, edits)| edits).sum();
        let share = gone.iter().sum::<f32>() / all;
        if share > stages[stages.len() - 1].0 {
            stages.push((share, drafts.clone()));
        }
        if share > 0.5 {
            break;
        }
    }
    stages
}

/// How much the two sources of a part differ in each cell. Nothing, if it plays in only one.
fn edits(palette: &Palette) -> Vec<f32> {
    let [first, last] = &palette.patterns[..] else { return Vec::new() };
    let edits = |cell: usize| {
        let notes = |source: &Pattern| -> Vec<_> {
            source.strikes_in(cell).iter().map(|strike| (strike.step, strike.pitches())).collect()
        };
        let onsets = (first.cells[cell].rhythm ^ last.cells[cell].rhythm).count_ones();
        onsets.max((notes(first) != notes(last)).into()) as f32
    };
    palette.grid.cells().map(edits).collect()
}
