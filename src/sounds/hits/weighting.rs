//! How the votes of a map of hits are weighted at one response, beyond the fit of its templates.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, s};

use crate::hearing::{BANDS, Comparison, Response, Template};
use crate::sounds::layout::{nearest, rounded, squared_distances};
use crate::sounds::nodes::{Nodes, closeness};
use crate::stats::Pca;

/// The principal axes of the sounds' variation from hit to hit that are allowed for,
const VARIATION_AXES: usize = 10;
/// and how much they count beside an even spread of the same size.
const VARIATION_WEIGHT: f32 = 0.4;
/// A node is weighted by the share of this many nearest examples that are of its own sound.
const NEIGHBOURS: usize = 20;
/// Added to that share, so that a node with no such neighbour keeps a small vote.
const AGREEMENT_OFFSET: f32 = 0.05;
/// The sum is raised to this power, so that a node among mixed examples loses more than its share.
const AGREEMENT_EXPONENT: f32 = 1.5;

#[derive(Clone)]
pub struct Weighting {
    /// One after another. A misfit along them counts for less, as in a shrunk discriminant.
    pub variation_axes: Vec<f32>,
    /// What each node's vote weighs.
    pub node_weights: Vec<f32>,
}

impl Weighting {
    /// `examples` holds a template for each of `sounds`, and they come sound by sound.
    pub fn learn(response: Response, nodes: &Nodes, examples: ArrayView2<f32>, sounds: &[usize]) -> Self {
        let examples = as_heard(examples, response);
        let distances =
            squared_distances(as_heard(nodes.som.weights().view(), response).view(), examples.view());
        Self {
            variation_axes: variation_axes(examples, sounds),
            node_weights: node_weights(&distances, &nodes.labels, sounds),
        }
    }

    /// Of a node's vote, by the misfit that the sounds' own variety does not explain.
    pub fn weight(&self, node: usize, template: &Template, comparison: &Comparison) -> f32 {
        (self.node_weights[node] + 1e-4) * closeness(comparison.misfit_beyond(template, &self.variation_axes))
    }

    pub fn is_valid(&self, nodes: usize) -> bool {
        self.variation_axes.len() <= VARIATION_AXES * Response::Ms25.features()
            && self.variation_axes.iter().all(|weight| weight.abs() <= 1.0)
            && self.node_weights.len() == nodes
            && self.node_weights.iter().all(|weight| (0.0..=1.0).contains(weight))
    }
}

/// The features that the response hears, with their loudness divided out again.
fn as_heard(templates: ArrayView2<f32>, response: Response) -> Array2<f32> {
    let emphases = response.emphases();
    let emphases = Array1::from_shape_fn(response.features(), |column| emphases[column / BANDS]);
    let mut heard = &templates.slice(s![.., ..response.features()]) * &emphases;
    for mut row in heard.rows_mut() {
        row /= row.dot(&row).sqrt() + 1e-12;
    }
    heard
}

fn variation_axes(mut examples: Array2<f32>, sounds: &[usize]) -> Vec<f32> {
    let mut first = 0;
    for own in sounds.chunk_by(|a, b| a == b) {
        let mut own_rows = examples.slice_mut(s![first..first + own.len(), ..]);
        own_rows -= &own_rows.mean_axis(Axis(0)).expect("a chunk is never empty");
        first += own.len();
    }
    let even = examples.pow2().mean().unwrap_or(0.0) / VARIATION_WEIGHT + 1e-12;
    let pca = Pca::fit(examples.view(), VARIATION_AXES);
    let axes = pca.axes().outer_iter().zip(pca.variances());
    axes.flat_map(|(axis, variance)| &axis * (variance / (variance + even)).sqrt()).map(rounded).collect()
}

/// A node among other sounds' examples was taught by a stray, or sounds like them at this response.
/// Each sound's best node has the full weight, however few its examples.
fn node_weights(distances: &Array2<f32>, labels: &[usize], sounds: &[usize]) -> Vec<f32> {
    let support = |(distances, &label): (ArrayView1<f32>, &usize)| {
        let neighbours = nearest(distances, NEIGHBOURS);
        let agreeing = neighbours.iter().filter(|&&(row, _)| sounds[row] == label).count();
        (agreeing as f32 / neighbours.len() as f32 + AGREEMENT_OFFSET).powf(AGREEMENT_EXPONENT)
    };
    let supports: Vec<f32> = distances.outer_iter().zip(labels).map(support).collect();
    let mut best = vec![0.0_f32; labels.iter().max().map_or(0, |last| last + 1)];
    labels.iter().zip(&supports).for_each(|(&label, &support)| best[label] = best[label].max(support));
    labels.iter().zip(supports).map(|(&label, support)| rounded(support / best[label])).collect()
}
