//! From one source to another, a cell at a time.
//!
//! A straight line over the map may pass near a third source and so move away from its target. A
//! morph changes only what differs. Key, chords and form are the first source's until half way.

use std::cmp::Reverse;

use super::blend::Blend;
use super::density::with_densities;
use super::draft::Draft;
use super::pattern::{Palette, Pattern};
use super::render::Rendering;
use crate::motifs::{Motif, MotifMap};

/// `count` motifs that begin on source `from` and end on source `to`, with the changes spread evenly.
///
/// Both are indices into [`MotifMap::sources`].
pub fn morph(map: &MotifMap, from: usize, to: usize, count: usize) -> Vec<Motif> {
    let ends = [from, to].map(|source| map.motif(map.sources()[source].node));
    let palette = Palette::new(&ends.map(|end| map.clip_of("", end, end.written())));
    let stages = [0, 1].map(|leader| stages(&palette, leader));
    let motif = |index: usize| {
        if index == 0 || index + 1 == count {
            return ends[index.min(1)].clone();
        }
        let share = index as f32 / (count - 1) as f32;
        let blend = Blend::new([(0, 1.0 - share), (1, share)]);
        let own = &stages[blend.leader()];
        let miss = |(gone, _): &&(f32, Draft)| (gone - share.min(1.0 - share)).abs();
        let (_, draft) = own.iter().min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or(&own[0]);
        let rendering =
            Rendering { palette: &palette, blend: &blend, draft, luck: None, metric: map.options().metric };
        with_densities(&palette, &blend, rendering.notes(&[]))
    };
    (0..count).map(motif).collect()
}

/// The `leader` as it gives up more and more cells to the other source, each with the share of the way that
/// it has gone. The first source gives up its weak beats first, and the second its strong ones, so both
/// halves of the morph agree on the order. Bars that repeat change together.
fn stages(palette: &Palette, leader: usize) -> Vec<(f32, Draft<'_>)> {
    let (grid, mut draft) = (palette.grid, Draft::new(palette, leader));
    let edits = |cell: usize| {
        let notes = |source: &Pattern| -> Vec<_> {
            source.strikes_in(cell).iter().map(|strike| (strike.step, strike.pitches())).collect()
        };
        let [first, last] = [0, 1].map(|source| &palette.patterns[source]);
        (first.cells[cell].rhythm ^ last.cells[cell].rhythm)
            .count_ones()
            .max((notes(first) != notes(last)).into()) as f32
    };
    let edits: Vec<f32> = grid.cells().map(edits).collect();
    let all = edits.iter().sum::<f32>().max(1.0);
    let mut order: Vec<usize> = draft.leader().form.firsts().collect();
    order.sort_by_key(|&cell| {
        let (into_bar, bar) = (cell % grid.cells_per_bar, cell / grid.cells_per_bar % grid.bars);
        (
            Reverse((into_bar as u8 / 2).reverse_bits()),
            (bar as u8).reverse_bits(),
            Reverse(into_bar),
            grid.lane_of(cell),
        )
    });
    if leader == 1 {
        order.reverse();
    }
    let (mut stages, mut waiting) = (vec![(0.0, draft.clone())], Vec::new());
    for cell in order {
        // A cell that would stutter against its neighbour waits for that to change too.
        waiting.push((cell, draft.usual_pick(1 - leader, cell)));
        waiting.sort_by_key(|&(cell, _)| cell);
        draft.take_what_flows(&waiting);
        waiting.retain(|&(cell, pick)| draft.pick(cell) != pick);
        let gone: f32 = grid.cells().filter(|&cell| !draft.is_as_written(cell)).map(|cell| edits[cell]).sum();
        if gone / all > stages[stages.len() - 1].0 {
            stages.push((gone / all, draft.clone()));
        }
        if gone > all / 2.0 {
            break;
        }
    }
    stages
}
