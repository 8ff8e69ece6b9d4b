//! The self-organising map, each fast part beside a plain one.

mod lattice;
mod principal_components;
mod search;
mod training;

use fastrand::Rng;
use ndarray::{Array2, ArrayView1};
use tonotope::som::{Lattice, Progress, Som, Training};

/// Every kind of lattice, in sizes that do and do not fill whole tiles.
fn lattices() -> Vec<Lattice> {
    let sizes = [[1, 1, 1], [2, 2, 1], [7, 1, 1], [1, 6, 1], [5, 3, 1], [9, 8, 1], [3, 4, 5], [2, 2, 2]];
    let shapes = sizes.into_iter().flat_map(|[width, height, depth]| {
        [Lattice::rectangular, Lattice::hexagonal].map(|shape| shape(width, height).with_depth(depth))
    });
    shapes.flat_map(|flat| [flat, flat.toroidal()]).filter_map(|lattice| lattice.check().ok()).collect()
}

fn noise(count: usize, columns: usize, seed: u64) -> Array2<f32> {
    let mut rng = Rng::with_seed(seed);
    Array2::from_shape_simple_fn((count, columns), || rng.f32() - 0.5)
}

/// Rows near a rippled sheet, sorted along it as a recording's frames are in time.
fn sheet(count: usize, columns: usize) -> Array2<f32> {
    let mut rows = noise(count, columns, 1) * 0.1;
    let mut rng = Rng::with_seed(2);
    for (index, mut row) in rows.rows_mut().into_iter().enumerate() {
        let (along, across) = (3.0 * index as f32 / count as f32, 2.0 * rng.f32());
        for (column, value) in row.iter_mut().enumerate() {
            *value += (along * (column as f32).cos() + across * (column as f32).sin() + column as f32).sin();
        }
    }
    rows
}

fn train(rows: &Array2<f32>, lattice: Lattice, training: &Training) -> Som {
    Som::train(rows.view(), lattice, training, &Progress::default()).unwrap()
}

fn distance(a: ArrayView1<f32>, b: ArrayView1<f32>) -> f32 {
    a.iter().zip(b).map(|(&a, &b)| f64::from(a - b).powi(2)).sum::<f64>().sqrt() as f32
}

/// Every node with its distance, nearest first.
fn plain_search(weights: &Array2<f32>, query: ArrayView1<f32>) -> Vec<(usize, f32)> {
    let mut nodes: Vec<_> =
        weights.rows().into_iter().map(|node| distance(node, query)).enumerate().collect();
    nodes.sort_by(|a, b| a.1.total_cmp(&b.1));
    nodes
}

fn largest_difference(a: &Array2<f32>, b: &Array2<f32>) -> f32 {
    assert!(a.iter().chain(b).all(|value| value.is_finite()));
    (a - b).fold(0.0, |largest, difference| difference.abs().max(largest))
}
