//! How far apart sounds lie on many maps, averaged.

use ndarray::{Array2, Axis, concatenate, s};
use rayon::prelude::*;

use super::bubbles::Bubbles;
use crate::som::{Cancelled, Lattice, Progress, Ruler, Som, Start, Training};
use crate::stats::{Pca, Tree, squared_distance};

/// Training takes this many principal components: all of the ear's, and all that 41 sounds span.
const MOST_COMPONENTS: usize = 40;
/// The first and last σ, as shares of the longest side. The map stays stiff, since it has far more
/// nodes than sounds and would otherwise space them all evenly.
const SIGMA_SIDES: [f32; 2] = [0.5, 0.1875];

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum SpaceError {
    #[error("a space needs two sounds or more: add some")]
    TooFew,
    #[error("{0} sounds are over the limit of {max}: make several spaces", max = Space::MAX_SOUNDS)]
    TooMany(usize),
    #[error("a space has from 2 to {max} nodes: choose another size", max = Averaging::MAX_NODES)]
    Size,
    #[error("a space is averaged over 1 to {max} runs", max = Averaging::MAX_RUNS)]
    Runs,
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// The maps to average over.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Averaging {
    pub lattice: Lattice,
    /// For the neighbourhood, and between the sounds.
    pub ruler: Ruler,
    /// Random starts.
    pub runs: usize,
    pub seed: u64,
}

impl Averaging {
    pub const DEFAULT_RUNS: usize = 200;
    pub const MAX_RUNS: usize = 2000;
    pub const MAX_NODES: usize = 4096;

    pub fn on(lattice: Lattice) -> Self {
        Self { lattice, ruler: Ruler::Euclidean, runs: Self::DEFAULT_RUNS, seed: 0 }
    }

    /// Refuses what [`Space::train`] would, before any sound is read.
    pub fn check(&self, trained: usize, placed: usize) -> Result<(), SpaceError> {
        let nodes = self.lattice.check().map_or(0, |lattice| lattice.node_count());
        match trained + placed {
            _ if trained < 2 => Err(SpaceError::TooFew),
            sounds if sounds > Space::MAX_SOUNDS => Err(SpaceError::TooMany(sounds)),
            _ if !(2..=Averaging::MAX_NODES).contains(&nodes) => Err(SpaceError::Size),
            _ if !(1..=Self::MAX_RUNS).contains(&self.runs) => Err(SpaceError::Runs),
            _ => Ok(()),
        }
    }

    fn training(&self, seed: u64) -> Training {
        let side = self.lattice.width().max(self.lattice.height()).max(self.lattice.depth()) as f32;
        let [first_sigma, last_sigma] = SIGMA_SIDES.map(|share| share * side);
        Training {
            start: Start::Random,
            first_sigma: Some(first_sigma),
            last_sigma,
            ruler: self.ruler,
            seed,
            ..Training::default()
        }
    }
}

/// The trained sounds come first in every field, and then those that were only placed.
#[derive(Debug, Clone, PartialEq)]
pub struct Space {
    /// Between the sounds' centres of activity, in node spacings, averaged over the runs.
    pub distances: Array2<f32>,
    /// The mean standard error of those distances over their mean; `None` after one run.
    pub relative_error: Option<f32>,
    /// Of the trained sounds alone.
    pub tree: Tree,
    /// The three dimensions on which the runs agree most, in node spacings from the middle.
    pub places: Array2<f32>,
}

impl Space {
    /// The distances grow with the square of this.
    pub const MAX_SOUNDS: usize = 4000;

    /// Trains on the first `trained` of the sounds that a front end described, and places all.
    pub fn train(
        sounds: &[Vec<f32>],
        trained: usize,
        averaging: &Averaging,
        progress: &Progress,
    ) -> Result<Self, SpaceError> {
        averaging.check(trained, sounds.len() - trained)?;
        let rows =
            Array2::from_shape_fn((sounds.len(), sounds[0].len()), |(row, column)| sounds[row][column]);
        let span = Pca::fit(rows.slice(s![..trained, ..]), (trained - 1).min(MOST_COMPONENTS));
        let rows = span.transform(rows.view());
        let bubbles = Bubbles::new(averaging.lattice, span.variances().iter().sum());

        let mut random = fastrand::Rng::with_seed(averaging.seed);
        let seeds: Vec<u64> = (0..averaging.runs).map(|_| random.u64(..)).collect();
        let runs = progress.stage(0.0, 0.9).over(&seeds, |&seed, progress| {
            let som = Som::train(
                rows.slice(s![..trained, ..]),
                averaging.lattice,
                &averaging.training(seed),
                progress,
            )?;
            Ok(bubbles.centres(&som, rows.view()))
        });
        let runs = runs.into_iter().collect::<Result<Vec<_>, Cancelled>>()?;
        let (distances, relative_error) = average(&runs, averaging, &progress.stage(0.9, 1.0));

        let unrolled: Vec<_> = runs.iter().map(|centres| bubbles.unrolled(centres.view())).collect();
        let unrolled: Vec<_> = unrolled.iter().map(|run| run.view()).collect();
        let unrolled = concatenate(Axis(1), &unrolled).expect("one row a sound") / (runs.len() as f32).sqrt();
        let places = Pca::fit(unrolled.slice(s![..trained, ..]), 3).transform(unrolled.view());
        progress.report(1.0)?;
        Ok(Self {
            tree: Tree::of(distances.slice(s![..trained, ..trained])),
            distances,
            relative_error,
            places,
        })
    }

    pub fn trained(&self) -> usize {
        self.tree.merges().len() + 1
    }

    /// The trained sounds, from the nearest to `sound` outward.
    pub fn nearest(&self, sound: usize) -> Vec<usize> {
        let mut others: Vec<usize> = (0..self.trained()).filter(|&other| other != sound).collect();
        others.sort_by(|&a, &b| self.distances[[sound, a]].total_cmp(&self.distances[[sound, b]]));
        others
    }
}

/// The straight distances between sounds as a front end described them.
pub fn feature_distances(sounds: &[Vec<f32>]) -> Array2<f32> {
    let apart = |a: &Vec<f32>, b: &Vec<f32>| squared_distance(a.into(), b.into()).sqrt();
    let distances = sounds.par_iter().flat_map_iter(|a| sounds.iter().map(|b| apart(a, b))).collect();
    Array2::from_shape_vec((sounds.len(), sounds.len()), distances).expect("a square")
}

/// The mean distances between the centres of each run, and their relative standard error.
fn average(runs: &[Array2<f32>], averaging: &Averaging, progress: &Progress) -> (Array2<f32>, Option<f32>) {
    let (count, lattice) = (runs[0].nrows(), averaging.lattice);
    let by_axis: Vec<Array2<f32>> =
        runs.iter().map(|centres| centres.t().as_standard_layout().into_owned()).collect();
    let along_paths = averaging.ruler == Ruler::PathLength;
    let rows = progress.over(&(0..count).collect::<Vec<_>>(), |&sound, _| {
        let (mut sums, mut squares) = (vec![0.0; sound], vec![0.0; sound]);
        for centres in &by_axis {
            let [xs, ys, zs] =
                [0, 1, 2].map(|axis| &centres.as_slice().expect("standard layout")[axis * count..][..=sound]);
            for other in 0..sound {
                let gap = |axis, along: &[f32]| lattice.gap(axis, along[sound], along[other]);
                let (x, y, z) = (gap(0, xs), gap(1, ys), gap(2, zs));
                let distance = if along_paths { x + y + z } else { (x * x + y * y + z * z).sqrt() };
                sums[other] += distance;
                squares[other] += distance * distance;
            }
        }
        let n = runs.len() as f32;
        let error = |(sum, square): (&f32, f32)| ((square - sum * sum / n).max(0.0) / n / (n - 1.0)).sqrt();
        let errors: f32 = sums.iter().zip(squares).map(error).sum();
        (sums.into_iter().map(|sum| sum / n).collect::<Vec<_>>(), errors)
    });
    let distances = Array2::from_shape_fn((count, count), |(a, b)| {
        rows[a.max(b)].0.get(a.min(b)).copied().unwrap_or(0.0)
    });
    let errors: f32 = rows.iter().map(|row| row.1).sum();
    let relative_error = 2.0 * errors / distances.sum().max(f32::MIN_POSITIVE);
    (distances, (runs.len() > 1).then_some(relative_error))
}
