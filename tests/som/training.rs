use std::collections::HashSet;

use ndarray::{Array2, Axis};
use tonotope::som::{Cancelled, Lattice, Progress, Ruler, Som, Start, Training};

use crate::{largest_difference, lattices, noise, plain_search, sheet, train};

/// The textbook epoch: each node becomes the mean of the rows, weighted by their winners' nearness.
fn plain_epoch(rows: &Array2<f32>, som: &Som, ruler: Ruler, sigma: f32) -> Som {
    let lattice = som.lattice();
    let winners: Vec<usize> =
        rows.rows().into_iter().map(|row| plain_search(som.weights(), row)[0].0).collect();
    let influence = Array2::from_shape_fn((lattice.node_count(), rows.nrows()), |(node, row)| {
        let distance = match ruler {
            Ruler::Euclidean => lattice.distance(node, winners[row]),
            Ruler::PathLength => lattice.path_length(node, winners[row]) as f32,
        };
        (-0.5 * (distance / sigma).powi(2)).exp()
    });
    Som::new(lattice, influence.dot(rows) / influence.sum_axis(Axis(1)).insert_axis(Axis(1)))
}

#[test]
fn an_epoch_is_the_textbook_update_on_every_lattice() {
    let rows = noise(40, 19, 0);
    for lattice in lattices() {
        for ruler in [Ruler::Euclidean, Ruler::PathLength] {
            let start = Som::new(lattice, noise(lattice.node_count(), 19, 1));
            let from = Start::From(start.weights().clone());
            let once = Training { start: from, epochs: 1, last_sigma: 1.3, ruler, ..Training::default() };
            let expected = plain_epoch(&rows, &start, ruler, 1.3);
            let difference = largest_difference(train(&rows, lattice, &once).weights(), expected.weights());
            assert!(difference < 1e-5, "{difference} on {lattice:?} by {ruler:?}");
        }
    }
}

#[test]
fn rough_epochs_on_a_long_table_cost_no_quality() {
    let (rows, lattice) = (sheet(6000, 8), Lattice::rectangular(16, 16));
    let start = train(&rows, lattice, &Training { epochs: 0, ..Training::default() });
    let sigmas = (0..10).map(|epoch| 4f32.powf(1.0 - epoch as f32 / 9.0));
    let plain = sigmas
        .fold(start, |som, sigma| plain_epoch(&rows, &som, Ruler::Euclidean, sigma))
        .quality(rows.view());
    let fast = train(&rows, lattice, &Training::default()).quality(rows.view());
    assert!(fast.quantisation_error < 1.01 * plain.quantisation_error, "{fast:?} for {plain:?}");
    assert!(fast.topographic_error < plain.topographic_error + 0.01, "{fast:?} for {plain:?}");
}

#[test]
fn a_few_wide_rows_train_as_they_would_in_all_their_columns() {
    let (rows, lattice) = (sheet(9, 120), Lattice::rectangular(4, 3).with_depth(2));
    let random = |epochs| Training { start: Start::Random, epochs, ..Training::default() };
    let start = train(&rows, lattice, &random(0));
    let expected = plain_epoch(&rows, &start, Ruler::Euclidean, 1.0);
    assert!(largest_difference(train(&rows, lattice, &random(1)).weights(), expected.weights()) < 1e-5);
}

#[test]
fn the_seed_decides_the_map_and_the_threads_do_not() {
    let rows = sheet(5000, 20);
    let on = |threads, seed| {
        let training = Training { seed, ..Training::default() };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| train(&rows, Lattice::hexagonal(20, 20), &training))
    };
    assert_eq!(on(1, 7), on(3, 7));
    assert_ne!(on(1, 7), on(1, 8));
}

#[test]
fn weights_stay_among_the_rows_however_few_or_alike_they_are() {
    let mut constant_column = noise(30, 3, 0);
    constant_column.column_mut(1).fill(5.0);
    let tables = [noise(1, 4, 0), noise(2, 1, 0), Array2::from_elem((2000, 3), 2.0), constant_column];
    for rows in tables {
        for lattice in [Lattice::rectangular(2, 2), Lattice::hexagonal(200, 3), Lattice::rectangular(1, 1)] {
            for start in [Start::Pca, Start::Random] {
                let narrow = Training { start, last_sigma: 0.2, ..Training::default() };
                let som = train(&rows, lattice, &narrow);
                for (weights, column) in som.weights().columns().into_iter().zip(rows.columns()) {
                    let (least, most) = column.fold((f32::MAX, f32::MIN), |(a, b), &x| (a.min(x), b.max(x)));
                    assert!(weights.iter().all(|weight| (least - 1e-5..=most + 1e-5).contains(weight)));
                }
            }
        }
    }
}

#[test]
fn a_dozen_one_hot_rows_each_win_a_node_of_their_own() {
    let mut rng = fastrand::Rng::with_seed(0);
    let mut rows = Array2::zeros((12, 1024));
    for mut row in rows.rows_mut() {
        (0..32).for_each(|step| row[32 * step + rng.usize(..6)] = 1.0);
    }
    let som = train(&rows, Lattice::hexagonal(24, 24), &Training::default());
    let best = som.best_match_rows(rows.view());
    assert_eq!(best.iter().map(|best| best.node).collect::<HashSet<_>>().len(), 12);
    assert!(som.quality(rows.view()).quantisation_error < 0.01);
}

#[test]
fn a_watcher_sees_the_map_unfold_and_can_cancel() {
    let (rows, lattice, progress) = (sheet(100, 4), Lattice::rectangular(5, 5), Progress::with_pictures());
    let som = Som::train(rows.view(), lattice, &Training::default(), &progress).unwrap();
    assert_eq!((progress.done(), progress.take_picture()), (1.0, Some(som)));
    progress.cancel();
    assert_eq!(Som::train(rows.view(), lattice, &Training::default(), &progress), Err(Cancelled));
}
