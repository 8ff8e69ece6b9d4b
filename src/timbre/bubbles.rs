//! Where a sound lies on one map: the centre of the bubble of activity that it raises.

use std::f32::consts::TAU;

use ndarray::{Array1, Array2, ArrayView2, Axis};

use crate::som::{Lattice, Som};

/// A node's activity falls to 1/e at this share of the sounds' variance, in squared distance. With
/// much narrower bubbles only the winning node counts, and alike sounds lie as far apart as unlike.
const WIDTH: f32 = 0.25;
/// Sounds at a time, which keeps their activities in the cache.
const CHUNK: usize = 64;

pub(super) struct Bubbles {
    lattice: Lattice,
    /// The length of each axis that is a ring.
    circuits: Option<[f32; 3]>,
    /// Each node's unrolled position.
    nodes: Array2<f32>,
    width: f32,
}

impl Bubbles {
    pub fn new(lattice: Lattice, variance: f32) -> Self {
        let sides = [lattice.width(), lattice.height(), lattice.depth()].map(|side| side as f32);
        let positions =
            Array2::from_shape_fn((lattice.node_count(), 3), |(node, axis)| lattice.position(node)[axis]);
        let circuits = lattice.is_toroidal().then_some(sides);
        let flat = Self { lattice, circuits, nodes: positions, width: (WIDTH * variance).max(1e-9) };
        Self { nodes: flat.unrolled(flat.nodes.view()), ..flat }
    }

    /// One position for each row, in node spacings.
    pub fn centres(&self, som: &Som, rows: ArrayView2<f32>) -> Array2<f32> {
        let weights = som.weights();
        let norms: Array1<f32> = weights.rows().into_iter().map(|node| node.dot(&node)).collect();
        let mut centres = Array2::zeros((rows.nrows(), 3));
        for (rows, mut centres) in
            rows.axis_chunks_iter(Axis(0), CHUNK).zip(centres.axis_chunks_iter_mut(Axis(0), CHUNK))
        {
            let mut activities = Array2::zeros((rows.nrows(), self.lattice.node_count()));
            ndarray::linalg::general_mat_mul(2.0, &rows, &weights.t(), 0.0, &mut activities);
            for mut activity in activities.rows_mut() {
                activity -= &norms;
                let most = activity.fold(f32::MIN, |most, &closeness| most.max(closeness));
                // The floor keeps far nodes from turning denormal, which is slow.
                activity.mapv_inplace(|closeness| ((closeness - most) / self.width).max(-30.0).exp());
                activity /= activity.sum();
            }
            let means = activities.dot(&self.nodes);
            for ((row, axis), centre) in centres.indexed_iter_mut() {
                let turns = || (means[[row, axis + 3]].atan2(means[[row, axis]]) / TAU).rem_euclid(1.0);
                *centre = self.circuits.map_or(means[[row, axis]], |circuits| turns() * circuits[axis]);
            }
        }
        centres
    }

    /// Positions that can be averaged: on a torus, each axis becomes a circle in two columns.
    pub fn unrolled(&self, positions: ArrayView2<f32>) -> Array2<f32> {
        let Some(circuits) = self.circuits else { return positions.to_owned() };
        Array2::from_shape_fn((positions.nrows(), 6), |(row, column)| {
            let radius = circuits[column % 3] / TAU;
            let angle = positions[[row, column % 3]] / radius;
            radius * if column < 3 { angle.cos() } else { angle.sin() }
        })
    }
}
