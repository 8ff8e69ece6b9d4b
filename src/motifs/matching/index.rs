//! The profile of every distinct bar on a map, for the audio thread to search.

use std::collections::HashSet;

use super::{Profile, Strike};
use crate::motifs::{MotifMap, Note};
use crate::music::{Role, STEP_BEATS};

/// The [`Profile::struck_cells`], end to end so that they are hashed at one go.
type Cells = Box<[u16]>;

struct Bar {
    node: usize,
    is_source: bool,
    cells: Cells,
}

/// By role, the sources' bars first.
#[derive(Default)]
pub struct BarIndex([Vec<Bar>; Role::ALL.len()]);

/// How like a bar that was played one of a node's bars is.
#[derive(Clone, Copy)]
pub(super) struct Likeness {
    pub node: usize,
    pub is_source: bool,
    pub value: f32,
}

impl BarIndex {
    pub fn of(map: &MotifMap) -> Self {
        Self(Role::ALL.map(|role| {
            let (mut bars, mut seen) = (Vec::new(), HashSet::new());
            let sources = map.sources().iter().map(|source| (source.node, true));
            for (node, is_source) in sources.chain((0..map.lattice().node_count()).map(|node| (node, false)))
            {
                for cells in bars_of(map, node, role) {
                    // Sources keep the bars that they share, so that such a bar takes the puck off none of them.
                    if seen.insert(cells.clone()) || is_source {
                        bars.push(Bar { node, is_source, cells });
                    }
                }
            }
            bars
        }))
    }

    pub(super) fn compare(&self, role: Role, played: &Profile) -> impl Iterator<Item = Likeness> {
        self.0[role as usize].iter().map(|&Bar { node, is_source, ref cells }| {
            let product = |&[cell, value]: &[u16; 2]| played.cells()[usize::from(cell)] * f32::from(value);
            let products = cells.as_chunks().0.iter().map(product);
            Likeness { node, is_source, value: products.sum::<f32>() / 255.0 }
        })
    }
}

fn bars_of(map: &MotifMap, node: usize, role: Role) -> Vec<Cells> {
    let bar_beats = map.metre().beats_per_bar();
    let mut bars = vec![Vec::new(); map.bars()];
    for &Note { beat, pitch, velocity, .. } in map.band(node)[role].played() {
        let bar = ((beat + STEP_BEATS / 2.0) / bar_beats).floor();
        bars[bar as usize % map.bars()].push(Strike { beat: beat - bar * bar_beats, pitch, velocity });
    }
    let cells = |strikes: &mut Vec<Strike>| {
        strikes.sort_by(|a, b| a.beat.total_cmp(&b.beat));
        let steps = map.metre().steps_per_bar();
        let cells: Vec<_> = Profile::of(role.kind(), steps, strikes).struck_cells(steps).collect();
        cells.as_flattened().into()
    };
    bars.iter_mut().filter(|strikes| !strikes.is_empty()).map(cells).collect()
}
