use ndarray::Array2;
use tonotope::som::{GrowingMap, Growth, Progress};

use crate::statistics::table;

fn grow(rows: &Array2<f32>, breadth: f32, depth: f32) -> GrowingMap {
    GrowingMap::grow(rows.view(), Growth { breadth, depth, seed: 0 }, &Progress::default()).unwrap()
}

/// Checks on the way that every map shares out exactly its parent's rows.
fn layers(map: &GrowingMap, mut rows: Vec<usize>) -> usize {
    let mut shared: Vec<usize> = map.units.iter().flat_map(|unit| unit.rows.clone()).collect();
    shared.sort_unstable();
    rows.sort_unstable();
    assert_eq!(shared, rows);
    let below = map.units.iter().filter_map(|unit| Some(layers(unit.child.as_ref()?, unit.rows.clone())));
    1 + below.max().unwrap_or(0)
}

#[test]
fn a_lower_tau1_grows_a_wider_map() {
    let sizes = [1.0, 0.04, 0.01].map(|breadth| grow(&table(), breadth, 1.0).units.len());
    assert!(sizes[0] == 4 && sizes[0] < sizes[1] && sizes[1] < sizes[2], "{sizes:?}");
}

#[test]
fn a_lower_tau2_grows_more_layers_up_to_the_cap() {
    let depths = [1.0, 0.1, 0.0].map(|depth| layers(&grow(&table(), 0.5, depth), (0..600).collect()));
    assert_eq!(depths, [1, 2, 4]);
}

#[test]
fn no_unit_mixes_separate_clouds() {
    let map = grow(&table(), 0.02, 1.0);
    assert!(map.units.iter().all(|unit| unit.rows.iter().all(|row| row % 3 == unit.rows[0] % 3)));
}

#[test]
fn identical_rows_grow_nothing() {
    let map = grow(&Array2::from_elem((50, 3), 0.1), 0.0, 0.0);
    assert_eq!((map.units.len(), layers(&map, (0..50).collect())), (4, 1));
}

#[test]
fn a_tight_cluster_far_from_the_rest_gets_its_child_map() {
    let mut rng = fastrand::Rng::with_seed(0);
    let rows = ndarray::Array2::from_shape_fn((60, 3), |(row, column)| {
        f32::from(row % 3 == column) + 0.05 * rng.f32()
    });
    for seed in 0..8 {
        let growth = Growth { breadth: 0.5, depth: 0.0, seed };
        let map = GrowingMap::grow(rows.view(), growth, &Progress::default()).unwrap();
        assert!(map.units.iter().all(|unit| unit.rows.len() < 8 || unit.child.is_some()), "seed {seed}");
    }
}
