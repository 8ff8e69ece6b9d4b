//! Whether the preview comes back in the input, and how late.

use std::f32::consts::PI;
use std::ops::Range;
use std::sync::Arc;

use realfft::num_complex::Complex32 as Complex;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};

use super::bands::larger;
use super::spectral::AUDIBLE;

/// Both signals are decimated to this rate or less, and to more than half of it.
const HIGHEST_RATE: f32 = 8200.0;
/// So many steps of preview are sought at so many lags, in twice as much input: a quarter of a second.
const LAGS: usize = 2048;
const SIZE: usize = 2 * LAGS;
/// Steps between searches: an eighth of a second.
const HOP: usize = LAGS / 2;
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
const BEFORE: (usize, usize) = (8, 136);
/// A peak this many times their RMS finds an echo, and one this many times keeps it.
const CLEARNESS: (f32, f32) = (10.0, 5.0);
/// Finding one also takes this much coherence, which one chance likeness does not reach.
const LEAST_COHERENCE: f32 = 0.07;
/// An echo is let go after this many searches without it: three seconds of sound.
const MOST_MISSES: u32 = 24;

/// A signal's last steps: decimated, differenced and levelled.
#[derive(Clone)]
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
        (self.last, self.sum) = (self.sum, 0.0);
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
    signal: Vec<f32>,
    correlation: Vec<f32>,
    lag: Option<usize>,
    misses: u32,
}

impl DelayFinder {
    pub fn new(sample_rate: f32) -> Self {
        let mut planner = RealFftPlanner::new();
        let (forward, inverse) = (planner.plan_fft_forward(SIZE), planner.plan_fft_inverse(SIZE));
        let trace = Trace { ring: vec![0.0; SIZE], sum: 0.0, last: 0.0, peak: 0.0, slow_peak: 0.0 };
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
            signal: vec![0.0; SIZE],
            correlation: vec![0.0; SIZE],
            lag: None,
            misses: 0,
        }
    }

    pub fn reset(&mut self) {
        for trace in &mut self.traces {
            trace.ring.fill(0.0);
            (trace.sum, trace.last, trace.peak, trace.slow_peak) = (0.0, 0.0, 0.0, 0.0);
        }
        self.correlation.fill(0.0);
        (self.filled, self.at, self.lag, self.misses) = (0, 0, None, 0);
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
        for (&heard, &played) in heard.iter().zip(played) {
            // Clipped, so that a glitch does not hold the peaks up for long.
            self.traces[0].sum += if AUDIBLE.contains(&heard.abs()) { heard.clamp(-1.0, 1.0) } else { 0.0 };
            self.traces[1].sum += played;
            self.filled += 1;
            if self.filled == self.step {
                self.traces.iter_mut().for_each(|trace| trace.step(self.at));
                (self.filled, self.at) = (0, (self.at + 1) % SIZE);
                if self.at.is_multiple_of(HOP) && self.correlate().is_some() {
                    self.judge();
                }
            }
        }
    }

    /// Gives `None` while the preview is silent, which says nothing about an echo.
    fn correlate(&mut self) -> Option<()> {
        let Self { traces: [input, preview], spectra: [heard, played], signal, scratch, at, .. } = self;
        signal[LAGS..].fill(0.0);
        for (index, (sample, weight)) in signal.iter_mut().zip(&self.window).enumerate() {
            *sample = weight * preview.ring[(*at + LAGS + index) % SIZE];
        }
        signal.iter().find(|&&sample| sample != 0.0)?;
        self.forward.process_with_scratch(signal, played, scratch).ok()?;
        signal.copy_from_slice(&input.ring);
        signal.rotate_left(*at);
        self.forward.process_with_scratch(signal, heard, scratch).ok()?;
        for (heard, played) in heard.iter_mut().zip(&*played) {
            let cross = *heard * played.conj();
            *heard = cross * (cross.norm_sqr() + 1e-6).sqrt().recip();
        }
        (heard[0], heard[LAGS]) = (Complex::ZERO, Complex::ZERO);
        self.inverse.process_with_scratch(heard, signal, scratch).ok()?;
        for (kept, new) in self.correlation.iter_mut().zip(&*signal) {
            // The offset keeps a silent input from making it denormal.
            *kept = *kept * KEPT_SHARE + new + 1e-9;
        }
        Some(())
    }

    fn judge(&mut self) {
        let squared = |lag: usize| self.correlation[lag % SIZE].powi(2);
        let floor = (0..LAGS).map(squared).sum::<f32>() / LAGS as f32;
        let clearness = |lag: usize| {
            let before = (BEFORE.0..BEFORE.1).map(|back| squared(lag + SIZE - back)).sum::<f32>();
            (squared(lag) / larger(before / (BEFORE.1 - BEFORE.0) as f32, floor)).sqrt()
        };
        let strongest = |lags: Range<usize>| lags.max_by_key(|&lag| squared(lag).to_bits()).unwrap_or(0);
        let best = strongest(0..LAGS);
        let coherence = self.correlation[best].abs() * (1.0 - KEPT_SHARE) / SIZE as f32;
        // The clocks of two devices drift apart.
        let near = self.lag.map(|lag| strongest(lag.saturating_sub(1)..LAGS.min(lag + 2)));
        (self.lag, self.misses) = match near {
            Some(lag) if clearness(lag) > CLEARNESS.1 => (near, 0),
            _ if clearness(best) > CLEARNESS.0 && coherence > LEAST_COHERENCE => (Some(best), 0),
            Some(_) if self.misses < MOST_MISSES => (self.lag, self.misses + 1),
            _ => (None, 0),
        };
    }
}
