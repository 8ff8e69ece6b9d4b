//! Fisher's linear discriminant, with shrinkage.

use nalgebra::DMatrix;
use ndarray::{Array2, ArrayView2, Axis};

/// The spread within classes counts for this much beside the spread between them. It fills the axes
/// that the classes leave free with the ways in which each class varies most.
const INNER_WEIGHT: f64 = 0.5;
/// Rounds of subspace iteration. Axes that separate classes settle in two or three.
const ROUNDS: usize = 6;

/// `count` axes, one a row, that set the classes apart and along which a class spreads by at most
/// about 1. `classes` gives each row's class, counted from 0; every class weighs the same.
///
/// `shrinkage`, from 0 to 1, blends the spread within classes with an even one, so that a few
/// rows are enough for many columns. `least_spread`, above 0, is added to every column's, for classes
/// whose rows are all alike.
pub fn discriminant(
    rows: ArrayView2<f32>,
    classes: &[usize],
    count: usize,
    shrinkage: f64,
    least_spread: f64,
) -> Array2<f32> {
    let columns = rows.ncols();
    let mut sizes = vec![0.0_f32; classes.iter().max().map_or(1, |last| last + 1)];
    let mut means = Array2::<f32>::zeros((sizes.len(), columns));
    classes.iter().for_each(|&class| sizes[class] += 1.0);
    for (row, &class) in rows.rows().into_iter().zip(classes) {
        means.row_mut(class).scaled_add(1.0 / sizes[class], &row);
    }
    let mut residuals = &rows - &means.select(Axis(0), classes);
    for (mut row, &class) in residuals.rows_mut().into_iter().zip(classes) {
        row /= sizes[class].sqrt();
    }
    let present: Vec<usize> = (0..sizes.len()).filter(|&class| sizes[class] > 0.0).collect();
    let mut means = means.select(Axis(0), &present);
    means -= &super::column_means(means.view()).mapv(|mean| mean as f32);
    let scatter = |rows: &Array2<f32>| {
        let products = rows.t().dot(rows) / present.len().max(1) as f32;
        DMatrix::from_fn(columns, columns, |a, b| f64::from(products[(a, b)]))
    };
    let (within, between) = (scatter(&residuals), scatter(&means));
    let even = shrinkage * within.trace() / columns as f64 + least_spread * least_spread;
    let shrunk = &within * (1.0 - shrinkage) + DMatrix::identity(columns, columns) * even;
    let root = shrunk.cholesky().expect("the least spread makes the scatter positive").unpack();
    let wanted = between + within * INNER_WEIGHT;

    let mut rng = fastrand::Rng::with_seed(0);
    let mut basis = DMatrix::from_fn(columns, count.min(columns), |_, _| rng.f64() - 0.5);
    for _ in 0..ROUNDS {
        let stretched = &wanted * root.tr_solve_lower_triangular_unchecked(&basis);
        basis = root.solve_lower_triangular_unchecked(&stretched).qr().q();
    }
    let axes = root.tr_solve_lower_triangular_unchecked(&basis);
    Array2::from_shape_fn((axes.ncols(), columns), |(axis, column)| axes[(column, axis)] as f32)
}
