//! Training and search.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use fastrand::Rng;
use ndarray::{Array2, ArrayView2, s};
use rayon::{ThreadPool, ThreadPoolBuilder};
use tonotope::files::table;
use tonotope::som::{Lattice, Progress, Ruler, Som, Start, Training};

use super::{best_seconds, print};

const COLUMNS: usize = 32;
const REPEATS: usize = 7;
const QUERIES: usize = 10_000;

/// Runs on `input` if given: on 64×64 from 50,000 rows up, and otherwise on 32×32.
pub fn run(input: Option<&Path>) -> anyhow::Result<()> {
    let tables = match input {
        Some(path) => vec![table::read(path)?.rows],
        None => vec![clusters(20_000, COLUMNS), clusters(100_000, COLUMNS)],
    };
    for rows in tables {
        let side = if rows.nrows() < 50_000 { 32 } else { 64 };
        let lattice = Lattice::rectangular(side, side);
        training(rows.view(), lattice)?;
        search(rows.view(), lattice);
    }
    if input.is_none() {
        let rows = clusters(16, 300);
        for ruler in [Ruler::Euclidean, Ruler::PathLength] {
            let lattice = Lattice::rectangular(8, 8).with_depth(8);
            let from = |seed| Training { start: Start::Random, ruler, seed, ..Training::default() };
            let starts = || (0..100).for_each(|seed| drop(train(rows.view(), lattice, &from(seed))));
            print(&format!("Train 16 x 300 on 8x8x8, 100 starts, {ruler:?}"), best_seconds(3, starts), "s");
        }
    }
    Ok(())
}

fn train(rows: ArrayView2<f32>, lattice: Lattice, training: &Training) -> Som {
    Som::train(rows, lattice, training, &Progress::default()).expect("nobody cancels")
}

fn training(rows: ArrayView2<f32>, lattice: Lattice) -> anyhow::Result<()> {
    let work =
        format!("Train {} x {} on {}x{}", rows.nrows(), rows.ncols(), lattice.width(), lattice.height());
    let job = || train(rows, lattice, &Training::default());
    print(&work, 1e3 * best_seconds(REPEATS, job), "ms");
    let quality = job().quality(rows);
    print("  quantisation error", quality.quantisation_error.into(), "");
    print("  topographic error", quality.topographic_error.into(), "");

    let pool = |threads| ThreadPoolBuilder::new().num_threads(threads).build();
    let clock_ms = |pool: ThreadPool| {
        let time = |_| {
            let start = Instant::now();
            pool.install(job);
            1e3 * start.elapsed().as_secs_f64()
        };
        let mut times: Vec<f64> = (0..REPEATS).map(time).collect();
        times.sort_by(f64::total_cmp);
        times[REPEATS / 2]
    };
    print("  on two threads, by the clock", clock_ms(pool(2)?), "ms");
    let (one, other) = (pool(1)?, pool(1)?);
    let each_ms = std::thread::scope(|scope| {
        scope.spawn(|| clock_ms(other));
        clock_ms(one)
    });
    print("  a map, when two train at once on a thread each", each_ms / 2.0, "ms");
    Ok(())
}

/// Queries are every other row; the map is trained on the rest.
fn search(rows: ArrayView2<f32>, lattice: Lattice) {
    let som = train(rows.slice(s![..;2, ..]), lattice, &Training::default());
    let held_out = rows.slice(s![1..;2, ..]);
    let queries = held_out.slice(s![..QUERIES.min(held_out.nrows()), ..]).as_standard_layout().into_owned();
    let each = |count: usize, search: &dyn Fn(&[f32]) -> usize| {
        let queries = queries.as_slice().expect("contiguous").chunks(rows.ncols()).take(count);
        let seconds =
            best_seconds(REPEATS, || queries.clone().map(|query| search(black_box(query))).sum::<usize>());
        1e6 * seconds / queries.len() as f64
    };
    let single_us = each(QUERIES, &|query| som.best_match(query).node);
    let batch_us =
        1e6 * best_seconds(REPEATS, || som.best_match_rows(queries.view())) / queries.nrows() as f64;
    let plain_us = each(QUERIES / 20, &|query| plain_search(&som, query));
    print(&format!("Search {} x {}, singly", lattice.node_count(), rows.ncols()), single_us, "µs");
    print("  in a batch", batch_us, "µs");
    print("  a plain loop takes", plain_us / single_us, "times as long as one search");
}

fn plain_search(som: &Som, query: &[f32]) -> usize {
    let mut best = (0, f32::INFINITY);
    for (node, weights) in som.weights().as_slice().expect("contiguous").chunks(query.len()).enumerate() {
        let distance: f32 = weights.iter().zip(query).map(|(a, b)| (a - b) * (a - b)).sum();
        if distance < best.1 {
            best = (node, distance);
        }
    }
    best.0
}

/// Rows in no order from six noisy clusters, each spread along four directions of its own.
pub(super) fn clusters(count: usize, columns: usize) -> Array2<f32> {
    let mut rng = Rng::with_seed(1);
    let mut normal = move || (0..12).map(|_| rng.f32()).sum::<f32>() - 6.0;
    let shapes = [(); 6].map(|()| Array2::from_shape_simple_fn((5, columns), &mut normal));
    let mut rows = Array2::from_shape_simple_fn((count, columns), || 0.1 * normal());
    let mut rng = Rng::with_seed(2);
    for mut row in rows.rows_mut() {
        let mix = ndarray::arr1(&[1.0, 0.7 * normal(), 0.5 * normal(), 0.3 * normal(), 0.2 * normal()]);
        row += &mix.dot(&shapes[rng.usize(..shapes.len())]);
    }
    rows
}
