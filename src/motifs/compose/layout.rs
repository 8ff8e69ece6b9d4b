//! Where the sources lie: like ones near each other, and unlike ones with room between them.

use std::collections::BTreeSet;

use ndarray::Array2;

use super::form::Grid;
use super::pattern::{Pattern, Strike};
use super::score::{Part, Score};
use crate::motifs::clips::Outline;
use crate::motifs::{Metric, Options, Section};
use crate::music::{Pitches, Role, nearest_step};
use crate::som::{Cancelled, Lattice, Progress, Som, Training};

/// Even equal clips keep this share of the mean distance between them.
const LEAST_ROOM: f32 = 0.25;
/// Beside an onset that differs, for one on another degree of its key.
const DEGREE_EDITS: f32 = 0.3;
/// A note against a rest, under the Euclidean metric.
const REST_SEMITONES: f32 = 5.0;
const MOST_SWEEPS: usize = 60;
/// Spreading gets stuck, so it restarts from a few random moves: this many times, over the cube of the number of sources.
const RESTART_BUDGET: usize = 100_000;

/// The node of each section, no two alike. One with a place gets the free node nearest to it.
pub(super) fn arrange(
    score: &Score,
    sections: &[Section],
    lattice: Lattice,
    options: &Options,
    progress: &Progress,
) -> Result<Vec<usize>, Cancelled> {
    let distances = distances(score, sections, options);
    // Motifs have no mean, so the map learns each source's distances to all the others.
    let training = Training { seed: options.seed, ..Training::default() };
    let som = Som::train(distances.view(), lattice, &training, progress)?;
    let matches = som.best_match_rows(distances.view());

    let mut placement = Placement::new(lattice, &distances);
    let (pinned, free): (Vec<usize>, Vec<usize>) =
        (0..sections.len()).partition(|&source| sections[source].place.is_some());
    for &source in pinned.iter().chain(&free) {
        let wanted = sections[source].place.map_or(matches[source].node, |place| lattice.node_at(place));
        let energy_at = |node| placement.energy(source, node);
        placement.nodes[source] = match sections[source].place {
            None if !pinned.is_empty() => placement.best_vacancy(energy_at),
            _ => placement.best_vacancy(|node| lattice.distance(node, wanted)),
        };
    }
    placement.settle(&free, progress)?;
    let mut random = fastrand::Rng::with_seed(options.seed);
    for _ in 0..if free.len() > 2 { RESTART_BUDGET / sections.len().max(10).pow(3) } else { 0 } {
        let (before, energy) = (placement.nodes.clone(), placement.total_energy());
        let [a, b, c] = [(); 3].map(|()| free[random.usize(..free.len())]);
        placement.nodes.swap(a, b);
        placement.nodes[c] = placement.best_vacancy(|_| random.f32()).or(placement.nodes[c]);
        placement.settle(&free, progress)?;
        if placement.total_energy() >= energy {
            placement.nodes = before;
        }
    }
    Ok(placement.nodes.into_iter().flatten().collect())
}

/// Sources pushing each other apart, each pair by (edits ÷ distance)⁴.
struct Placement {
    lattice: Lattice,
    positions: Vec<[f32; 3]>,
    repulsion: Array2<f32>,
    nodes: Vec<Option<usize>>,
}

impl Placement {
    fn new(lattice: Lattice, distances: &Array2<f32>) -> Self {
        let positions = (0..lattice.node_count()).map(|node| lattice.position(node)).collect();
        let repulsion = distances.mapv(|distance| (distance + LEAST_ROOM).powi(4));
        Self { lattice, positions, repulsion, nodes: vec![None; distances.nrows()] }
    }

    /// The repulsion on `source` if it lay on `node`, from every source but the one that is there now.
    fn energy(&self, source: usize, node: usize) -> f32 {
        let [x, y, _] = self.positions[node];
        let others = self.nodes.iter().zip(self.repulsion.row(source)).enumerate();
        let from_other = |(other, (&at, repulsion)): (usize, (&Option<usize>, &f32))| {
            let [other_x, other_y, _] = self.positions[at.filter(|&at| at != node && other != source)?];
            Some(repulsion / ((x - other_x).powi(2) + (y - other_y).powi(2)).powi(2))
        };
        others.filter_map(from_other).sum()
    }

    fn total_energy(&self) -> f32 {
        self.nodes.iter().flatten().enumerate().map(|(source, &node)| self.energy(source, node)).sum()
    }

    fn settle(&mut self, free: &[usize], progress: &Progress) -> Result<(), Cancelled> {
        for _ in 0..MOST_SWEEPS {
            progress.report(1.0)?;
            if !self.spread(free) {
                break;
            }
        }
        Ok(())
    }

    fn best_vacancy(&self, mut cost: impl FnMut(usize) -> f32) -> Option<usize> {
        let vacant = (0..self.positions.len()).filter(|&node| !self.nodes.contains(&Some(node)));
        vacant.map(|node| (node, cost(node))).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(node, _)| node)
    }

    /// Lets each free source step aside or trade places, and returns whether any did.
    fn spread(&mut self, free: &[usize]) -> bool {
        const WORTHWHILE: f32 = 0.9999;
        let before = self.nodes.clone();
        for &source in free {
            let Some(mut here) = self.nodes[source] else { continue };
            for node in self.lattice.neighbours(here) {
                if !self.nodes.contains(&Some(node))
                    && self.energy(source, node) < WORTHWHILE * self.energy(source, here)
                {
                    here = node;
                    self.nodes[source] = Some(node);
                }
            }
            for &other in free.iter().filter(|&&other| other > source) {
                let Some(there) = self.nodes[other] else { continue };
                self.nodes[other] = None;
                let (stay, go) = (self.energy(source, here), self.energy(source, there));
                self.nodes[source] = None;
                self.nodes[other] = Some(there);
                let swap = go + self.energy(other, here) < WORTHWHILE * (stay + self.energy(other, there));
                if swap {
                    self.nodes[other] = Some(here);
                    here = there;
                }
                self.nodes[source] = Some(here);
            }
        }
        self.nodes != before
    }
}

/// How unlike each pair is, scaled to a mean of 1.
fn distances(score: &Score, sections: &[Section], options: &Options) -> Array2<f32> {
    let count = sections.len();
    let table = |distance: &dyn Fn(usize, usize) -> f32| {
        let table = Array2::from_shape_fn((count, count), |(a, b)| distance(a, b));
        let mean = table.sum() / (count * (count - 1)).max(1) as f32;
        table / mean.max(f32::MIN_POSITIVE)
    };
    let of_part = |part: &Part| {
        let both =
            |a, b| Some(unlikeness(options.metric, part.palette.grid, part.pattern(a)?, part.pattern(b)?));
        let mut table = table(&|a, b| both(a, b).unwrap_or(0.0));
        let greatest = table.fold(1.0, |greatest: f32, &distance| greatest.max(distance));
        // A part that comes in is as great a change as it can make.
        let enters =
            |&((a, b), _): &((usize, usize), &mut f32)| part.index(a).is_some() != part.index(b).is_some();
        table.indexed_iter_mut().filter(enters).for_each(|(_, distance)| *distance = greatest);
        table
    };
    let parts: Vec<Array2<f32>> = score.parts.iter().map(of_part).collect();
    let own = table(&|a, b| parts.iter().map(|part| part[[a, b]]).sum());
    if !options.context {
        return own;
    }
    // Clips that were not cut from a song follow one another in the order given.
    let beside = |index: usize, side: usize| -> Outline {
        let neighbour = &sections[(index + [count - 1, 1][side]) % count];
        sections[index].context.as_ref().map_or_else(|| neighbour.outline(), |context| context[side].clone())
    };
    let context = |side| {
        let outlines: Vec<BTreeSet<_>> =
            (0..count).map(|index| beside(index, side).into_iter().collect()).collect();
        table(&|a, b| outlines[a].symmetric_difference(&outlines[b]).count() as f32)
    };
    (own + context(0) + context(1)) / 3.0
}

fn unlikeness(metric: Metric, grid: Grid, a: &Pattern, b: &Pattern) -> f32 {
    let onsets =
        || a.cells.iter().zip(&b.cells).map(|(a, b)| (a.rhythm ^ b.rhythm).count_ones()).sum::<u32>() as f32;
    match metric {
        Metric::Hamming if a.role() == Role::Drums => onsets(),
        Metric::Hamming => {
            let degrees = |source: &Pattern, pitches: Pitches| -> Pitches {
                pitches
                    .iter()
                    .map(|pitch| (pitch + 12 - source.motif.chart().key.major_tonic()) % 12)
                    .collect()
            };
            let differs = |own: &&Strike| {
                let other = b.strike_on(grid.cell_at(0, own.step), own.step);
                other.is_some_and(|other| degrees(a, own.pitches()) != degrees(b, other.pitches()))
            };
            onsets() + DEGREE_EDITS * a.strikes.iter().filter(differs).count() as f32
        }
        Metric::Euclidean if a.role() == Role::Drums => onsets().sqrt(),
        Metric::Euclidean => {
            let sounding = |source: &Pattern, step: usize| {
                let last = source.strikes_back_from(step).next().filter(|last| last.step <= step)?;
                last.pitches().lowest().filter(|_| step - last.step < nearest_step(last.length()).max(1))
            };
            let gap = |step| match (sounding(a, step), sounding(b, step)) {
                (Some(a), Some(b)) => f32::from(a.abs_diff(b)),
                (None, None) => 0.0,
                _ => REST_SEMITONES,
            };
            (0..grid.steps()).map(|step| gap(step).powi(2)).sum::<f32>().sqrt()
        }
        Metric::Histogram => {
            let count = |source: &Pattern, pitch| {
                source.motif.notes().iter().filter(|note| note.pitch == pitch).count()
            };
            let pitches = a.pitches.with(b.pitches).iter();
            pitches.map(|pitch| count(a, pitch).abs_diff(count(b, pitch)).pow(2) as f32).sum::<f32>().sqrt()
        }
    }
}
