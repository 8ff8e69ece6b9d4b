//! Which pitch classes sound, whatever the tuning. Runs on the audio thread; imports `spectrum`.

mod partials;
mod peaks;
mod registers;

use std::f32::consts::PI;

use ndarray::aview1;

use super::spectrum::Spectrum;
use crate::hearing::input::audible;
use partials::Partials;
use registers::{Layers, Registers};

/// The notes of chords lie well under half of this, so the input is first thinned to about this rate.
const THINNED_HZ: f32 = 5512.5;
const FILTER_STEPS: usize = 8;
/// A frame of eight hops parts the notes of a low guitar chord, and still names it within 250 ms.
const HOP_S: f32 = 0.0232;
const HOPS_A_FRAME: usize = 8;

/// Allocates only in [`Chroma::new`].
pub struct Chroma {
    /// Thinning keeps one sample in `step`, after the low-pass filter `taps`.
    step: usize,
    taps: Vec<f32>,
    input: Vec<f32>,
    filled: usize,
    thinned: Vec<f32>,
    spectrum: Spectrum,
    partials: Partials,
    registers: Registers,
}

impl Chroma {
    pub fn new(sample_rate: f32) -> Self {
        let step = ((sample_rate / THINNED_HZ).round() as usize).max(1);
        let thinned_hz = sample_rate / step as f32;
        let hop = 16 * ((thinned_hz * HOP_S / 16.0).round() as usize).max(1);
        let frame = hop * HOPS_A_FRAME;
        let length = FILTER_STEPS * step;
        let tap = |n: usize| {
            let x = PI * (n as f32 + 0.5 - length as f32 / 2.0) / step as f32;
            x.sin() / x / step as f32 * (x / FILTER_STEPS as f32).cos().powi(2)
        };
        let mut chroma = Self {
            step,
            taps: (0..length).map(tap).collect(),
            input: vec![0.0; (hop - 1) * step + length],
            filled: 0,
            thinned: vec![0.0; hop],
            spectrum: Spectrum::new(frame, hop),
            partials: Partials::new(thinned_hz, frame),
            registers: Registers::new(thinned_hz, frame),
        };
        chroma.reset();
        chroma
    }

    /// Starts again, as after silence.
    pub fn reset(&mut self) {
        self.input.fill(0.0);
        self.filled = self.input.len() - self.thinned.len() * self.step;
        self.thinned.fill(0.0);
        self.spectrum.reset();
        (1..HOPS_A_FRAME).for_each(|_| self.spectrum.hear(&self.thinned, |_, _| ()));
        self.partials.reset();
        self.registers.reset();
    }

    /// About every 23 ms, calls `heard` with the offset of the frame's last sample, and pitch classes
    /// from C in two forms. In the first the strongest is 1, and all are 0 unless the sound is clearly pitched.
    /// The second has whatever sounds, by register, and is all 0 only in silence.
    pub fn hear(&mut self, samples: &[f32], mut heard: impl FnMut(usize, &[f32; 12], &Layers)) {
        let mut taken = 0;
        while taken < samples.len() {
            let count = (self.input.len() - self.filled).min(samples.len() - taken);
            for (kept, &sample) in self.input[self.filled..].iter_mut().zip(&samples[taken..]) {
                *kept = audible(sample);
            }
            taken += count;
            self.filled += count;
            if self.filled == self.input.len() {
                self.thin();
                let Self { spectrum, thinned, partials, registers, .. } = self;
                spectrum.hear(thinned, |_, frame| {
                    let tones = partials.hear(frame.magnitudes);
                    heard(taken - 1, &tones, &registers.hear(frame, partials));
                });
            }
        }
    }

    fn thin(&mut self) {
        let (step, taps) = (self.step, aview1(&self.taps));
        for (thinned, span) in self.thinned.iter_mut().zip(self.input.windows(taps.len()).step_by(step)) {
            *thinned = taps.dot(&aview1(span));
        }
        let used = self.thinned.len() * step;
        self.input.copy_within(used.., 0);
        self.filled -= used;
    }
}
