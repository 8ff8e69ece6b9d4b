//! How far the bands stand above what was already sounding.

use std::array::from_fn;

use super::filter_bank::{BANDS, Bands, FilterBank, freedoms, sum};

/// The background is the last 30 ms, as this many windows, `STRIDE` frames apart. That is longer
/// than the period of a low note, and shorter than the gaps in a roll.
const WINDOWS: usize = 15;
const STRIDE: u64 = 4;
/// Frames between the background and the window, so that an attack does not raise its own bar.
const GAP: usize = 2;
/// A band must pass the loudest of those windows by this factor,
const OVER_PEAK: f32 = 1.2;
/// and their mean by this one, plus `SCATTER` standard errors of noise.
const OVER_MEAN: f32 = 1.15;
const SCATTER: f32 = 1.6;

/// How far `power` is above `base` in dB, and 0 if it is below. A float's bits are its logarithm to
/// within 0.3 dB, and unlike `log10` they vectorise.
#[inline(always)]
pub fn excess_db(power: f32, base: f32) -> f32 {
    let steps = (power.to_bits() as i32 - base.to_bits() as i32).max(0);
    steps as f32 * (3.0103 / (1 << 23) as f32)
}

/// The rise over one length of window.
pub struct Rise {
    frames: usize,
    /// No band counts for more than this, so that one partial is not a hit.
    most_db: f32,
    weights: Bands,
    margins: Bands,
    /// The quietest stretch of a noise lies below its mean by about this factor.
    noise_margins: Bands,
    windows: [Bands; WINDOWS],
    background: Bands,
}

impl Rise {
    /// Wide bands are steadier witnesses; `trust` is the power of their freedom that they weigh.
    pub fn new(frames: usize, trust: f32, most_db: f32) -> Self {
        let freedoms = freedoms(frames);
        let weights = freedoms.map(|freedom| freedom.powf(trust));
        Self {
            frames,
            most_db,
            weights: weights.map(|weight| weight / sum(&weights)),
            margins: freedoms.map(|freedom| OVER_MEAN + SCATTER / freedom.sqrt()),
            noise_margins: freedoms.map(|freedom| 1.0 + 2.0 / freedom),
            windows: [[0.0; BANDS]; WINDOWS],
            background: [0.0; BANDS],
        }
    }

    pub fn reset(&mut self) {
        self.windows = [[0.0; BANDS]; WINDOWS];
        self.background = [0.0; BANDS];
    }

    /// The mean rise in dB at the bank's newest frame. Powers below `floor` hardly count.
    #[inline(always)]
    pub fn measure(&mut self, bank: &FilterBank, noise: &Bands, floor: f32) -> f32 {
        if bank.frames().is_multiple_of(STRIDE) {
            self.windows[(bank.frames() / STRIDE) as usize % WINDOWS] =
                bank.mean(self.frames + GAP, self.frames);
            let (mut peak, mut total) = ([0.0; BANDS], [0.0; BANDS]);
            for window in &self.windows {
                for band in 0..BANDS {
                    peak[band] = larger(peak[band], window[band]);
                    total[band] += window[band];
                }
            }
            for band in 0..BANDS {
                let mean = larger(total[band] / WINDOWS as f32, noise[band] * self.noise_margins[band]);
                self.background[band] = larger(mean * self.margins[band], peak[band] * OVER_PEAK);
            }
        }
        self.above(&bank.mean(0, self.frames), &self.background, floor)
    }

    #[inline(always)]
    pub fn above(&self, now: &Bands, background: &Bands, floor: f32) -> f32 {
        let rise = |band: usize| excess_db(now[band] + floor, background[band] + floor).min(self.most_db);
        sum(&from_fn(|band| self.weights[band] * rise(band)))
    }
}

/// `f32::max` without its care for NaN, which costs three instructions in four.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Each band's level in the quietest tenth of the last 0.8 seconds.
#[derive(Default)]
pub struct NoiseFloor {
    stretches: [Option<Bands>; 8],
    pub powers: Bands,
}

impl NoiseFloor {
    const STRETCH: u64 = 200;

    pub fn follow(&mut self, bank: &FilterBank) {
        if bank.frames().is_multiple_of(Self::STRETCH) {
            let slot = (bank.frames() / Self::STRETCH) as usize % self.stretches.len();
            self.stretches[slot] = Some(bank.mean(0, Self::STRETCH as usize));
            let stretches = self.stretches.iter().flatten();
            self.powers = from_fn(|band| stretches.clone().fold(f32::MAX, |least, s| least.min(s[band])));
        }
    }
}
