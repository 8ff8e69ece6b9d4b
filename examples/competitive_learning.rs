//! Where MUSACT's units come from: chords and then keys emerge from random weights.
//!
//! `cargo run --release --example competitive_learning`

use fastrand::Rng;
use tonotope::tonal::{TONE_NAMES, Triad, tones_of};

/// For each layer. Keys are learnt second, once the chord units hold still.
const PHRASES: usize = 3000;
const CHORDS_A_PHRASE: usize = 24;
/// A key's chords as (semitones above the tonic, minor), each as often as it is played.
const KEY_CHORDS: [(u8, bool); 9] =
    [(0, false), (0, false), (5, false), (5, false), (7, false), (7, false), (2, true), (4, true), (9, true)];

/// Units that compete for patterns. Each unit's weights sum to 1.
struct Layer {
    weights: Vec<Vec<f32>>,
    /// The share of recent patterns that each unit has won.
    wins: Vec<f32>,
}

impl Layer {
    fn random(units: usize, inputs: usize, random: &mut Rng) -> Self {
        let unit = |_| shares(&(0..inputs).map(|_| random.f32()).collect::<Vec<_>>());
        Self { weights: (0..units).map(unit).collect(), wins: vec![1.0 / units as f32; units] }
    }

    /// Without a `conscience`, which holds back units that win too often, some would never win at all.
    fn winner(&self, pattern: &[f32], conscience: f32) -> usize {
        let response = |unit: usize| {
            let input: f32 = self.weights[unit].iter().zip(pattern).map(|(weight, on)| weight * on).sum();
            input - conscience * self.wins[unit] * self.wins.len() as f32
        };
        (0..self.wins.len()).max_by(|&a, &b| response(a).total_cmp(&response(b))).unwrap_or(0)
    }

    /// The winner moves weight from its idle inputs to its active ones.
    fn learn(&mut self, pattern: &[f32], rate: f32, conscience: f32) {
        let pattern = shares(pattern);
        let winner = self.winner(&pattern, conscience);
        self.weights[winner]
            .iter_mut()
            .zip(pattern)
            .for_each(|(weight, on)| *weight += rate * (on - *weight));
        let memory = 40.0 * self.wins.len() as f32;
        for (unit, wins) in self.wins.iter_mut().enumerate() {
            *wins += (f32::from(unit == winner) - *wins) / memory;
        }
    }

    /// Whether the unit that wins `inputs` has its strongest links to exactly those.
    fn knows(&self, inputs: &[usize]) -> bool {
        let pattern: Vec<f32> = (0..self.weights[0].len()).map(|i| f32::from(inputs.contains(&i))).collect();
        let weights = &self.weights[self.winner(&pattern, 0.0)];
        let weakest = inputs.iter().map(|&input| weights[input]).fold(1.0, f32::min);
        weights.iter().filter(|&&weight| weight >= weakest).count() == inputs.len()
    }
}

fn shares(values: &[f32]) -> Vec<f32> {
    values.iter().map(|value| value / values.iter().sum::<f32>()).collect()
}

/// The triads, and the tonics of the keys, that get a unit of their own from hearing random phrases.
pub fn discover(seed: u64) -> (Vec<Triad>, Vec<u8>) {
    let random = &mut Rng::with_seed(seed);
    let (mut chords, mut keys) = (Layer::random(24, 12, random), Layer::random(12, 24, random));
    let chord_of = |tonic: u8, (degree, minor): (u8, bool)| Triad { root: (tonic + degree) % 12, minor };
    let mut phrase = || -> [_; CHORDS_A_PHRASE] {
        let tonic = random.u8(..12);
        std::array::from_fn(|_| {
            tones_of(chord_of(tonic, KEY_CHORDS[random.usize(..KEY_CHORDS.len())]).tones())
        })
    };
    let youth = (0..PHRASES).map(|heard| 1.0 - heard as f32 / PHRASES as f32);
    for young in youth.clone() {
        phrase().iter().for_each(|tones| chords.learn(tones, 0.1 * young, 0.5 * young));
    }
    for young in youth {
        let mut active = [0.0; 24];
        phrase().iter().for_each(|tones| active[chords.winner(tones, 0.0)] += 1.0);
        keys.learn(&active, 0.15 * young, 0.3 * young);
    }
    let knows_key = |&tonic: &u8| {
        let unit = |chord| chords.winner(&tones_of(chord_of(tonic, chord).tones()), 0.0);
        let mut units = KEY_CHORDS.map(unit).to_vec();
        units.dedup();
        keys.knows(&units)
    };
    (Triad::all().filter(|chord| chords.knows(&chord.tones())).collect(), (0..12).filter(knows_key).collect())
}

fn main() {
    for seed in 0..10 {
        let (chords, keys) = discover(seed);
        let names: Vec<_> = keys.iter().map(|&tonic| TONE_NAMES[usize::from(tonic)]).collect();
        println!(
            "seed {seed}: {} of 24 triads, {} of 12 keys ({})",
            chords.len(),
            keys.len(),
            names.join(" ")
        );
    }
}
