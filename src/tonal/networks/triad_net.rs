//! The recurrent network that hears a triad in the spectrum of a band, or that there is none.
//!
//! The same units listen from each of the twelve roots, so it favours no key. `xtask/examples/teach_chords`
//! teaches it, on made-up songs.

use pulp::{Arch, Simd, WithSimd};

use crate::tonal::{Tones, fade};

/// One frame from `hearing::Chroma`: three layers of five registers, the first being the whole frame's.
pub type Layers = [Tones; 3 * REGISTERS];
const REGISTERS: usize = 5;
/// The frames over which the first layer is remembered: about a beat, and long enough to show the key.
const TRACE_FRAMES: [f32; 2] = [20.0, 400.0];
const ROWS: usize = (3 + TRACE_FRAMES.len()) * REGISTERS;

/// The input units: the newest frame, and fading traces of those before.
#[derive(Debug, Clone)]
pub struct Traces {
    pub rows: [Tones; ROWS],
    frames: f32,
}

impl Default for Traces {
    fn default() -> Self {
        Self { rows: [[0.0; 12]; ROWS], frames: 0.0 }
    }
}

impl Traces {
    /// Says whether anything sounds. In silence the traces stand still, so short chords add up.
    pub fn hear(&mut self, layers: &Layers) -> bool {
        if !layers.as_flattened().iter().any(|&strength| strength > 0.0) {
            return false;
        }
        self.frames += 1.0;
        let (newest, traces) = self.rows.split_at_mut(layers.len());
        newest.copy_from_slice(layers);
        for (trace, frames) in traces.chunks_mut(REGISTERS).zip(TRACE_FRAMES) {
            let share = 1.0 / frames.min(self.frames);
            for (unit, strength) in trace.as_flattened_mut().iter_mut().zip(layers.as_flattened()) {
                *unit = fade(*unit, 1.0 - share) + share * strength;
            }
        }
        true
    }
}

const INPUTS: usize = 12 * ROWS;
const FEATURES: usize = 64;
const MEMORY: usize = 40;
/// So many of each root's memory units are heard by all the roots.
const SHARED: usize = 4;
const CONTEXT: usize = FEATURES + MEMORY + 12 * SHARED;
/// Major, minor and no chord.
const OUTPUTS: usize = 3;

// For each unit of the layer below a row of weights, and then a row of biases.
static FEATURE_WEIGHTS: [[f32; FEATURES]; INPUTS + 1] = weights(0);
/// For each memory unit a new level, and then for each a gate that says how far it moves there.
static MEMORY_WEIGHTS: [[f32; 2 * MEMORY]; CONTEXT + 1] = weights((INPUTS + 1) * FEATURES);
static OUTPUT_WEIGHTS: [[f32; OUTPUTS]; MEMORY + 1] =
    weights((INPUTS + 1) * FEATURES + (CONTEXT + 1) * 2 * MEMORY);

const fn weights<const UNITS: usize, const BELOW: usize>(start: usize) -> [[f32; UNITS]; BELOW] {
    let (numbers, _) = include_bytes!("triad_net.bin").as_chunks();
    let (mut weights, mut index) = ([[0.0; UNITS]; BELOW], 0);
    while index < UNITS * BELOW {
        weights[index / UNITS][index % UNITS] = f32::from_le_bytes(numbers[start + index]);
        index += 1;
    }
    weights
}

/// What the network makes of the sound so far.
#[derive(Debug, Clone, Copy)]
pub struct Belief {
    /// The probability of each of `Triad::all`, supposing that there is a chord.
    pub triads: [f32; 24],
    /// The log of the odds that there is one.
    pub chord_odds: f32,
}

#[derive(Debug, Clone)]
pub struct TriadNet {
    traces: Traces,
    memory: [[f32; MEMORY]; 12],
}

impl Default for TriadNet {
    fn default() -> Self {
        Self { traces: Traces::default(), memory: [[0.0; MEMORY]; 12] }
    }
}

impl TriadNet {
    /// For teaching: the numbers of inputs, features, memory units, shared ones and outputs.
    pub const SIZES: [usize; 5] = [INPUTS, FEATURES, MEMORY, SHARED, OUTPUTS];

    /// `None` in silence, which changes nothing.
    pub fn hear(&mut self, layers: &Layers) -> Option<Belief> {
        let outputs = self.traces.hear(layers).then(|| Arch::new().dispatch(FromEachRoot(self)))?;
        let logits: [f32; 24] = std::array::from_fn(|unit| outputs[unit % 12][unit / 12]);
        let most = logits.into_iter().fold(f32::MIN, f32::max);
        let odds = logits.map(|logit| (logit - most).exp());
        let (sum, none) =
            (odds.iter().sum::<f32>(), outputs.iter().map(|output| output[2]).sum::<f32>() / 12.0);
        Some(Belief { triads: odds.map(|odds| odds / sum), chord_odds: most + sum.ln() - none })
    }

    /// An S-shaped curve from -1 to 1.
    #[inline(always)]
    pub fn squashed(unit: f32) -> f32 {
        unit / (1.0 + unit * unit).sqrt()
    }
}

struct FromEachRoot<'a>(&'a mut TriadNet);

impl WithSimd for FromEachRoot<'_> {
    type Output = [[f32; OUTPUTS]; 12];

    /// The compiler vectorises these loops for whichever instructions were chosen.
    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Self::Output {
        let TriadNet { traces, memory } = self.0;
        let mut shared: [[f32; SHARED]; 12] = memory.map(|units| std::array::from_fn(|unit| units[unit]));
        let (mut rows, mut outputs) = (traces.rows, [[0.0; OUTPUTS]; 12]);
        for (output, memory) in outputs.iter_mut().zip(memory) {
            let features = layer(&[rows.as_flattened()], &FEATURE_WEIGHTS).map(|unit| unit.max(0.0));
            let moves = layer(&[&features, memory, shared.as_flattened()], &MEMORY_WEIGHTS);
            for (unit, (&level, &gate)) in memory.iter_mut().zip(moves.iter().zip(&moves[MEMORY..])) {
                *unit += (0.5 + 0.5 * TriadNet::squashed(gate)) * (TriadNet::squashed(level) - *unit);
            }
            *output = layer(&[memory], &OUTPUT_WEIGHTS);
            rows.iter_mut().for_each(|row| *row = std::array::from_fn(|tone| row[(tone + 1) % 12]));
            shared.rotate_left(1);
        }
        outputs
    }
}

#[inline(always)]
fn layer<const UNITS: usize>(below: &[&[f32]], weights: &[[f32; UNITS]]) -> [f32; UNITS] {
    let (mut units, mut first) = (weights[weights.len() - 1], 0);
    for levels in below {
        for (level, weights) in levels.iter().zip(&weights[first..]) {
            units.iter_mut().zip(weights).for_each(|(unit, weight)| *unit += level * weight);
        }
        first += levels.len();
    }
    units
}
