//! Band powers every half millisecond: far sooner than any useful Fourier transform has them.

use std::array::from_fn;
use std::f32::consts::{PI, TAU};

use super::bands::{BANDS, BandHistory, Bands, FRAMES_PER_SECOND, centres_hz, vectorised, widths_hz};
use super::input::audible;

/// Two equal poles pass a band this much narrower than one does.
const NARROWING: f32 = 0.644;
/// What is slower than this is an offset.
const OFFSET_HZ: f32 = 10.0;
/// States this small are zeroed, long before they or their squares turn denormal.
const DENORMAL_THRESHOLD: f32 = 1e-12;
/// Frames of the waveform that are remembered: more than the debounce after a hit.
const KEPT_FRAMES: usize = 128;

/// One complex number a band.
#[derive(Clone, Copy, Default)]
pub struct Phasors {
    pub re: Bands,
    pub im: Bands,
}

/// Two complex poles a band, which give a smooth envelope, after a difference, which removes DC and
/// keeps a kick out of the high bands.
pub struct FilterBank {
    poles: Phasors,
    gains: Bands,
    stages: [Phasors; 2],
    last_sample: Option<f32>,
    /// The last sample less the offset, and the share of that which is left a sample later.
    centred: f32,
    leak: f32,
    frame_length: usize,
    /// The frame being filled. Whole frames are filtered, so the host's blocks leave no trace.
    samples: Vec<f32>,
    powers: BandHistory,
    /// Each frame's summed squares, less the offset. Unlike the bands, they answer at once and do not ring.
    energies: [f32; KEPT_FRAMES],
}

impl FilterBank {
    /// The nearest rate that can be heard at.
    pub fn usable_rate(sample_rate: f32) -> f32 {
        if sample_rate > 4000.0 { sample_rate.min(768_000.0) } else { 4000.0 }
    }

    fn samples_in_frame(sample_rate: f32) -> usize {
        (sample_rate as usize / FRAMES_PER_SECOND).max(1)
    }

    /// A frame is a whole number of samples, and so may fall a little short of its share of a second.
    pub fn frame_seconds(sample_rate: f32) -> f64 {
        Self::samples_in_frame(Self::usable_rate(sample_rate)) as f64 / f64::from(sample_rate)
    }

    /// Bands above half the sample rate stay empty.
    pub fn new(sample_rate: f32) -> Self {
        let radii = widths_hz().map(|hz| (-PI * hz / NARROWING / sample_rate).exp());
        let angles = centres_hz().map(|hz| TAU * hz / sample_rate);
        let gain = |band: usize| (1.0 - radii[band]).powi(2) / (2.0 * (angles[band] / 2.0).sin());
        let frame_length = Self::samples_in_frame(sample_rate);
        Self {
            poles: Phasors {
                re: from_fn(|band| radii[band] * angles[band].cos()),
                im: from_fn(|band| radii[band] * angles[band].sin()),
            },
            gains: from_fn(|band| if angles[band] < 0.95 * PI { gain(band) } else { 0.0 }),
            stages: Default::default(),
            last_sample: None,
            centred: 0.0,
            leak: 1.0 - TAU * OFFSET_HZ / sample_rate,
            frame_length,
            samples: Vec::with_capacity(frame_length),
            powers: BandHistory::default(),
            energies: [0.0; KEPT_FRAMES],
        }
    }

    pub fn reset(&mut self) {
        self.stages = Default::default();
        self.last_sample = None;
        self.centred = 0.0;
        self.samples.clear();
        self.powers.clear();
        self.energies.fill(0.0);
    }

    /// In samples.
    pub fn frame_length(&self) -> usize {
        self.frame_length
    }

    pub fn powers(&self) -> &BandHistory {
        &self.powers
    }

    /// The waveform's energy in `count` frames, of which the newest has this `age`.
    #[inline(always)]
    pub fn energy(&self, age: usize, count: usize) -> f32 {
        let end = (self.powers.frames() as usize).saturating_sub(age);
        (end.saturating_sub(count)..end).map(|frame| self.energies[frame % KEPT_FRAMES]).sum()
    }

    /// Each band's output at the end of the newest frame.
    pub fn phasors(&self) -> &Phasors {
        &self.stages[1]
    }

    /// Takes samples up to the end of a frame. Returns how many, and whether they completed it.
    pub fn take(&mut self, samples: &[f32]) -> (usize, bool) {
        let taken = samples.len().min(self.frame_length - self.samples.len());
        self.samples.extend(samples[..taken].iter().map(|&sample| audible(sample)));
        let complete = self.samples.len() == self.frame_length;
        if complete {
            vectorised(
                #[inline(always)]
                || self.filter_frame(),
            );
        }
        (taken, complete)
    }

    #[inline(always)]
    fn filter_frame(&mut self) {
        let mut last = self.last_sample.unwrap_or_else(|| self.offset_at_start());
        let ([mut first, mut second], poles, gains) = (self.stages, self.poles, self.gains);
        let (mut powers, mut energy, mut centred) = ([0.0; BANDS], 0.0, self.centred);
        for &sample in &self.samples {
            let step = sample - last;
            last = sample;
            centred = centred * self.leak + step;
            energy += centred * centred;
            for band in 0..BANDS {
                let turn = |stage: &Phasors| {
                    let (re, im) = (stage.re[band], stage.im[band]);
                    (poles.re[band] * re - poles.im[band] * im, poles.re[band] * im + poles.im[band] * re)
                };
                let (a, b) = (turn(&first), turn(&second));
                first.re[band] = a.0 + step * gains[band];
                first.im[band] = a.1;
                second.re[band] = b.0 + first.re[band];
                second.im[band] = b.1 + a.1;
                powers[band] += second.re[band] * second.re[band] + second.im[band] * second.im[band];
            }
        }
        for part in [&mut first.re, &mut first.im, &mut second.re, &mut second.im] {
            part.iter_mut()
                .for_each(|state| *state = if state.abs() < DENORMAL_THRESHOLD { 0.0 } else { *state });
        }
        // A complex filter passes half of a real signal's power.
        let scale = 2.0 / self.frame_length as f32;
        powers.iter_mut().for_each(|power| *power *= scale);
        self.energies[self.powers.frames() as usize % KEPT_FRAMES] = energy;
        self.powers.push(powers);
        self.stages = [first, second];
        self.last_sample = Some(last);
        self.centred = if centred.abs() < DENORMAL_THRESHOLD { 0.0 } else { centred };
        self.samples.clear();
    }

    /// A DC offset must not click as listening starts, and a hit on sample 0 must keep its attack.
    /// Only an offset shows in both the first sample and the first frame's mean.
    fn offset_at_start(&self) -> f32 {
        let first = self.samples.first().copied().unwrap_or(0.0);
        (self.samples.iter().sum::<f32>() / self.frame_length as f32).clamp(first.min(0.0), first.max(0.0))
    }
}
