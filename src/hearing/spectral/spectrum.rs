//! A stream of samples, cut into frames and turned into magnitude spectra.

use std::f64::consts::TAU;
use std::sync::Arc;

use pulp::{Arch, Simd, WithSimd};
use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftPlanner};

use crate::hearing::input::audible;

/// One frame of the stream.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    /// Before the window, oldest first.
    pub samples: &'a [f32],
    /// From 0 Hz to half the sample rate, unscaled: a full-scale sine peaks at a quarter of the
    /// frame's length.
    pub magnitudes: &'a [f32],
}

/// A short-time Fourier transform under a Hann window. Allocates only in [`Spectrum::new`].
#[derive(Clone)]
pub struct Spectrum {
    arch: Arch,
    /// Of half the length for an even frame, whose samples it takes in pairs as complex numbers.
    fft: Arc<dyn Fft<f32>>,
    unpairing: Unpairing,
    hop: usize,
    window: Vec<f32>,
    /// A frame is due when this fills.
    recent: Vec<f32>,
    filled: usize,
    windowed: Vec<Complex32>,
    bins: Vec<Complex32>,
    scratch: Vec<Complex32>,
    magnitudes: Vec<f32>,
}

impl Spectrum {
    /// Frames of `frame` samples, `hop` apart. Lengths with only small prime factors are fastest.
    pub fn new(frame: usize, hop: usize) -> Self {
        assert!(frame > 1 && hop > 0, "a frame has two samples or more, and moves on");
        let points = if frame.is_multiple_of(2) { frame / 2 } else { frame };
        let fft = FftPlanner::new().plan_fft_forward(points);
        Self {
            arch: Arch::new(),
            hop,
            window: (0..frame).map(|n| (0.5 - 0.5 * (TAU * n as f64 / frame as f64).cos()) as f32).collect(),
            recent: vec![0.0; frame.max(hop)],
            filled: hop.saturating_sub(frame),
            unpairing: Unpairing::new(frame),
            windowed: vec![Complex32::ZERO; points],
            bins: vec![Complex32::ZERO; points],
            scratch: vec![Complex32::ZERO; fft.get_outofplace_scratch_len()],
            magnitudes: vec![0.0; frame / 2 + 1],
            fft,
        }
    }

    /// Forgets what it has heard: the next frame is due a whole frame from now.
    pub fn reset(&mut self) {
        self.filled = self.recent.len() - self.window.len();
    }

    /// Calls `heard` for each frame that ends in `samples`, with the offset of its last sample.
    pub fn hear(&mut self, samples: &[f32], mut heard: impl FnMut(usize, Frame)) {
        let (arch, mut taken) = (self.arch, 0);
        while taken < samples.len() {
            taken += arch.dispatch(Take { spectrum: self, samples: &samples[taken..] });
            if self.filled == self.recent.len() {
                let samples = &self.recent[self.recent.len() - self.window.len()..];
                heard(taken - 1, Frame { samples, magnitudes: &self.magnitudes });
                self.recent.copy_within(self.hop.., 0);
                self.filled -= self.hop;
            }
        }
    }
}

/// Takes as many samples as fit, says how many, and transforms the frame if they complete it.
struct Take<'a> {
    spectrum: &'a mut Spectrum,
    samples: &'a [f32],
}

impl WithSimd for Take<'_> {
    type Output = usize;

    /// The compiler vectorises these loops for whichever instructions were chosen.
    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> usize {
        let Spectrum { fft, unpairing, window, recent, filled, windowed, bins, scratch, magnitudes, .. } =
            self.spectrum;
        let count = self.samples.len().min(recent.len() - *filled);
        for (kept, &sample) in recent[*filled..].iter_mut().zip(self.samples) {
            *kept = audible(sample);
        }
        *filled += count;
        if *filled == recent.len() {
            let frame = &recent[recent.len() - window.len()..];
            let is_paired = windowed.len() < frame.len();
            if is_paired {
                let pairs = frame.as_chunks::<2>().0.iter().zip(window.as_chunks::<2>().0);
                for (point, (samples, weights)) in windowed.iter_mut().zip(pairs) {
                    *point = Complex32::new(samples[0] * weights[0], samples[1] * weights[1]);
                }
            } else {
                for ((point, sample), weight) in windowed.iter_mut().zip(frame).zip(window) {
                    *point = Complex32::from(sample * *weight);
                }
            }
            fft.process_outofplace_with_scratch(windowed, bins, scratch);
            if is_paired {
                unpairing.magnitudes(bins, magnitudes);
            } else {
                magnitudes
                    .iter_mut()
                    .zip(bins)
                    .for_each(|(magnitude, bin)| *magnitude = size(bin.re, bin.im));
            }
        }
        count
    }
}

/// Finds the magnitudes of a real frame from the transform of its samples in pairs. realfft does the same
/// without vectors, in as long as the transform itself takes.
#[derive(Clone)]
struct Unpairing {
    /// Half the cosine and sine of each bin's angle, up to the middle bin.
    twiddles: [Vec<f32>; 2],
    /// The real and the imaginary parts, kept apart so that they can be read backwards in vectors.
    parts: [Vec<f32>; 2],
    /// The upper magnitudes, from the top down.
    highs: Vec<f32>,
}

impl Unpairing {
    fn new(frame: usize) -> Self {
        let angles = || (1..=frame / 4).map(|bin| -TAU / frame as f64 * bin as f64);
        Self {
            twiddles: [f64::cos, f64::sin]
                .map(|part| angles().map(|angle| part(angle) as f32 / 2.0).collect()),
            parts: [vec![0.0; frame / 2], vec![0.0; frame / 2]],
            highs: vec![0.0; frame / 4],
        }
    }

    #[inline(always)]
    fn magnitudes(&mut self, bins: &[Complex32], magnitudes: &mut [f32]) {
        let Self { twiddles: [cosines, sines], parts: [reals, imaginaries], highs } = self;
        for ((real, imaginary), bin) in reals.iter_mut().zip(&mut *imaginaries).zip(bins) {
            *real = bin.re;
            *imaginary = bin.im;
        }
        let last = bins.len();
        magnitudes[0] = (bins[0].re + bins[0].im).abs();
        magnitudes[last] = (bins[0].re - bins[0].im).abs();
        // Each bin and its mirror image give two magnitudes. The middle one is its own image.
        let count = last / 2;
        let (up, down) = (1..1 + count, last - count..last);
        let (low_reals, low_imaginaries) = (&reals[up.clone()], &imaginaries[up.clone()]);
        let (high_reals, high_imaginaries) = (&reals[down.clone()], &imaginaries[down.clone()]);
        let (cosines, sines, lows, highs) =
            (&cosines[..count], &sines[..count], &mut magnitudes[up], &mut highs[..count]);
        for at in 0..count {
            let bin = Complex32::new(low_reals[at], low_imaginaries[at]);
            let mirror = Complex32::new(high_reals[count - 1 - at], high_imaginaries[count - 1 - at]);
            let (sum, difference) = (bin + mirror, bin - mirror);
            let even = Complex32::new(0.5 * sum.re, 0.5 * difference.im);
            let odd = Complex32::new(sum.im, -difference.re) * Complex32::new(cosines[at], sines[at]);
            lows[at] = size(even.re + odd.re, even.im + odd.im);
            highs[at] = size(even.re - odd.re, even.im - odd.im);
        }
        magnitudes[down].iter_mut().zip(highs.iter().rev()).for_each(|(magnitude, high)| *magnitude = *high);
    }
}

/// Without the care of `hypot`, which does not vectorise.
#[inline(always)]
fn size(real: f32, imaginary: f32) -> f32 {
    (real * real + imaginary * imaginary).sqrt()
}
