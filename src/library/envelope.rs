//! A measure over time, and its autocorrelation.

use std::cell::OnceCell;

use ndarray::{Array1, aview1};

use super::means::means;
use super::onsets::Onset;
use super::resolution::FRAME_RATE_HZ;

/// A lag counts if the frames that can be compared across it make up this share of a run.
const LEAST_OVERLAP_SHARE: f32 = 0.4;
/// Two bars at a slow tempo.
const LONGEST_LAG_S: f32 = 9.0;
/// A swing of this share of the whole loudness is the ripple of a held tone, and correlates with nothing.
const FAINT_SHARE: f32 = 0.002;

pub(super) struct Envelope {
    /// Each run less its mean.
    runs: Vec<Vec<f32>>,
    power: f32,
    longest_lag: f32,
    /// The autocorrelation at each whole lag, worked out when it is first asked for.
    lags: Vec<OnceCell<f32>>,
}

/// In frames.
pub(super) fn longest_lag(runs: &[&[Onset]]) -> usize {
    let lengths = || runs.iter().map(|run| run.len() as f32);
    let frames = lengths().fold(1.0, f32::max);
    let whole_runs = (lengths().sum::<f32>() / frames).max(1.0);
    (frames * (1.0 - LEAST_OVERLAP_SHARE / whole_runs)).min(LONGEST_LAG_S * FRAME_RATE_HZ) as usize
}

pub(super) fn mean_loudness(runs: &[&[Onset]]) -> f32 {
    means(runs.iter().copied().flatten(), |now| [now.whole_loudness()])[0]
}

impl Envelope {
    pub fn of(runs: &[&[Onset]], measure: impl Fn(&Onset) -> f32) -> Self {
        let swing = |run: &&[Onset]| {
            let padded: Vec<f32> = [0.0].into_iter().chain(run.iter().map(&measure)).chain([0.0]).collect();
            // Blurred, so that a beat that falls between two frames repeats as well as one that falls on them.
            let values: Array1<f32> =
                padded.windows(3).map(|at| (at[0] + 2.0 * at[1] + at[2]) / 4.0).collect();
            (&values - values.mean().unwrap_or(0.0)).to_vec()
        };
        let swings: Vec<_> = runs.iter().map(swing).collect();
        let faint = FAINT_SHARE * mean_loudness(runs);
        let power = mean_product(&swings, 0) + faint * faint + f32::MIN_POSITIVE;
        let longest = longest_lag(runs) + 1;
        Self { runs: swings, power, longest_lag: longest as f32, lags: vec![OnceCell::new(); longest + 1] }
    }

    /// The standard deviation, and never 0.
    pub fn spread(&self) -> f32 {
        self.power.sqrt()
    }

    /// From about -1 to 1. A lag that is too long to be measured is halved until it can be.
    pub fn autocorrelation(&self, mut lag: f32) -> f32 {
        while lag >= self.longest_lag {
            lag /= 2.0;
        }
        // A small integer converts far faster than a `usize`, or than `fract` returns.
        let whole = lag as u16;
        let (before, after) = (self.at(whole.into()), self.at(usize::from(whole) + 1));
        before + (after - before) * (lag - f32::from(whole))
    }

    /// At whatever lag from `shortest` on suits it best.
    pub fn best_autocorrelation(&self, shortest: usize) -> f32 {
        (shortest..self.lags.len()).map(|lag| self.at(lag)).fold(0.0, f32::max)
    }

    /// How many peaks above the mean come in a second.
    pub fn peak_rate_hz(&self) -> f32 {
        let is_peak = |at: &[f32]| at[1] > 0.0 && at[1] >= at[0] && at[1] > at[2];
        FRAME_RATE_HZ * means(self.runs.iter().flat_map(|run| run.windows(3)), |at| [is_peak(at).into()])[0]
    }

    #[inline]
    fn at(&self, lag: usize) -> f32 {
        *self.lags[lag].get_or_init(|| mean_product(&self.runs, lag) / self.power)
    }
}

fn mean_product(runs: &[Vec<f32>], lag: usize) -> f32 {
    let (mut sum, mut count) = (0.0, 0);
    for run in runs.iter().filter(|run| run.len() > lag) {
        let overlap = run.len() - lag;
        sum += aview1(&run[lag..]).dot(&aview1(&run[..overlap]));
        count += overlap;
    }
    sum / count.max(1) as f32
}
