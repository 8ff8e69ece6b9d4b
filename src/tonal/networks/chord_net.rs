//! The sequential network, which expects the next chord.
//!
//! Every chord is coded by its interval from the current one, so what the network learns in one key
//! it knows in all twelve. Its links hold what is usual in the style; two more weights say how far
//! to trust what followed the last time in this piece.

use std::sync::LazyLock;

use super::progressions;
use crate::tonal::{History, Triad, strongest};

/// A bias, then the previous, recent and familiar chords.
const INPUTS: usize = 1 + 3 * 24;
/// Where the gain in accuracy on held-out tunes levels off.
const EPOCHS: usize = 6;
const FIRST_RATE: f32 = 0.15;
/// Far above what training reaches, and far below overflow.
const LARGEST_WEIGHT: f32 = 100.0;

type Units = [f32; 24];

#[derive(Debug, Clone, PartialEq)]
pub struct ChordNet {
    /// From each input to the 24 chords: after a major chord, then after a minor one.
    pub(crate) links: Vec<Units>,
    /// The trust in what followed this chord, and this pair of chords, earlier in the piece.
    pub(crate) recall: [f32; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("these songs hold no change of chord; add MIDI with a piano, guitar or pad part")]
pub struct NoChords;

impl ChordNet {
    /// Trained on common progressions, once a process.
    pub fn pretrained() -> Self {
        static NET: LazyLock<ChordNet> = LazyLock::new(|| {
            let blank = ChordNet { links: vec![[0.0; 24]; 2 * INPUTS], recall: [0.0; 2] };
            blank.trained_on(&progressions::common())
        });
        NET.clone()
    }

    /// Whether it has every link, and no weight that could overflow.
    pub(crate) fn is_valid(&self) -> bool {
        let mut weights = self.links.as_flattened().iter().chain(&self.recall);
        self.links.len() == 2 * INPUTS && weights.all(|weight| weight.abs() <= LARGEST_WEIGHT)
    }

    /// The pretrained network, trained further on the chords of each of `pieces`.
    pub fn of_progressions(pieces: &[Vec<Triad>]) -> Result<Self, NoChords> {
        if pieces.iter().all(|piece| piece.len() < 2) {
            return Err(NoChords);
        }
        Ok(Self::pretrained().trained_on(pieces))
    }

    /// The probability of each of [`Triad::all`] coming next; `None` before the first chord.
    pub fn expectations(&self, history: &History) -> Option<[f32; 24]> {
        let inputs = Inputs::of(history)?;
        let by_interval = self.respond(&inputs);
        Some(std::array::from_fn(|unit| by_interval[interval(inputs.current, unit)]))
    }

    pub fn expected(&self, history: &History) -> Option<Triad> {
        strongest(Triad::all().zip(self.expectations(history)?))
    }

    fn respond(&self, inputs: &Inputs) -> Units {
        let mut sums = [0.0; 24];
        let recalled = self.recall.into_iter().zip(&inputs.recalled);
        for (level, links) in inputs.active().map(|(row, level)| (level, &self.links[row])).chain(recalled) {
            sums.iter_mut().zip(links).for_each(|(sum, link)| *sum += level * link);
        }
        sums[interval(inputs.current, inputs.current.unit())] = f32::NEG_INFINITY;
        let most = sums.into_iter().fold(f32::MIN, f32::max);
        let odds = sums.map(|sum| (sum - most).exp());
        let total: f32 = odds.iter().sum();
        odds.map(|odds| odds / total)
    }

    fn trained_on(mut self, pieces: &[Vec<Triad>]) -> Self {
        let mut pieces: Vec<_> = pieces.iter().collect();
        let mut random = fastrand::Rng::with_seed(0);
        for epoch in 0..EPOCHS {
            random.shuffle(&mut pieces);
            for piece in &pieces {
                let mut history = History::default();
                for &chord in *piece {
                    if let Some(inputs) = Inputs::of(&history) {
                        self.learn(&inputs, chord, FIRST_RATE * (1.0 - epoch as f32 / EPOCHS as f32));
                    }
                    history.push(chord);
                }
            }
        }
        // Three decimals lose nothing, and keep a preset small.
        for weight in self.links.as_flattened_mut().iter_mut().chain(&mut self.recall) {
            *weight = (weight.clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT) * 1e3).round() / 1e3;
        }
        self
    }

    /// The delta rule.
    fn learn(&mut self, inputs: &Inputs, next: Triad, rate: f32) {
        let mut errors = self.respond(inputs).map(|expected| -rate * expected);
        errors[interval(inputs.current, next.unit())] += rate;
        for (row, level) in inputs.active() {
            self.links[row].iter_mut().zip(errors).for_each(|(link, error)| *link += level * error);
        }
        for (trust, recalled) in self.recall.iter_mut().zip(&inputs.recalled) {
            *trust += recalled.iter().zip(errors).map(|(level, error)| level * error).sum::<f32>();
        }
    }
}

/// A history as seen from its current chord.
struct Inputs {
    current: Triad,
    context: [Units; 3],
    recalled: [Units; 2],
}

impl Inputs {
    fn of(history: &History) -> Option<Self> {
        let current = history.current?;
        let only = |chord: Option<Triad>| {
            let mut units = [0.0; 24];
            chord.inspect(|chord| units[chord.unit()] = 1.0);
            units
        };
        let seen = |units: Units| {
            let mut seen = [0.0; 24];
            (0..24).for_each(|unit| seen[interval(current, unit)] = units[unit]);
            seen
        };
        // Shares, so that the first bars of a piece speak as clearly as the later ones.
        let shares = |units: Units| {
            let total = units.iter().sum::<f32>().max(f32::MIN_POSITIVE);
            units.map(|unit| unit / total)
        };
        let after_pair =
            history.previous.and_then(|before| history.followed_pair[before.unit()][current.unit()]);
        Some(Self {
            current,
            context: [only(history.previous), history.recent, shares(history.familiar)].map(seen),
            recalled: [shares(history.followed[current.unit()]), only(after_pair)].map(seen),
        })
    }

    /// The row of links and the level of each input that is on.
    fn active(&self) -> impl Iterator<Item = (usize, f32)> {
        let levels = std::iter::once(1.0).chain(self.context.as_flattened().iter().copied());
        (INPUTS * usize::from(self.current.minor)..).zip(levels).filter(|&(_, level)| level > 0.0)
    }
}

/// The unit that the chord `unit` would have if `from` were rooted on C.
fn interval(from: Triad, unit: usize) -> usize {
    (unit + 12 - usize::from(from.root % 12)) % 12 + unit / 12 * 12
}
