//! The growing hierarchical map of Dittenbach, Merkl and Rauber.

use ndarray::{Array1, Array2, ArrayView2, Axis, concatenate, s};
use rayon::prelude::*;

use super::{Cancelled, Lattice, Progress, Som, Start, Training};
use crate::stats::{centre, squared_distance};

/// A page shows no more units at once, and nobody opens more maps within maps.
const MOST_UNITS: usize = 100;
const MOST_LAYERS: usize = 4;
/// Fewer rows are quicker to read as a list than as a map.
const LEAST_ROWS_FOR_CHILD: usize = 8;
/// Each new line of units is ordered among its neighbours, then left free to fit its own rows.
const FIRST_SIGMA: f32 = 0.8;
const LAST_SIGMA: f32 = 0.25;
const EPOCHS: usize = 12;

/// How wide and how deep to grow. A unit's error is the summed distance to the rows it wins.
#[derive(Debug, Clone, Copy)]
pub struct Growth {
    /// τ₁: a map grows while its units' mean error is at least this share of its parent's.
    pub breadth: f32,
    /// τ₂: a unit with at least this share of the whole table's error gets a child map.
    pub depth: f32,
    pub seed: u64,
}

impl Default for Growth {
    /// About two dozen units on the top map, and child maps down to a few hundredths of the table.
    fn default() -> Self {
        Self { breadth: 0.04, depth: 0.01, seed: 0 }
    }
}

#[derive(Debug, PartialEq)]
pub struct GrowingMap {
    pub lattice: Lattice,
    /// One a node.
    pub units: Vec<Unit>,
}

#[derive(Debug, PartialEq)]
pub struct Unit {
    /// Indices into the whole table, the nearest first.
    pub rows: Vec<usize>,
    pub error: f32,
    pub child: Option<GrowingMap>,
}

impl GrowingMap {
    /// Grows on finite rows. The result does not depend on the number of threads.
    pub fn grow(rows: ArrayView2<f32>, growth: Growth, progress: &Progress) -> Result<Self, Cancelled> {
        let all: Vec<usize> = (0..rows.nrows()).collect();
        let mean = centre(rows, &all);
        let error = rows.outer_iter().map(|row| squared_distance(row, mean.view()).sqrt()).sum();
        let grower = Grower { rows, growth, root_error: error, progress: progress.stage(0.0, 0.0) };
        grower.map(&Unit { rows: all, error, child: None }, Start::Random, 1)
    }
}

struct Grower<'a> {
    rows: ArrayView2<'a, f32>,
    growth: Growth,
    root_error: f32,
    progress: Progress,
}

impl Grower<'_> {
    fn map(&self, parent: &Unit, start: Start, layer: usize) -> Result<GrowingMap, Cancelled> {
        let (som, mut units) = self.widen(parent, start)?;
        units.par_iter_mut().enumerate().try_for_each(|(node, unit)| {
            let varied = unit.error > 0.0 && unit.error >= self.growth.depth * self.root_error;
            let divisible = (LEAST_ROWS_FOR_CHILD..parent.rows.len()).contains(&unit.rows.len());
            if varied && divisible && layer < MOST_LAYERS {
                let child = self.map(unit, Start::From(corners(&som, node)), layer + 1)?;
                unit.child =
                    Some(child).filter(|child| child.units.iter().all(|u| u.rows.len() < unit.rows.len()));
            }
            Ok(())
        })?;
        Ok(GrowingMap { lattice: som.lattice(), units })
    }

    /// Trains a map of 2 × 2 on the parent's rows, and adds lines to it until it fits them.
    fn widen(&self, parent: &Unit, mut start: Start) -> Result<(Som, Vec<Unit>), Cancelled> {
        let rows = self.rows.select(Axis(0), &parent.rows);
        let mut lattice = Lattice::rectangular(2, 2);
        loop {
            let training = Training {
                start,
                epochs: EPOCHS,
                first_sigma: Some(FIRST_SIGMA),
                last_sigma: LAST_SIGMA,
                seed: self.growth.seed,
                ..Training::default()
            };
            let som = Som::train(rows.view(), lattice, &training, &self.progress)?;
            let units = units(&som, rows.view(), &parent.rows);
            let used = units.iter().filter(|unit| !unit.rows.is_empty()).count();
            // Rows that lie close together may all fall to one of the given units. Training then makes all
            // units alike, and nothing would part them again.
            if used == 1 && matches!(training.start, Start::From(_)) {
                start = Start::Pca;
                continue;
            }
            let mean_error = units.iter().map(|unit| unit.error).sum::<f32>() / used as f32;
            let worst = (0..units.len()).max_by(|&a, &b| units[a].error.total_cmp(&units[b].error));
            let (wider, weights) = with_new_line(&som, worst.expect("four units at least"));
            let fits = mean_error == 0.0 || mean_error < self.growth.breadth * parent.error;
            if fits || wider.node_count() > MOST_UNITS.min(rows.nrows() / 2) {
                return Ok((som, units));
            }
            lattice = wider;
            start = Start::From(weights);
        }
    }
}

fn units(som: &Som, rows: ArrayView2<f32>, indices: &[usize]) -> Vec<Unit> {
    let mut units: Vec<Unit> =
        (0..som.lattice().node_count()).map(|_| Unit { rows: vec![], error: 0.0, child: None }).collect();
    let mut matches: Vec<_> = som.best_match_rows(rows).into_iter().zip(indices).collect();
    matches.sort_by(|a, b| a.0.distance.total_cmp(&b.0.distance));
    for (best, &row) in matches {
        units[best.node].rows.push(row);
        units[best.node].error += best.distance;
    }
    units
}

/// A row or a column of means, put between the `worst` unit and its most unlike neighbour.
fn with_new_line(som: &Som, worst: usize) -> (Lattice, Array2<f32>) {
    let (lattice, weights) = (som.lattice(), som.weights());
    let gap = |&node: &usize| squared_distance(weights.row(worst), weights.row(node));
    let unlike =
        lattice.neighbours(worst).max_by(|a, b| gap(a).total_cmp(&gap(b))).expect("a side of two at least");
    let ([x, y, _], [other_x, other_y, _]) = (lattice.cell(worst), lattice.cell(unlike));
    let (axis, at) = if y == other_y { (Axis(1), x.max(other_x)) } else { (Axis(0), y.max(other_y)) };
    let grid =
        weights.to_shape((lattice.height(), lattice.width(), weights.ncols())).expect("one row a node");
    let line = ((&grid.index_axis(axis, at - 1) + &grid.index_axis(axis, at)) / 2.0).insert_axis(axis);
    let (before, after) = grid.view().split_at(axis, at);
    let grid = concatenate![axis, before, line, after];
    let (height, width, columns) = grid.dim();
    (
        Lattice::rectangular(width, height),
        grid.to_shape((width * height, columns)).expect("same size").into_owned(),
    )
}

/// A child's four first units lean toward the parent's neighbours, so that child maps line up.
fn corners(som: &Som, node: usize) -> Array2<f32> {
    let (lattice, weights) = (som.lattice(), som.weights());
    let [x, y, _] = lattice.cell(node);
    let mut corners = Array2::zeros((4, weights.ncols()));
    for corner in 0..4 {
        let toward = |at: usize, side: usize, up: usize| (at + 2 * up).saturating_sub(1).min(side - 1);
        let (near_x, near_y) =
            (toward(x, lattice.width(), corner % 2), toward(y, lattice.height(), corner / 2));
        let around = [[x, y], [x, y], [x, y], [near_x, y], [x, near_y], [near_x, near_y]];
        let mean: Array1<f32> = centre(weights.view(), &around.map(|[x, y]| lattice.node([x, y, 0])));
        corners.slice_mut(s![corner, ..]).assign(&mean);
    }
    corners
}
