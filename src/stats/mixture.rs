//! Gaussian mixtures with full covariances, fitted by expectation-maximisation.

use std::f64::consts::TAU;

use fastrand::Rng;
use nalgebra::DMatrix;
use ndarray::{Array1, Array2, ArrayView2, Axis};
use rayon::prelude::*;

/// Added to every variance, so that duplicate rows cannot collapse a component. As in scikit-learn.
const LEAST_VARIANCE: f64 = 1e-6;
/// A fit ends when an iteration adds less than this to a row's mean log-likelihood.
const TOLERANCE: f64 = 1e-3;
const MOST_ITERATIONS: usize = 100;
/// Restarts compete on this many rows a component; only the winner is fitted to them all.
const TRIAL_ROWS_PER_COMPONENT: usize = 100;
/// Rows that belong to a component less than this are left out of its sums.
const NEGLIGIBLE_SHARE: f64 = 1e-8;
/// Rows worked on at a time, so that they stay in the processor's cache.
const CHUNK_ROWS: usize = 256;

#[derive(Debug, Clone, Copy)]
pub struct Fitting {
    pub components: usize,
    pub restarts: usize,
    /// Each covariance is pulled toward one shared sphere with the weight of this many rows, so that
    /// a component of a few rows cannot claim a shape. At 0 the fit is plain maximum likelihood.
    pub prior_rows: f64,
    pub seed: u64,
}

pub struct Mixture {
    /// Each row's likeliest component. A component may be left with no row.
    pub labels: Vec<usize>,
    /// The mean over the rows.
    pub log_likelihood: f64,
    components: Vec<Gaussian>,
}

struct Gaussian {
    /// Takes a row to where the covariance is the identity.
    whitener: Array2<f64>,
    whitened_mean: Array1<f64>,
    /// The log of the weighted density at the mean.
    log_peak: f64,
}

impl Mixture {
    /// Fits one or more finite rows. The result does not depend on the number of threads.
    pub fn fit(rows: ArrayView2<f32>, fitting: &Fitting) -> Self {
        let rows = rows.mapv(f64::from) - super::column_means(rows);
        let mut rng = Rng::with_seed(fitting.seed);
        let chosen = rng.choose_multiple(
            0..rows.nrows(),
            rows.nrows().min(TRIAL_ROWS_PER_COMPONENT * fitting.components),
        );
        let sample = rows.select(Axis(0), &chosen);
        let trial = |mut rng: Rng| {
            let shares = k_means(&sample, fitting.components, &mut rng);
            Self::converge(&sample, maximise(&sample, &shares, fitting.prior_rows), fitting.prior_rows)
        };
        let starts: Vec<Rng> = (0..fitting.restarts.max(1)).map(|_| rng.fork()).collect();
        let trials: Vec<Self> = starts.into_par_iter().map(trial).collect();
        let best = trials.into_iter().max_by(|a, b| a.log_likelihood.total_cmp(&b.log_likelihood));
        Self::converge(&rows, best.expect("one start at least").components, fitting.prior_rows)
    }

    fn converge(rows: &Array2<f64>, mut components: Vec<Gaussian>, prior_rows: f64) -> Self {
        let (mut shares, mut log_likelihood) = expect(rows, &components);
        for _ in 0..MOST_ITERATIONS {
            let before = log_likelihood;
            components = maximise(rows, &shares, prior_rows);
            (shares, log_likelihood) = expect(rows, &components);
            if (log_likelihood - before).abs() < TOLERANCE {
                break;
            }
        }
        Self { labels: largest_of_each_row(&shares), log_likelihood, components }
    }
}

/// Each row's share in each component, and the mean log-likelihood.
fn expect(rows: &Array2<f64>, components: &[Gaussian]) -> (Array2<f64>, f64) {
    let mut shares = Array2::zeros((rows.nrows(), components.len()));
    for (rows, mut shares) in
        rows.axis_chunks_iter(Axis(0), CHUNK_ROWS).zip(shares.axis_chunks_iter_mut(Axis(0), CHUNK_ROWS))
    {
        for (gaussian, log_densities) in components.iter().zip(shares.columns_mut()) {
            let (whitened, mean) =
                (rows.dot(&gaussian.whitener), gaussian.whitened_mean.as_slice().expect("a new row"));
            for (row, log_density) in
                whitened.as_slice().expect("a new table").chunks(mean.len()).zip(log_densities)
            {
                let square: f64 = row.iter().zip(mean).map(|(x, mean)| (x - mean) * (x - mean)).sum();
                *log_density = gaussian.log_peak - 0.5 * square;
            }
        }
    }
    let mut total = 0.0;
    for mut row in shares.rows_mut() {
        let most = row.fold(f64::MIN, |most, &x| most.max(x));
        row.mapv_inplace(|x| if x - most > NEGLIGIBLE_SHARE.ln() { (x - most).exp() } else { 0.0 });
        let sum = row.sum();
        row /= sum;
        total += most + sum.ln();
    }
    (shares, total / rows.nrows() as f64)
}

fn maximise(rows: &Array2<f64>, shares: &Array2<f64>, prior_rows: f64) -> Vec<Gaussian> {
    let (count, columns) = rows.dim();
    let sizes = shares.sum_axis(Axis(0)) + NEGLIGIBLE_SHARE;
    let means = shares.t().dot(rows) / sizes.view().insert_axis(Axis(1));
    let scatter = |component: usize| {
        let (mean, mut offsets) = (means.row(component).to_vec(), Vec::new());
        for (row, share) in
            rows.as_slice().expect("a new table").chunks(columns).zip(shares.column(component))
        {
            if *share > 0.0 {
                let weight = share.sqrt();
                offsets.extend(row.iter().zip(&mean).map(|(x, mean)| (x - mean) * weight));
            }
        }
        let offsets =
            Array2::from_shape_vec((offsets.len() / columns, columns), offsets).expect("whole rows");
        offsets.t().dot(&offsets)
    };
    let scatters: Vec<Array2<f64>> = (0..sizes.len()).map(scatter).collect();
    let sphere = scatters.iter().map(|scatter| scatter.diag().sum()).sum::<f64>() / (count * columns) as f64;
    let gaussian = |(component, scatter): (usize, Array2<f64>)| {
        let weight = sizes[component] + prior_rows;
        let mut covariance = scatter / weight;
        // Rounding grows with the values, and must not make the matrix indefinite.
        let least = LEAST_VARIANCE.max(1e-12 * covariance.diag().sum());
        covariance.diag_mut().mapv_inplace(|variance| variance + sphere * prior_rows / weight + least);
        let covariance = DMatrix::from_iterator(columns, columns, covariance);
        let root = covariance.cholesky().expect("finite rows and a positive diagonal").unpack();
        let mut inverse = DMatrix::identity(columns, columns);
        root.solve_lower_triangular_mut(&mut inverse);
        let whitener = Array2::from_shape_fn((columns, columns), |(from, to)| inverse[(to, from)]);
        let log_volume = root.diagonal().map(f64::ln).sum() + 0.5 * columns as f64 * TAU.ln();
        let log_peak = (sizes[component] / count as f64).ln() - log_volume;
        Gaussian { whitened_mean: means.row(component).dot(&whitener), whitener, log_peak }
    };
    scatters.into_iter().enumerate().map(gaussian).collect()
}

/// A start for the shares: each row wholly in its k-means cluster, seeded by greedy k-means++.
fn k_means(rows: &Array2<f64>, clusters: usize, rng: &mut Rng) -> Array2<f64> {
    let squares = |rows: &Array2<f64>| rows.map_axis(Axis(1), |row| row.dot(&row));
    let (count, lengths) = (rows.nrows(), squares(rows));
    let gaps_to =
        |seed: usize| (&lengths - rows.dot(&rows.row(seed)) * 2.0 + lengths[seed]).mapv(|gap| gap.max(0.0));
    let mut seeds = vec![rng.usize(..count)];
    let mut gaps = gaps_to(seeds[0]);
    while seeds.len() < clusters {
        let candidate = |_| {
            let mut rest = rng.f64() * gaps.sum();
            let seed = gaps
                .iter()
                .position(|gap| {
                    rest -= gap;
                    rest < 0.0
                })
                .unwrap_or(0);
            (seed, ndarray::Zip::from(&gaps).and(&gaps_to(seed)).map_collect(|old, new| old.min(*new)))
        };
        let best = (0..2 + clusters.ilog2()).map(candidate).min_by(|a, b| a.1.sum().total_cmp(&b.1.sum()));
        let (seed, nearer) = best.expect("two candidates at least");
        seeds.push(seed);
        gaps = nearer;
    }
    let mut centres = rows.select(Axis(0), &seeds);
    let mut shares = Array2::zeros((count, clusters));
    for _ in 0..MOST_ITERATIONS {
        let labels = largest_of_each_row(&(rows.dot(&centres.t()) - squares(&centres) / 2.0));
        if labels.iter().enumerate().all(|(row, &label)| shares[[row, label]] == 1.0) {
            break;
        }
        shares = Array2::from_shape_fn((count, clusters), |(row, cluster)| f64::from(labels[row] == cluster));
        centres = shares.t().dot(rows) / (shares.sum_axis(Axis(0)) + NEGLIGIBLE_SHARE).insert_axis(Axis(1));
    }
    shares
}

fn largest_of_each_row(table: &Array2<f64>) -> Vec<usize> {
    let largest = |row: ndarray::ArrayView1<f64>| {
        (1..row.len()).fold(0, |best, i| if row[i] > row[best] { i } else { best })
    };
    table.rows().into_iter().map(largest).collect()
}
