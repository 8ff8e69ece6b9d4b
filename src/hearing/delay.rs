//! Whether the preview comes back in the input, and how late.

use std::f32::consts::PI;
use std::ops::Range;
use std::sync::Arc;

use realfft::num_complex::Complex32 as Complex;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};

use super::bands::larger;
use super::input::audible;

/// Both signals are decimated to this rate or less, and to more than half of it.
const HIGHEST_RATE: f32 = 8200.0;
/// So many steps of preview are sought at so many lags, in twice as much input: a quarter of a second.
const LAGS: usize = 2048;
const SIZE: usize = 2 * LAGS;
/// Steps between searches: an eighth of a second.
const HOP_STEPS: usize = LAGS / 2;
/// Each signal is divided by its peak over about 40 ms, so that hits that coincide count for little,
const PEAK_DECAY: f32 = 0.997;
/// but not by less than this share of its peak over about a second, where hiss takes over,
const LEAST_SHARE: f32 = 0.07;
const SLOW_PEAK_DECAY: f32 = 0.9999;
/// and what is quieter than this is silence.
const LEAST_PEAK: f32 = 1e-6;
/// The correlation is averaged over about a second of sound.
const KEPT_SHARE: f32 = 0.85;
/// Nothing comes before an echo, while like sounds correlate all round. So a peak is held against
/// the lags from this many to this many before it.
const BEFORE_LAGS: (usize, usize) = (8, 136);
/// A peak this many times their RMS finds an echo, and a lower one keeps it.
const FINDING_CLEARNESS: f32 = 10.0;
const KEEPING_CLEARNESS: f32 = 5.0;
/// Finding one also takes this much coherence, which one chance likeness does not reach.
const LEAST_COHERENCE: f32 = 0.07;
/// An echo is let go after this many searches without it: three seconds of sound.
const MOST_MISSES: u32 = 24;

/// Steps between the stages of one search, so that no short block has them all: 2 ms or more.
const STAGE_STEPS: usize = 16;

#[derive(Clone, Copy)]
enum Stage {
    TransformPreview,
    TransformInput,
    Correlate,
    Judge,
}

/// A signal's last steps: decimated, differenced and levelled.
#[derive(Clone, Default)]
struct Trace {
    ring: Vec<f32>,
    sum: f32,
    last: f32,
    peak: f32,
    slow_peak: f32,
}

impl Trace {
    fn step(&mut self, at: usize) {
        let change = self.sum - self.last;
        self.slow_peak = larger(larger(self.slow_peak * SLOW_PEAK_DECAY, LEAST_PEAK), change.abs());
        self.peak = larger(larger(self.peak * PEAK_DECAY, LEAST_SHARE * self.slow_peak), change.abs());
        self.ring[at] = if change.abs() > LEAST_PEAK { change / self.peak } else { 0.0 };
        self.last = std::mem::take(&mut self.sum);
    }
}

/// Finds the preview's own waveform in the input by GCC-PHAT. A player can match its timing and its
/// notes, but not its phase in every bin.
pub struct DelayFinder {
    /// Samples a step, and how many of them the next one has.
    step: usize,
    filled: usize,
    at: usize,
    /// The input and the preview.
    traces: [Trace; 2],
    spectra: [Vec<Complex>; 2],
    forward: Arc<dyn RealToComplex<f32>>,
    inverse: Arc<dyn ComplexToReal<f32>>,
    scratch: Vec<Complex>,
    window: Vec<f32>,
    /// The input and the preview as the search began.
    signals: [Vec<f32>; 2],
    correlation: Vec<f32>,
    /// The next stage of the search that is under way.
    due: Option<Stage>,
    lag: Option<usize>,
    misses: u32,
}

impl DelayFinder {
    pub fn new(sample_rate: f32) -> Self {
        let mut planner = RealFftPlanner::new();
        let (forward, inverse) = (planner.plan_fft_forward(SIZE), planner.plan_fft_inverse(SIZE));
        let trace = Trace { ring: vec![0.0; SIZE], ..Trace::default() };
        Self {
            step: ((sample_rate / HIGHEST_RATE).ceil() as usize).max(1),
            filled: 0,
            at: 0,
            traces: [trace.clone(), trace],
            spectra: [forward.make_output_vec(), forward.make_output_vec()],
            scratch: vec![Complex::ZERO; forward.get_scratch_len().max(inverse.get_scratch_len())],
            forward,
            inverse,
            window: (0..LAGS).map(|index| (PI * index as f32 / LAGS as f32).sin()).collect(),
            signals: [vec![0.0; SIZE], vec![0.0; SIZE]],
            correlation: vec![0.0; SIZE],
            due: None,
            lag: None,
            misses: 0,
        }
    }

    pub fn reset(&mut self) {
        for trace in &mut self.traces {
            trace.ring.fill(0.0);
            *trace = Trace { ring: std::mem::take(&mut trace.ring), ..Trace::default() };
        }
        self.correlation.fill(0.0);
        self.filled = 0;
        self.at = 0;
        self.due = None;
        self.lag = None;
        self.misses = 0;
    }

    /// The longest delay that it can find, in samples.
    pub fn reach(&self) -> u64 {
        (LAGS * self.step) as u64
    }

    /// In samples, while there is an echo.
    pub fn delay(&self) -> Option<u64> {
        // A step late, so that rounding never asks for preview that is yet to be played.
        self.lag.map(|lag| ((lag + 1) * self.step) as u64)
    }

    /// Takes input, and the preview from [`Self::reach`] samples before it.
    pub fn take(&mut self, heard: &[f32], played: &[f32]) {
        let mut done = 0;
        while done < heard.len().min(played.len()) {
            let count = (self.step - self.filled).min(heard.len() - done).min(played.len() - done);
            let [input, preview] = &mut self.traces;
            // Clipped, so that a glitch does not hold the peaks up for long.
            input.sum +=
                heard[done..][..count].iter().map(|&sample| audible(sample).clamp(-1.0, 1.0)).sum::<f32>();
            preview.sum += played[done..][..count].iter().sum::<f32>();
            done += count;
            self.filled += count;
            if self.filled == self.step {
                self.end_step();
            }
        }
    }

    fn end_step(&mut self) {
        self.traces.iter_mut().for_each(|trace| trace.step(self.at));
        self.filled = 0;
        self.at = (self.at + 1) % SIZE;
        if self.at.is_multiple_of(HOP_STEPS) {
            self.due = self.begin_search();
        } else if self.at.is_multiple_of(STAGE_STEPS) {
            self.due = self.due.and_then(|stage| self.go_through(stage));
        }
    }

    /// There is none while the preview is silent, which says nothing about an echo.
    fn begin_search(&mut self) -> Option<Stage> {
        let Self { traces: [input, preview], signals: [heard, played], at, .. } = self;
        heard[..SIZE - *at].copy_from_slice(&input.ring[*at..]);
        heard[SIZE - *at..].copy_from_slice(&input.ring[..*at]);
        played[LAGS..].fill(0.0);
        for (index, (sample, weight)) in played.iter_mut().zip(&self.window).enumerate() {
            *sample = weight * preview.ring[(*at + LAGS + index) % SIZE];
        }
        played.iter().any(|&sample| sample != 0.0).then_some(Stage::TransformPreview)
    }

    /// Returns the stage that follows.
    fn go_through(&mut self, stage: Stage) -> Option<Stage> {
        let Self { signals: [input, preview], spectra: [heard, played], scratch, .. } = self;
        match stage {
            Stage::TransformPreview => {
                self.forward.process_with_scratch(preview, played, scratch).ok()?;
                Some(Stage::TransformInput)
            }
            Stage::TransformInput => {
                self.forward.process_with_scratch(input, heard, scratch).ok()?;
                Some(Stage::Correlate)
            }
            Stage::Correlate => {
                for (heard, played) in heard.iter_mut().zip(&*played) {
                    let cross = *heard * played.conj();
                    *heard = cross * (cross.norm_sqr() + 1e-6).sqrt().recip();
                }
                heard[0] = Complex::ZERO;
                heard[LAGS] = Complex::ZERO;
                self.inverse.process_with_scratch(heard, input, scratch).ok()?;
                for (kept, new) in self.correlation.iter_mut().zip(&*input) {
                    // The offset keeps a silent input from making it denormal.
                    *kept = *kept * KEPT_SHARE + new + 1e-9;
                }
                Some(Stage::Judge)
            }
            Stage::Judge => {
                self.judge();
                None
            }
        }
    }

    fn judge(&mut self) {
        let squared = |lag: usize| self.correlation[lag % SIZE].powi(2);
        let floor = (0..LAGS).map(squared).sum::<f32>() / LAGS as f32;
        let clearness = |lag: usize| {
            let before = (BEFORE_LAGS.0..BEFORE_LAGS.1).map(|back| squared(lag + SIZE - back)).sum::<f32>();
            (squared(lag) / larger(before / (BEFORE_LAGS.1 - BEFORE_LAGS.0) as f32, floor)).sqrt()
        };
        let strongest = |lags: Range<usize>| lags.max_by_key(|&lag| squared(lag).to_bits()).unwrap_or(0);
        let best = strongest(0..LAGS);
        let coherence = self.correlation[best].abs() * (1.0 - KEPT_SHARE) / SIZE as f32;
        // The clocks of two devices drift apart.
        let near = self.lag.map(|lag| strongest(lag.saturating_sub(1)..LAGS.min(lag + 2)));
        (self.lag, self.misses) = match near {
            Some(lag) if clearness(lag) > KEEPING_CLEARNESS => (near, 0),
            _ if clearness(best) > FINDING_CLEARNESS && coherence > LEAST_COHERENCE => (Some(best), 0),
            Some(_) if self.misses < MOST_MISSES => (self.lag, self.misses + 1),
            _ => (None, 0),
        };
    }
}
