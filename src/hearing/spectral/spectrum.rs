//! A stream of samples, cut into frames and turned into magnitude spectra.

use std::f64::consts::TAU;
use std::ops::Range;
use std::sync::Arc;

use pulp::{Arch, Simd, WithSimd};
use realfft::num_complex::Complex32;
use realfft::{RealFftPlanner, RealToComplex};

/// Samples of any other size count as silence: below are denormals in the making, above is damage.
pub const AUDIBLE: Range<f32> = 1e-10..1e6;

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
    fft: Arc<dyn RealToComplex<f32>>,
    hop: usize,
    window: Vec<f32>,
    /// A frame is due when this fills.
    recent: Vec<f32>,
    filled: usize,
    windowed: Vec<f32>,
    bins: Vec<Complex32>,
    scratch: Vec<Complex32>,
    magnitudes: Vec<f32>,
}

impl Spectrum {
    /// Frames of `frame` samples, `hop` apart. Lengths with only small prime factors are fastest.
    pub fn new(frame: usize, hop: usize) -> Self {
        assert!(frame > 1 && hop > 0, "a frame has two samples or more, and moves on");
        let fft = RealFftPlanner::new().plan_fft_forward(frame);
        Self {
            arch: Arch::new(),
            hop,
            window: (0..frame).map(|n| (0.5 - 0.5 * (TAU * n as f64 / frame as f64).cos()) as f32).collect(),
            recent: vec![0.0; frame.max(hop)],
            filled: hop.saturating_sub(frame),
            windowed: fft.make_input_vec(),
            bins: fft.make_output_vec(),
            scratch: fft.make_scratch_vec(),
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
        let Spectrum { fft, window, recent, filled, windowed, bins, scratch, magnitudes, .. } = self.spectrum;
        let count = self.samples.len().min(recent.len() - *filled);
        for (kept, &sample) in recent[*filled..].iter_mut().zip(self.samples) {
            *kept = if AUDIBLE.contains(&sample.abs()) { sample } else { 0.0 };
        }
        *filled += count;
        if *filled == recent.len() {
            let frame = &recent[recent.len() - window.len()..];
            for ((windowed, sample), weight) in windowed.iter_mut().zip(frame).zip(window) {
                *windowed = sample * *weight;
            }
            // It fails only on buffers of other lengths than the plan's own.
            let _ = fft.process_with_scratch(windowed, bins, scratch);
            for (magnitude, bin) in magnitudes.iter_mut().zip(bins) {
                *magnitude = bin.norm_sqr().sqrt();
            }
        }
        count
    }
}
