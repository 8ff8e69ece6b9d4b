//! Back-propagation through time, for [`TriadNet`]. Every matrix has a row for each root of each song.

use fastrand::Rng;
use ndarray::{Array2, ArrayView2, aview1, s};
use tonotope::tonal::{Traces, TriadNet};

use crate::frames::{Frame, NO_CHORD};
use crate::layer::Layer;

const INPUTS: usize = TriadNet::SIZES[0];
const FEATURES: usize = TriadNet::SIZES[1];
const MEMORY: usize = TriadNet::SIZES[2];
const SHARED: usize = TriadNet::SIZES[3];
const OUTPUTS: usize = TriadNet::SIZES[4];
const CONTEXT: usize = FEATURES + MEMORY + 12 * SHARED;

/// A lesson has so many frames of each of so many songs. The next goes on from there.
const LESSON_FRAMES: usize = 40;
const SONGS_AT_ONCE: usize = 16;
const ROWS: usize = 12 * SONGS_AT_ONCE;
const RATE: f32 = 0.015;
/// The inputs are about a tenth, and teach best when they are about 1. The first weights take this up.
const INPUT_GAIN: f32 = 8.0;

/// What is left of a song.
#[derive(Clone, Default)]
struct Playing<'a> {
    frames: &'a [Frame],
    traces: Traces,
}

/// The levels of every layer at one frame.
struct Moment {
    inputs: Array2<f32>,
    context: Array2<f32>,
    moves: Array2<f32>,
    /// Of the memory units.
    errors: Array2<f32>,
    /// The songs that began with it.
    begun: Vec<usize>,
}

struct Network {
    features: Layer,
    moves: Layer,
    outputs: Layer,
    memory: Array2<f32>,
    loss: f32,
}

/// The weights, in the order in which the plugin reads them.
pub fn learn(songs: &[Vec<Frame>], lessons: usize) -> Vec<f32> {
    let mut random = Rng::with_seed(0);
    let mut net = Network {
        features: Layer::new(INPUTS, FEATURES, &mut random),
        moves: Layer::new(CONTEXT, 2 * MEMORY, &mut random),
        outputs: Layer::new(MEMORY, OUTPUTS, &mut random),
        memory: Array2::zeros((ROWS, MEMORY)),
        loss: 0.0,
    };
    // Some units begin with a short memory, and some with a long one.
    net.moves.weights.slice_mut(s![-1, MEMORY..]).mapv_inplace(|_| -3.0 * random.f32());
    let mut playing = vec![Playing::default(); SONGS_AT_ONCE];
    for lesson in 1..=lessons {
        let moments: Vec<_> =
            (0..LESSON_FRAMES).map(|_| net.forward(&mut playing, songs, &mut random)).collect();
        net.backward(moments);
        let rate = RATE * (lesson as f32 / 200.0).min(1.0 - lesson as f32 / lessons as f32);
        [&mut net.features, &mut net.moves, &mut net.outputs].into_iter().for_each(|layer| layer.learn(rate));
        if lesson % 1000 == 0 {
            let frames = (1000 * LESSON_FRAMES * SONGS_AT_ONCE) as f32;
            println!("lesson {lesson}: cross-entropy {:.3}", std::mem::take(&mut net.loss) / frames);
        }
    }
    net.features.weights.slice_mut(s![..-1, ..]).mapv_inplace(|weight| weight * INPUT_GAIN);
    [net.features, net.moves, net.outputs].into_iter().flat_map(|layer| layer.weights).collect()
}

/// The row that is so many semitones above `row`, in the same song.
fn above(row: usize, semitones: usize) -> usize {
    row - row % 12 + (row + semitones) % 12
}

fn row_of(matrix: &Array2<f32>, row: usize) -> &[f32] {
    matrix.row(row).to_slice().expect("rows lie one after another")
}

fn matrix(numbers: Vec<f32>) -> Array2<f32> {
    Array2::from_shape_vec((ROWS, numbers.len() / ROWS), numbers).expect("whole rows")
}

impl Network {
    fn forward<'a>(
        &mut self,
        playing: &mut [Playing<'a>],
        songs: &'a [Vec<Frame>],
        random: &mut Rng,
    ) -> Moment {
        let (mut inputs, mut classes, mut begun) =
            (Vec::with_capacity(ROWS * INPUTS), Vec::new(), Vec::new());
        for (index, song) in playing.iter_mut().enumerate() {
            while song.frames.is_empty() {
                song.frames = &songs[random.usize(..songs.len())];
                // Every other song follows on the last one's heels.
                if random.bool() {
                    song.traces = Traces::default();
                    self.memory.slice_mut(s![12 * index..12 * index + 12, ..]).fill(0.0);
                    begun.push(index);
                }
            }
            song.traces.hear(&song.frames[0].layers);
            classes.push(song.frames[0].class);
            song.frames = &song.frames[1..];
            let twice = song.traces.rows.map(|row| [row.map(|unit| unit * INPUT_GAIN); 2]);
            for root in 0..12 {
                twice.iter().for_each(|row| inputs.extend_from_slice(&row.as_flattened()[root..root + 12]));
            }
        }
        let inputs = matrix(inputs);
        let (features, mut context) = (self.features.forward(&inputs), Vec::with_capacity(ROWS * CONTEXT));
        for row in 0..ROWS {
            context.extend(row_of(&features, row).iter().map(|unit| unit.max(0.0)));
            context.extend_from_slice(row_of(&self.memory, row));
            (0..12).for_each(|up| context.extend_from_slice(&row_of(&self.memory, above(row, up))[..SHARED]));
        }
        let context = matrix(context);
        let moves = self.moves.forward(&context).mapv_into(TriadNet::squashed);
        let (levels, gates) = (moves.slice(s![.., ..MEMORY]), moves.slice(s![.., MEMORY..]));
        ndarray::azip!((unit in &mut self.memory, level in levels, gate in gates) *unit += (0.5 + 0.5 * gate) * (level - *unit));
        let errors = self.errors(self.outputs.forward(&self.memory).view(), &classes);
        self.outputs.add_gradient(&self.memory, &errors);
        Moment { inputs, context, moves, errors: self.outputs.backward(&errors), begun }
    }

    /// The gradient of the cross-entropy. The output for no chord is the mean of twelve units.
    fn errors(&mut self, outputs: ArrayView2<f32>, classes: &[Option<usize>]) -> Array2<f32> {
        let mut errors = Array2::zeros(outputs.dim());
        for (first, right) in
            (0..).step_by(12).zip(classes).filter_map(|(first, &class)| Some((first, class?)))
        {
            let none = outputs.slice(s![first..first + 12, 2]).sum() / 12.0;
            let logit =
                |class| if class == NO_CHORD { none } else { outputs[[first + class % 12, class / 12]] };
            let logits: [f32; 25] = std::array::from_fn(logit);
            let most = logits.into_iter().fold(f32::MIN, f32::max);
            let odds = logits.map(|logit| (logit - most).max(-20.0).exp());
            let sum: f32 = odds.iter().sum();
            self.loss -= (odds[right] / sum).ln();
            let error = |class: usize| odds[class] / sum - f32::from(class == right);
            for root in 0..12 {
                errors.row_mut(first + root).assign(&aview1(&[
                    error(root),
                    error(12 + root),
                    error(NO_CHORD) / 12.0,
                ]));
            }
        }
        errors
    }

    fn backward(&mut self, moments: Vec<Moment>) {
        let slope = |squashed: f32| {
            (1.0 - squashed * squashed).max(0.0) * (1.0 - squashed * squashed).max(0.0).sqrt()
        };
        let mut carried = Array2::<f32>::zeros((ROWS, MEMORY));
        for Moment { inputs, context, moves, errors, begun } in moments.into_iter().rev() {
            carried += &errors;
            let mut move_errors = Array2::zeros(moves.dim());
            let (level_errors, gate_errors) =
                move_errors.multi_slice_mut((s![.., ..MEMORY], s![.., MEMORY..]));
            let (levels, gates) = (moves.slice(s![.., ..MEMORY]), moves.slice(s![.., MEMORY..]));
            let before = context.slice(s![.., FEATURES..FEATURES + MEMORY]);
            ndarray::azip!((error in &mut carried, level_error in level_errors, gate_error in gate_errors,
                &level in levels, &gate in gates, &unit in before) {
                *level_error = *error * (0.5 + 0.5 * gate) * slope(level);
                *gate_error = *error * (level - unit) * 0.5 * slope(gate);
                *error *= 0.5 - 0.5 * gate;
            });
            self.moves.add_gradient(&context, &move_errors);
            let passed = self.moves.backward(&move_errors);
            let is_active = context.slice(s![.., ..FEATURES]).mapv(|unit| f32::from(unit > 0.0));
            self.features.add_gradient(&inputs, &(is_active * passed.slice(s![.., ..FEATURES])));
            carried += &passed.slice(s![.., FEATURES..FEATURES + MEMORY]);
            let flat = carried.as_slice_mut().expect("rows lie one after another");
            for row in 0..ROWS {
                for (up, errors) in row_of(&passed, row)[FEATURES + MEMORY..].chunks_exact(SHARED).enumerate()
                {
                    flat[above(row, up) * MEMORY..]
                        .iter_mut()
                        .zip(errors)
                        .for_each(|(sum, error)| *sum += error);
                }
            }
            begun.into_iter().for_each(|song| carried.slice_mut(s![12 * song..12 * song + 12, ..]).fill(0.0));
        }
    }
}
