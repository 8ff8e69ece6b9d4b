//! A layer of weights that learns by Muon: descent with momentum, and steps of one size in every direction.

use fastrand::Rng;
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, Axis, s};

const DECAY: f32 = 0.02;
const MOMENTUM: f32 = 0.9;

pub struct Layer {
    /// The last row has the biases.
    pub weights: Array2<f32>,
    gradient: Array2<f32>,
    momentum: Array2<f32>,
}

impl Layer {
    pub fn new(below: usize, units: usize, random: &mut Rng) -> Self {
        let (zeros, spread) = (Array2::zeros((below + 1, units)), (12.0 / below as f32).sqrt());
        let weights = zeros.mapv(|_| spread * (random.f32() - 0.5));
        Self { weights, gradient: zeros.clone(), momentum: zeros }
    }

    /// Each row of `below` is one case.
    pub fn forward(&self, below: &Array2<f32>) -> Array2<f32> {
        below.dot(&self.weights.slice(s![..-1, ..])) + self.weights.row(below.ncols())
    }

    /// The errors of the layer below.
    pub fn backward(&self, errors: &Array2<f32>) -> Array2<f32> {
        errors.dot(&self.weights.slice(s![..-1, ..]).t())
    }

    pub fn add_gradient(&mut self, below: &Array2<f32>, errors: &Array2<f32>) {
        general_mat_mul(1.0, &below.t(), errors, 1.0, &mut self.gradient.slice_mut(s![..-1, ..]));
        self.gradient.row_mut(below.ncols()).scaled_add(1.0, &errors.sum_axis(Axis(0)));
    }

    /// Steps down the gradient that was added up.
    pub fn learn(&mut self, rate: f32) {
        let gradient = normalised(&self.gradient);
        self.gradient.fill(0.0);
        self.momentum = MOMENTUM * &self.momentum + &gradient;
        let mut step = normalised(&(MOMENTUM * &self.momentum + gradient));
        // Newton-Schulz iterations bring every singular value near 1.
        for _ in 0..5 {
            let square = step.t().dot(&step);
            step = 3.4445 * &step + step.dot(&(2.0315 * square.dot(&square) - 4.775 * square));
        }
        self.weights *= 1.0 - rate * DECAY;
        self.weights.scaled_add(-rate, &step);
    }
}

fn normalised(matrix: &Array2<f32>) -> Array2<f32> {
    let length = matrix.iter().map(|number| number * number).sum::<f32>().sqrt().max(1e-6);
    // A unit that has fallen silent must not leave denormals behind.
    matrix.mapv(|number| number / length + 1e-7)
}
