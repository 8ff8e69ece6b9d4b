//! A trained map: its weights, searches in it, and how well it fits.

use ndarray::{Array2, ArrayView2};

use super::index::{Index, Precision};
use super::{Lattice, Match};
use crate::stats::squared_distance;

/// A lattice with one row of weights a node. Immutable.
#[derive(Clone)]
pub struct Som {
    lattice: Lattice,
    weights: Array2<f32>,
    index: Index,
}

/// How well a map fits a table's rows. Lower is better.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Quality {
    /// The mean distance from a row to its best match.
    pub quantisation_error: f32,
    /// The share of rows whose two best nodes neither are neighbours nor meet at a corner.
    pub topographic_error: f32,
}

impl Som {
    /// Panics unless `weights` has one row a node.
    pub fn new(lattice: Lattice, weights: Array2<f32>) -> Self {
        assert_eq!(weights.nrows(), lattice.node_count(), "a map has one row of weights a node");
        let weights =
            if weights.is_standard_layout() { weights } else { weights.as_standard_layout().into_owned() };
        Self { lattice, index: Index::new(lattice, weights.view(), Precision::Exact), weights }
    }

    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// One row a node, each contiguous.
    pub fn weights(&self) -> &Array2<f32> {
        &self.weights
    }

    /// The node nearest to `query`; of equally near ones, the first. Safe on the audio thread.
    ///
    /// A query that is not finite, or not as long as a row, gets node 0 at an infinite distance.
    pub fn best_match(&self, query: &[f32]) -> Match {
        self.best_matches::<1>(query)[0]
    }

    /// The `K` nearest nodes, nearest first. Safe on the audio thread.
    ///
    /// Where the map has too few nodes, the rest are node 0 at an infinite distance.
    pub fn best_matches<const K: usize>(&self, query: &[f32]) -> [Match; K] {
        self.index.nearest(query)
    }

    /// The best match of each row, found on all threads.
    pub fn best_match_rows(&self, rows: ArrayView2<f32>) -> Vec<Match> {
        self.index.nearest_to_rows::<1>(rows).into_flattened()
    }

    /// Both measures of fit, from one search.
    pub fn quality(&self, rows: ArrayView2<f32>) -> Quality {
        let pairs = self.index.nearest_to_rows::<2>(rows);
        let apart = |[first, second]: &[Match; 2]| f32::from(!self.lattice.touch(first.node, second.node));
        Quality {
            quantisation_error: mean(pairs.iter().map(|[best, _]| best.distance)),
            topographic_error: mean(pairs.iter().map(apart)),
        }
    }

    /// Each node's mean distance to its neighbours' weights: high along the borders of clusters.
    pub fn u_matrix(&self) -> Vec<f32> {
        let distance = |a, b| squared_distance(self.weights.row(a), self.weights.row(b)).sqrt();
        let height = |node| mean(self.lattice.neighbours(node).map(|other| distance(node, other)));
        (0..self.lattice.node_count()).map(height).collect()
    }
}

impl PartialEq for Som {
    fn eq(&self, other: &Self) -> bool {
        self.lattice == other.lattice && self.weights == other.weights
    }
}

impl std::fmt::Debug for Som {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Som").field("lattice", &self.lattice).field("weights", &self.weights).finish()
    }
}

/// 0 for no values.
fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0usize), |(sum, count), value| (sum + f64::from(value), count + 1));
    (sum / count.max(1) as f64) as f32
}
