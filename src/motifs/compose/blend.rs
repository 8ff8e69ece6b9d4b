//! Each node's shares of the sources around it, and the random bias with which they compete for a cell.

use std::hash::Hasher;

use nalgebra::{DMatrix, DVector};
use siphasher::sip::SipHasher13;

use super::form::Grid;
use super::pattern::{Palette, Pattern};
use crate::som::Lattice;

/// Shares follow distance to this power: nearly straight from one source to the next, without the
/// flat tops of smoother splines, on which a small move would change nothing.
const SPLINE_POWER: f64 = 1.2;
/// A source with less has no say.
const LEAST_SHARE: f32 = 0.03;

/// Source indices with their shares, the largest first. The shares sum to 1.
pub(super) struct Blend(pub Vec<(usize, f32)>);

impl Blend {
    /// A blend for each node, which on a source's node is that source alone.
    pub fn over(lattice: Lattice, sources: &[usize]) -> Vec<Self> {
        let count = sources.len();
        let basis = |node: usize, index: usize| {
            sources
                .get(index)
                .map_or(1.0, |&source| f64::from(lattice.distance(node, source)).powf(SPLINE_POWER))
        };
        let system = DMatrix::from_fn(count + 1, count + 1, |row, column| match sources.get(row) {
            Some(&node) => basis(node, column),
            None => f64::from(column < count),
        });
        let inverse = system.try_inverse().expect("the spline is solvable for distinct nodes");
        let blend = |node| {
            let shares = &inverse * DVector::from_fn(count + 1, |index, _| basis(node, index));
            let shares = shares.iter().take(count).map(|&share| share as f32);
            let least = LEAST_SHARE.min(shares.clone().fold(0.0, f32::max) / 2.0);
            // Taking the least off every share lets a source fade out without a jump.
            Self::new(shares.map(|share| share - least).enumerate())
        };
        (0..lattice.node_count()).map(blend).collect()
    }

    pub fn new(shares: impl IntoIterator<Item = (usize, f32)>) -> Self {
        let mut shares: Vec<_> = shares.into_iter().filter(|&(_, share)| share > 0.0).collect();
        let total: f32 = shares.iter().map(|(_, share)| share).sum();
        shares.iter_mut().for_each(|(_, share)| *share /= total);
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        Self(shares)
    }

    pub fn patterns<'a>(&self, palette: &'a Palette) -> impl Iterator<Item = (&'a Pattern, f32)> + Clone {
        self.0.iter().map(|&(source, share)| (&palette.patterns[source], share))
    }

    pub fn mean(&self, palette: &Palette, measure: impl Fn(&Pattern) -> f32) -> f32 {
        self.patterns(palette).map(|(pattern, share)| share * measure(pattern)).sum()
    }

    /// The source with the largest share.
    pub fn leader(&self) -> usize {
        self.0[0].0
    }
}

/// What a source's share is multiplied by in each cell. It is the same on every node, so a cell changes
/// hands once on the way from one source to the next.
pub(super) struct Bias(Vec<Vec<f32>>);

impl Bias {
    /// It is seeded by name, so that retraining leaves far parts of the map much as they were.
    pub fn new<'a>(grid: Grid, names: impl Iterator<Item = &'a str>, seed: u64) -> Self {
        let bias = names.map(|name| {
            // A named algorithm over stated bytes, so that every build trains the same map.
            let mut hasher = SipHasher13::new();
            hasher.write(&[name.as_bytes(), &[0xFF], &seed.to_le_bytes()].concat());
            let mut random = fastrand::Rng::with_seed(hasher.finish());
            (0..grid.lanes).flat_map(|_| bias_of_lane(grid, &mut random)).collect()
        });
        Self(bias.collect())
    }

    /// The sources of `blend`, each with its claim on `cell`. The claims sum to 1.
    pub fn claims(&self, blend: &Blend, cell: usize) -> impl Iterator<Item = (usize, f32)> + Clone {
        let claims = blend.0.iter().map(move |&(source, share)| (source, share * self.0[source][cell]));
        let total: f32 = claims.clone().map(|(_, claim)| claim).sum();
        claims.map(move |(source, claim)| (source, claim / total))
    }
}

/// Mostly the same through a beat and from bar to bar, so that figures travel whole.
fn bias_of_lane(grid: Grid, random: &mut fastrand::Rng) -> Vec<f32> {
    let mut gumbel = || -(-random.f32().clamp(0.02, 0.98).ln()).ln();
    let by_beat: Vec<f32> = (0..grid.cells_per_bar.div_ceil(2)).map(|_| gumbel()).collect();
    let mean = by_beat.iter().sum::<f32>() / by_beat.len() as f32;
    let in_bar: Vec<f32> =
        (0..grid.cells_per_bar).map(|cell| by_beat[cell / 2] - mean + 0.3 * gumbel()).collect();
    (0..grid.cells_per_lane()).map(|cell| (in_bar[cell % in_bar.len()] + 0.3 * gumbel()).exp()).collect()
}
