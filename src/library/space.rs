//! The space in which a collection's tracks lie near those that they sound like.

use ndarray::{Array1, Array2, ArrayView2, Axis, s};

use super::Track;
use super::means::means;
use crate::stats::{Pca, Standardiser, squared_distance};

/// The principal components kept: enough for this share of the variance, up to a limit.
const KEPT_VARIANCE: f32 = 0.95;
const MOST_COMPONENTS: usize = 24;
/// No one feature of an odd file counts for more than this many standard deviations.
const OUTLIER_DEVIATIONS: f32 = 4.0;
/// The directions of most drift that are turned down; the rest drift too little to matter.
const DRIFT_COMPONENTS: usize = 32;
/// Drift up to this many times the mean is let be, since two halves measure it only roughly.
const TOLERATED_DRIFT: f32 = 4.0;
/// Fewer tracks say too little about what drifts.
const LEAST_TRACKS_FOR_DRIFT: usize = 10;
/// Tracks within about half the usual distance of the centre stay near it, and near each other.
const CENTRE_SHARE: f32 = 0.25;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum FeatureSet {
    /// Timbre, how it moves, rhythm patterns and tempo
    Full,
    /// Only the thesis's means: centroid, roll-off, flux, MFCCs, RMS, bandwidth, zero crossings, power
    Thesis,
}

/// One row a track. Distances are relative to the collection that it was made from.
pub struct FeatureSpace(Array2<f32>);

impl FeatureSpace {
    /// Needs one track at least.
    pub fn new(tracks: &[Track], set: FeatureSet) -> Self {
        let analyses = || tracks.iter().map(|track| &track.analysis);
        if set == FeatureSet::Thesis {
            let rows = table(analyses().map(|analysis| analysis.thesis.iter().copied()));
            return Self(principal_scores(&Standardiser::fit(rows.view()).transform(rows.view())));
        }
        let mut rows = table(analyses().map(|analysis| analysis.features.row()));
        let (scale, weights) = (Standardiser::fit(rows.view()), column_weights(tracks));
        let weigh = |rows: Array2<f32>| rows.clamp(-OUTLIER_DEVIATIONS, OUTLIER_DEVIATIONS) * &weights;
        rows = weigh(scale.transform(rows.view()));
        let drifts: Vec<_> = analyses().filter_map(|analysis| analysis.drift.as_ref()).collect();
        if drifts.len() >= LEAST_TRACKS_FOR_DRIFT {
            let drifts = table(drifts.into_iter().map(|drift| drift.iter().copied()));
            let origin = scale.transform(Array2::zeros((1, drifts.ncols())).view());
            rows = without_drift(rows, &weigh(scale.transform(drifts.view()) - origin));
        }
        Self(onto_sphere(principal_scores(&rows)))
    }

    pub fn rows(&self) -> ArrayView2<'_, f32> {
        self.0.view()
    }

    /// Every other track with its distance, the nearest first.
    pub fn nearest(&self, track: usize) -> Vec<(usize, f32)> {
        let distance = |other| (other, squared_distance(self.0.row(track), self.0.row(other)).sqrt());
        let mut others: Vec<_> = (0..self.0.nrows()).filter(|&other| other != track).map(distance).collect();
        others.sort_by(|a, b| a.1.total_cmp(&b.1));
        others
    }
}

fn table(rows: impl ExactSizeIterator<Item = impl Iterator<Item = f32>>) -> Array2<f32> {
    let count = rows.len();
    let values: Vec<f32> = rows.flatten().collect();
    Array2::from_shape_vec((count, values.len() / count), values).expect("rows of one length")
}

/// A family's mean weight in the collection, shared out among its columns.
fn column_weights(tracks: &[Track]) -> Array1<f32> {
    let weights = means(tracks, |track| track.analysis.features.families().map(|(_, weight)| weight));
    let sizes = tracks[0].analysis.features.families().map(|(values, _)| values.len());
    sizes
        .into_iter()
        .zip(weights)
        .flat_map(|(size, weight)| vec![(weight / size as f32).sqrt(); size])
        .collect()
}

/// What differs between two halves of one track, such as its chords or a break, says little about
/// its style. Each such direction is turned down by how much it drifts.
fn without_drift(rows: Array2<f32>, drifts: &Array2<f32>) -> Array2<f32> {
    let tolerated = TOLERATED_DRIFT * drifts.pow2().mean().unwrap_or(0.0) + f32::EPSILON;
    let directions = Pca::fit(drifts.view(), DRIFT_COMPONENTS);
    let excess = |variance: &f32| 1.0 - (tolerated / (tolerated + variance)).sqrt();
    let excess =
        directions.transform(rows.view()) * Array1::from_iter(directions.variances().iter().map(excess));
    rows - directions.restore(excess.view())
}

fn principal_scores(rows: &Array2<f32>) -> Array2<f32> {
    let pca = Pca::fit(rows.view(), MOST_COMPONENTS);
    let mut wanted = KEPT_VARIANCE * rows.var_axis(Axis(0), 0.0).sum() * rows.nrows() as f32
        / (rows.nrows().max(2) - 1) as f32;
    let enough = pca.variances().iter().position(|variance| {
        wanted -= variance;
        wanted <= 0.0
    });
    pca.transform(rows.view()).slice(s![.., ..enough.map_or(MOST_COMPONENTS, |last| last + 1)]).to_owned()
}

/// In many dimensions the blandest tracks are everyone's neighbours. On a sphere only the way in
/// which a track differs counts, and not how much.
fn onto_sphere(rows: Array2<f32>) -> Array2<f32> {
    let squares = rows.pow2().sum_axis(Axis(1));
    let centre = CENTRE_SHARE * squares.mean().unwrap_or(0.0) + f32::EPSILON;
    rows / (squares + centre).sqrt().insert_axis(Axis(1))
}
