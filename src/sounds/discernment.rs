//! What a map of hits has learnt, beyond its templates, about telling its sounds apart at one response.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis, aview1, s};

use super::Response;
use super::plan::{nearest, rounded, squared_distances};
use crate::hearing::{BANDS, Comparison};
use crate::stats::Pca;

/// The ways in which the sounds vary from hit to hit that are allowed for,
const WAYS: usize = 10;
/// and how much they count beside an even spread of the same size.
const LEEWAY: f32 = 0.4;
/// The nearest examples that vouch for a node.
const WITNESSES: usize = 20;
/// The share that agree is raised by this, and then to the next power.
const BENEFIT_OF_DOUBT: f32 = 0.05;
const STERNNESS: f32 = 1.5;

pub struct Discernment {
    /// One row after another. A misfit along them is partly forgiven, as by a shrunk discriminant.
    pub leeway: Vec<f32>,
    /// What each node's vote weighs.
    pub trusts: Vec<f32>,
}

impl Discernment {
    /// Each template, of a node or of an example, comes with its sound. Examples come sound by sound.
    pub fn learn(
        response: Response,
        (nodes, labels): (ArrayView2<f32>, &[usize]),
        (examples, sounds): (ArrayView2<f32>, &[usize]),
    ) -> Self {
        let (nodes, examples) = (as_heard(nodes, response), as_heard(examples, response));
        let apart = squared_distances(nodes.view(), examples.view());
        Self { leeway: leeway(examples, sounds), trusts: trusts(&apart, labels, sounds) }
    }

    pub fn trust(&self, node: usize) -> f32 {
        self.trusts[node]
    }

    /// The misfit that the sounds' own variety does not explain.
    #[inline(always)]
    pub fn distance(&self, comparison: &Comparison, template: &[f32], response: Response) -> f32 {
        let errors = comparison.errors(template);
        let errors = aview1(&errors.as_flattened()[..response.features()]);
        let forgiven = self.leeway.chunks_exact(errors.len()).map(|way| aview1(way).dot(&errors).powi(2));
        (errors.dot(&errors) - forgiven.sum::<f32>()).max(0.0).sqrt()
    }

    pub fn is_valid(&self, nodes: usize) -> bool {
        self.leeway.len() <= WAYS * Response::Ms25.features()
            && self.leeway.iter().all(|weight| weight.abs() <= 1.0)
            && self.trusts.len() == nodes
            && self.trusts.iter().all(|trust| (0.0..=1.0).contains(trust))
    }
}

/// The features that the response hears, with their loudness divided out again.
fn as_heard(templates: ArrayView2<f32>, response: Response) -> Array2<f32> {
    let (mut heard, emphases) =
        (templates.slice(s![.., ..response.features()]).to_owned(), response.emphases());
    heard.indexed_iter_mut().for_each(|((_, column), feature)| *feature *= emphases[column / BANDS]);
    let lengths = heard.pow2().sum_axis(Axis(1)).sqrt() + 1e-12;
    heard / lengths.insert_axis(Axis(1))
}

fn leeway(mut examples: Array2<f32>, sounds: &[usize]) -> Vec<f32> {
    let mut first = 0;
    for own in sounds.chunk_by(|a, b| a == b) {
        let mut own_rows = examples.slice_mut(s![first..first + own.len(), ..]);
        own_rows -= &own_rows.mean_axis(Axis(0)).expect("a chunk is never empty");
        first += own.len();
    }
    let even = examples.pow2().mean().unwrap_or(0.0) / LEEWAY + 1e-12;
    let pca = Pca::fit(examples.view(), WAYS);
    let ways = pca.axes().outer_iter().zip(pca.variances());
    ways.flat_map(|(axis, variance)| &axis * (variance / (variance + even)).sqrt()).map(rounded).collect()
}

/// A node among other sounds' examples was taught by a stray, or sounds like them at this response.
/// Each sound's best node is trusted fully, however few its examples.
fn trusts(apart: &Array2<f32>, labels: &[usize], sounds: &[usize]) -> Vec<f32> {
    let support = |(apart, &label): (ArrayView1<f32>, &usize)| {
        let witnesses = nearest(apart, WITNESSES);
        let agreeing = witnesses.iter().filter(|&&(row, _)| sounds[row] == label).count();
        (agreeing as f32 / witnesses.len() as f32 + BENEFIT_OF_DOUBT).powf(STERNNESS)
    };
    let supports: Vec<f32> = apart.outer_iter().zip(labels).map(support).collect();
    let mut best = vec![0.0_f32; labels.iter().max().map_or(0, |last| last + 1)];
    labels.iter().zip(&supports).for_each(|(&label, &support)| best[label] = best[label].max(support));
    labels.iter().zip(supports).map(|(&label, support)| rounded(support / best[label])).collect()
}
