//! Batch training: a start, then epochs of search and update under a shrinking neighbourhood.
//!
//! On a long table the search is rough, and early epochs take only a sample, since later ones overwrite
//! their detail. The last epoch takes every row.

use fastrand::Rng;
use ndarray::{Array2, ArrayView2, CowArray, Ix2};

use super::index::{Index, Precision};
use super::neighbourhood::Contenders;
use super::{Cancelled, Lattice, Progress, Ruler, Som};
use crate::stats::Pca;

/// A wide neighbourhood averages many nodes' rows, so an early epoch needs only this many rows for
/// each σ × σ patch of the lattice.
const ROWS_PER_PATCH: f32 = 11.0;
/// Smaller samples save no time worth having.
const LEAST_SAMPLE: usize = 1500;
/// The update blurs nodes within σ together, so in a rough epoch they contend only this many σ apart.
const STRIDE_SIGMAS: f32 = 0.8;
/// A rough epoch achieves less than an exact one. One more for every ten makes up for that.
const EPOCHS_PER_EXTRA: usize = 10;
/// The start may take this many multiplications, about 10 ms; a larger table is sampled.
const PCA_PRODUCTS: usize = 1 << 27;
/// More rows than this give no better start.
const MOST_PCA_ROWS: usize = 4096;
/// Up to this many rows, finding the space that they span costs less than training in a wider one.
const FEW_ROWS: usize = 128;

/// The weights before the first epoch.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Start {
    /// Evenly along the leading principal components, the first on the longest side.
    #[default]
    Pca,
    /// Each node somewhere between two rows, drawn from the seed.
    Random,
    /// One row a node.
    From(Array2<f32>),
}

/// How to train. The Gaussian neighbourhood shrinks geometrically; its σ is in node spacings.
#[derive(Debug, Clone, PartialEq)]
pub struct Training {
    pub start: Start,
    pub epochs: usize,
    /// A quarter of the longest side unless given.
    pub first_sigma: Option<f32>,
    pub last_sigma: f32,
    pub ruler: Ruler,
    pub seed: u64,
}

impl Default for Training {
    fn default() -> Self {
        Self {
            start: Start::Pca,
            epochs: 10,
            first_sigma: None,
            last_sigma: 1.0,
            ruler: Ruler::Euclidean,
            seed: 0,
        }
    }
}

impl Training {
    fn sigma(&self, epoch: usize, epochs: usize, lattice: Lattice) -> f32 {
        let longest_side = lattice.sides().into_iter().fold(1, usize::max) as f32;
        let first = self.first_sigma.unwrap_or((longest_side / 4.0).max(self.last_sigma));
        let to_go = (epochs - 1 - epoch) as f32 / (epochs - 1).max(1) as f32;
        self.last_sigma * (first / self.last_sigma).powf(to_go)
    }
}

impl Som {
    /// Trains on finite `rows`. The result does not depend on the number of threads.
    pub fn train(
        rows: ArrayView2<f32>,
        lattice: Lattice,
        training: &Training,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        if rows.is_empty() {
            return Ok(Self::new(lattice, Array2::zeros((lattice.node_count(), rows.ncols()))));
        }
        let few_and_wide = rows.nrows() <= FEW_ROWS.min(rows.ncols() / 2);
        if few_and_wide && !matches!(training.start, Start::From(_)) {
            // Every weight is a mix of the rows, so nothing is lost outside their span.
            let span = Pca::fit(rows, rows.nrows());
            let finish = |scores: Array2<f32>| Self::new(lattice, span.restore(scores.view()));
            run_epochs(span.transform(rows).view(), lattice, training, progress, finish)
        } else {
            run_epochs(rows, lattice, training, progress, |weights| Self::new(lattice, weights))
        }
    }
}

fn run_epochs(
    rows: ArrayView2<f32>,
    lattice: Lattice,
    training: &Training,
    progress: &Progress,
    finish: impl Fn(Array2<f32>) -> Som,
) -> Result<Som, Cancelled> {
    let rows = rows.as_standard_layout();
    let mut rng = Rng::with_seed(training.seed);
    let mut weights = match &training.start {
        Start::Pca => principal_plane(rows.view(), lattice, &mut rng),
        Start::Random => random_mixes(rows.view(), lattice, &mut rng),
        Start::From(weights) => weights.as_standard_layout().into_owned(),
    };
    let is_long = rows.nrows() > LEAST_SAMPLE;
    let epochs = training.epochs + if is_long { training.epochs / EPOCHS_PER_EXTRA } else { 0 };
    let precision = if is_long { Precision::Rough } else { Precision::Exact };
    for epoch in 0..epochs {
        // Late epochs take the longest.
        progress.report((epoch as f32 / epochs as f32).powi(3))?;
        let sigma = training.sigma(epoch, epochs, lattice);
        let (wanted, stride) = if epoch + 1 == epochs || !is_long {
            (rows.nrows(), 1.0)
        } else {
            let wanted = (ROWS_PER_PATCH * lattice.node_count() as f32 / sigma.powi(2)) as usize;
            (wanted, (STRIDE_SIGMAS * sigma).max(1.0))
        };
        let contenders = Contenders::every(stride, lattice);
        let index = || {
            let contending = gather(weights.view(), contenders.nodes().into_iter());
            Index::new(contenders.grid(), contending.view(), precision)
        };
        let mut draw = || sample(rows.view(), wanted, &mut rng);
        // For a short table, waking another thread takes longer than either job.
        let (index, sample) = if is_long { rayon::join(index, draw) } else { (index(), draw()) };
        let winners = index.nearest_to_rows::<1>(sample.view()).into_flattened();
        contenders.update(sample.view(), &winners, training.ruler, sigma, &mut weights);
        progress.show(|| finish(weights.clone()));
    }
    progress.report(1.0)?;
    Ok(finish(weights))
}

/// One row at random from each of `count` equal stretches, which covers rows in time order evenly.
fn sample<'a>(rows: ArrayView2<'a, f32>, count: usize, rng: &mut Rng) -> CowArray<'a, f32, Ix2> {
    let (total, count) = (rows.nrows(), count.max(LEAST_SAMPLE));
    if count >= total {
        return rows.into();
    }
    gather(rows, (0..count).map(|stretch| (stretch * total + rng.usize(..total)) / count)).into()
}

fn gather(rows: ArrayView2<f32>, chosen: impl ExactSizeIterator<Item = usize>) -> Array2<f32> {
    let (flat, columns) = (rows.to_slice().expect("contiguous rows"), rows.ncols());
    let shape = (chosen.len(), columns);
    let mut values = Vec::with_capacity(chosen.len() * columns);
    chosen.for_each(|row| values.extend_from_slice(&flat[row * columns..][..columns]));
    Array2::from_shape_vec(shape, values).expect("whole rows")
}

fn principal_plane(rows: ArrayView2<f32>, lattice: Lattice, rng: &mut Rng) -> Array2<f32> {
    let mut axes = [1, 0, 2];
    axes.sort_by_key(|&axis| std::cmp::Reverse(lattice.sides()[axis]));
    let wanted = MOST_PCA_ROWS.min(PCA_PRODUCTS / rows.ncols().pow(2));
    let pca = Pca::fit(sample(rows, wanted, rng).view(), axes.len());
    let scores = Array2::from_shape_fn((lattice.node_count(), axes.len()), |(node, component)| {
        (2.0 * lattice.place(node)[axes[component]] - 1.0) * pca.variances()[component].sqrt()
    });
    pca.restore(scores.view())
}

fn random_mixes(rows: ArrayView2<f32>, lattice: Lattice, rng: &mut Rng) -> Array2<f32> {
    let mut weights = Array2::zeros((lattice.node_count(), rows.ncols()));
    for mut node in weights.rows_mut() {
        let share = rng.f32();
        for share in [share, 1.0 - share] {
            node.scaled_add(share, &rows.row(rng.usize(..rows.nrows())));
        }
    }
    weights
}
