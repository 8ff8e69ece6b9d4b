use std::f32::consts::TAU;

use ndarray::{Array2, array};
use tonotope::stats::{Pca, Standardiser};

use crate::{largest_difference, noise};

/// Three waves of heights 3, 2 and 1. Waves are orthogonal, so they are the principal components.
fn waves(count: usize, columns: usize) -> Array2<f32> {
    let wave = |cycles: f32, index: usize, length: usize| (TAU * cycles * index as f32 / length as f32).cos();
    Array2::from_shape_fn((count, columns), |(row, column)| {
        let part = |height: f32| height * wave(height, row, count) * wave(height, column, columns);
        50.0 + part(3.0) + part(2.0) + part(1.0)
    })
}

#[test]
fn components_are_found_in_tall_wide_and_large_tables() {
    for (count, columns) in [(2000, 10), (10, 500), (400, 300)] {
        let rows = waves(count, columns);
        let pca = Pca::fit(rows.view(), 3);
        for (variance, height) in pca.variances().iter().zip([3.0, 2.0, 1.0]) {
            let expected = height * height * (count * columns) as f32 / 4.0 / (count - 1) as f32;
            assert!((variance / expected - 1.0).abs() < 1e-3, "{variance} for {expected}");
        }
        assert!(largest_difference(&pca.restore(pca.transform(rows.view()).view()), &rows) < 1e-3);
    }
}

#[test]
fn components_beyond_the_rank_are_zero() {
    let rows = noise(2, 5, 0);
    let pca = Pca::fit(rows.view(), 7);
    assert!(pca.variances()[0] > 0.0);
    assert_eq!(pca.variances()[1..], [0.0; 6]);
}

#[test]
fn standardising_scales_each_column_and_zeroes_a_constant_one() {
    let rows = array![[1.0, 0.1, 100.0], [3.0, 0.1, -100.0]];
    assert_eq!(
        Standardiser::fit(rows.view()).transform(rows.view()),
        array![[-1.0, 0.0, 1.0], [1.0, 0.0, -1.0]]
    );
}
