//! A network of one hidden layer that says, for each of its outputs, how likely it is to be on.

use fastrand::Rng;
use ndarray::{Array2, ArrayView2, Axis, Zip, s};

const HIDDEN_UNITS: usize = 48;
const EPOCHS: usize = 4;
const BATCH_ROWS: usize = 64;
/// Adam's step, which falls from this to 0.
const FIRST_RATE: f32 = 0.01;
/// Inputs are scaled to a little under a deviation of 1.
const INPUT_DEVIATIONS: f32 = 1.3;
/// Far above what training reaches, and far below overflow.
const LARGEST_WEIGHT: f32 = 1e4;

/// The first row of each layer is its bias.
#[derive(Debug, Clone, PartialEq)]
pub struct Network {
    pub layers: [Array2<f32>; 2],
}

impl Network {
    /// The first column of `inputs` is kept for the bias, and `targets` are 0 or 1. Rows come in random order.
    pub fn fit(mut inputs: Array2<f32>, targets: ArrayView2<f32>, rng: &mut Rng) -> Self {
        inputs.column_mut(0).fill(0.0);
        let means = inputs.sum_axis(Axis(0)) / inputs.nrows() as f32;
        inputs -= &means;
        let squares: f32 = inputs.rows().into_iter().map(|row| row.dot(&row)).sum();
        let scale = INPUT_DEVIATIONS * (squares / inputs.len() as f32).sqrt() + 1e-6;
        inputs /= scale;
        inputs.column_mut(0).fill(1.0);

        let shapes = [(inputs.ncols(), HIDDEN_UNITS, 0.5), (HIDDEN_UNITS, targets.ncols(), 1.0)];
        let [mut first, mut second] = shapes.map(|(rows, columns, size)| {
            Adam::new(Array2::from_shape_simple_fn((rows, columns), || {
                size * normal(rng) / (rows as f32).sqrt()
            }))
        });
        let batches = || {
            inputs.axis_chunks_iter(Axis(0), BATCH_ROWS).zip(targets.axis_chunks_iter(Axis(0), BATCH_ROWS))
        };
        let steps = EPOCHS * batches().len();
        for (step, (inputs, targets)) in batches().cycle().take(steps).enumerate() {
            let mut hidden = inputs.dot(&first.weights).mapv_into(|sum| sum.max(0.0));
            hidden.column_mut(0).fill(1.0);
            let errors = (hidden.dot(&second.weights).mapv_into(logistic) - targets) / BATCH_ROWS as f32;
            let mut hidden_errors = errors.dot(&second.weights.t());
            hidden_errors
                .zip_mut_with(&hidden, |error, &level| *error = if level > 0.0 { *error } else { 0.0 });
            first.descend(inputs.t().dot(&hidden_errors), step, steps);
            second.descend(hidden.t().dot(&errors), step, steps);
        }

        // The first layer takes over the centring and scaling.
        let mut first = first.weights;
        first.slice_mut(s![1.., ..]).mapv_inplace(|weight| weight / scale);
        let offsets = means.dot(&first);
        first.row_mut(0).scaled_add(-1.0, &offsets);
        // Three decimals lose nothing, and keep a preset small.
        let rounded = |weight: f32| (weight.clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT) * 1e3).round() / 1e3;
        Self { layers: [first, second.weights].map(|layer| layer.mapv_into(rounded)) }
    }

    /// Each from 0 to 1. Never allocates.
    #[inline(always)]
    pub fn respond<const OUTPUTS: usize>(&self, inputs: &[f32]) -> [f32; OUTPUTS] {
        let hidden = through::<HIDDEN_UNITS>(&self.layers[0], inputs).map(|sum| sum.max(0.0));
        through(&self.layers[1], &hidden[1..]).map(logistic)
    }

    /// The network with these layers, row after row, if they fit one with so many inputs and outputs.
    pub fn from_weights([first, second]: [Vec<f32>; 2], inputs: usize, outputs: usize) -> Option<Self> {
        let is_tame = first.iter().chain(&second).all(|weight| weight.abs() <= LARGEST_WEIGHT);
        let first = Array2::from_shape_vec((1 + inputs, HIDDEN_UNITS), first).ok()?;
        let second = Array2::from_shape_vec((HIDDEN_UNITS, outputs), second).ok()?;
        is_tame.then_some(Self { layers: [first, second] })
    }
}

#[inline(always)]
fn through<const SUMS: usize>(layer: &Array2<f32>, inputs: &[f32]) -> [f32; SUMS] {
    let mut sums = [0.0; SUMS];
    let rows = layer.as_slice().unwrap_or_default().as_chunks::<SUMS>().0;
    for (row, level) in rows.iter().zip([1.0].iter().chain(inputs)) {
        sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += level * weight);
    }
    sums
}

fn logistic(sum: f32) -> f32 {
    1.0 / (1.0 + (-sum.clamp(-20.0, 20.0)).exp())
}

/// Nearly normal, with a deviation of 1.
pub fn normal(rng: &mut Rng) -> f32 {
    2.0 * (rng.f32() + rng.f32() + rng.f32()) - 3.0
}

/// Weights with the running means of their gradient and of its square (Kingma and Ba, 2015).
struct Adam {
    weights: Array2<f32>,
    means: Array2<f32>,
    squares: Array2<f32>,
}

impl Adam {
    fn new(weights: Array2<f32>) -> Self {
        Self { means: Array2::zeros(weights.dim()), squares: Array2::zeros(weights.dim()), weights }
    }

    fn descend(&mut self, gradient: Array2<f32>, step: usize, steps: usize) {
        let rate = FIRST_RATE * (1.0 - step as f32 / steps as f32);
        let share = (1.0 / (step + 1) as f32).max(0.01);
        let all = Zip::from(&mut self.weights).and(&mut self.means).and(&mut self.squares).and(&gradient);
        all.for_each(|weight, mean, square, &slope| {
            // The offsets keep a unit that has gone quiet from decaying into denormals.
            *mean += 0.1 * (slope - *mean) + 1e-20;
            *square += share * (slope * slope - *square) + 1e-20;
            *weight -= rate * *mean / (square.sqrt() + 1e-8);
        });
    }
}
