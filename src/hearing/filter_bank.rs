//! Band powers every half millisecond: far quicker than any useful Fourier transform.

use std::array::from_fn;
use std::f32::consts::{PI, TAU};

use super::spectrum::AUDIBLE;

pub const BANDS: usize = 32;
/// One number a band, lowest first.
pub type Bands = [f32; BANDS];
/// Every window is a count of these frames, so a map works at any sample rate.
pub const FRAMES_PER_SECOND: usize = 2000;
/// A quarter of a second, which covers the longest look back.
const HISTORY: usize = 256;

const LOWEST_HZ: f32 = 45.0;
const HIGHEST_HZ: f32 = 16_000.0;
/// Bands are evenly spaced below this and logarithmically above, so that low ones answer quickly.
const KNEE_HZ: f32 = 200.0;
/// Each pole's width, in band spacings.
const POLE_WIDTH: f32 = 0.93;
/// States this small are zeroed, long before they or their squares turn denormal.
const SPENT: f32 = 1e-12;

fn spacing() -> f32 {
    ((HIGHEST_HZ + KNEE_HZ) / (LOWEST_HZ + KNEE_HZ)).ln() / (BANDS - 1) as f32
}

pub fn centres_hz() -> Bands {
    from_fn(|band| (LOWEST_HZ + KNEE_HZ) * (spacing() * band as f32).exp() - KNEE_HZ)
}

/// How many independent values each band takes in `frames` of noise. Few make a restless level.
pub fn freedoms(frames: usize) -> Bands {
    let seconds = frames as f32 / FRAMES_PER_SECOND as f32;
    centres_hz().map(|centre| 1.0 + 0.64 * POLE_WIDTH * (centre + KNEE_HZ) * spacing() * seconds)
}

#[derive(Clone, Copy, Default)]
struct Complex {
    re: Bands,
    im: Bands,
}

/// Two complex poles a band, which give a smooth envelope, after a difference, which removes DC.
pub struct FilterBank {
    arch: pulp::Arch,
    poles: Complex,
    gains: Bands,
    stages: [Complex; 2],
    last_sample: Option<f32>,
    samples_per_frame: f64,
    /// The frame being filled. Whole frames are filtered, so the host's blocks leave no trace.
    samples: Vec<f32>,
    history: Box<[Bands; HISTORY]>,
    frames: u64,
}

impl FilterBank {
    /// Bands above the sample rate's range stay empty.
    pub fn new(sample_rate: f32) -> Self {
        let centres = centres_hz();
        let radii = centres.map(|hz| (-PI * POLE_WIDTH * (hz + KNEE_HZ) * spacing() / sample_rate).exp());
        let angles = centres.map(|hz| TAU * hz / sample_rate);
        let gain = |band: usize| (1.0 - radii[band]).powi(2) / (2.0 * (angles[band] / 2.0).sin());
        let samples_per_frame = f64::from(sample_rate) / FRAMES_PER_SECOND as f64;
        Self {
            arch: pulp::Arch::new(),
            poles: Complex {
                re: from_fn(|band| radii[band] * angles[band].cos()),
                im: from_fn(|band| radii[band] * angles[band].sin()),
            },
            gains: from_fn(|band| if angles[band] < 0.95 * PI { gain(band) } else { 0.0 }),
            stages: Default::default(),
            last_sample: None,
            samples_per_frame,
            samples: Vec::with_capacity(samples_per_frame as usize + 2),
            history: Box::new([[0.0; BANDS]; HISTORY]),
            frames: 0,
        }
    }

    pub fn reset(&mut self) {
        self.stages = Default::default();
        self.last_sample = None;
        self.samples.clear();
        self.history.fill([0.0; BANDS]);
        self.frames = 0;
    }

    /// Frames completed so far.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    pub fn first_sample_of(&self, frame: u64) -> u64 {
        (frame as f64 * self.samples_per_frame) as u64
    }

    /// Takes samples up to the end of a frame. Returns how many, and whether they completed it.
    pub fn take(&mut self, samples: &[f32]) -> (usize, bool) {
        let length = (self.first_sample_of(self.frames + 1) - self.first_sample_of(self.frames)) as usize;
        let taken = samples.len().min(length - self.samples.len());
        let audible = |&sample: &f32| if AUDIBLE.contains(&sample.abs()) { sample } else { 0.0 };
        self.samples.extend(samples[..taken].iter().map(audible));
        let complete = self.samples.len() == length;
        if complete {
            self.arch.dispatch(
                #[inline(always)]
                || self.filter_frame(),
            );
        }
        (taken, complete)
    }

    /// The powers of an earlier frame: `age` 0 is the newest.
    #[inline(always)]
    pub fn frame(&self, age: usize) -> &Bands {
        &self.history[(self.frames as usize).wrapping_sub(age + 1) % HISTORY]
    }

    /// The mean powers of `count` frames, of which the newest has this `age`.
    #[inline(always)]
    pub fn mean(&self, age: usize, count: usize) -> Bands {
        let mut sum = [0.0; BANDS];
        for age in age..age + count {
            sum.iter_mut().zip(self.frame(age)).for_each(|(sum, power)| *sum += power);
        }
        let share = 1.0 / count as f32;
        sum.iter_mut().for_each(|sum| *sum *= share);
        sum
    }

    #[inline(always)]
    fn filter_frame(&mut self) {
        let mut last = self.last_sample.unwrap_or_else(|| self.offset_at_start());
        let ([mut first, mut second], poles, gains) = (self.stages, self.poles, self.gains);
        let mut powers = [0.0; BANDS];
        for &sample in &self.samples {
            let step = sample - last;
            last = sample;
            for band in 0..BANDS {
                let turn = |stage: &Complex| {
                    let (re, im) = (stage.re[band], stage.im[band]);
                    (poles.re[band] * re - poles.im[band] * im, poles.re[band] * im + poles.im[band] * re)
                };
                let (a, b) = (turn(&first), turn(&second));
                (first.re[band], first.im[band]) = (a.0 + step * gains[band], a.1);
                (second.re[band], second.im[band]) = (b.0 + first.re[band], b.1 + a.1);
                powers[band] += second.re[band] * second.re[band] + second.im[band] * second.im[band];
            }
        }
        for part in [&mut first.re, &mut first.im, &mut second.re, &mut second.im] {
            part.iter_mut().for_each(|state| *state = if state.abs() < SPENT { 0.0 } else { *state });
        }
        // A complex filter passes half of a real signal's power.
        let scale = 2.0 / self.samples.len() as f32;
        powers.iter_mut().for_each(|power| *power *= scale);
        self.history[self.frames as usize % HISTORY] = powers;
        (self.stages, self.last_sample) = ([first, second], Some(last));
        self.samples.clear();
        self.frames += 1;
    }

    /// A DC offset must not click as listening starts, and a hit on sample 0 must keep its attack.
    /// Only an offset shows in both the first sample and the first frame's mean.
    fn offset_at_start(&self) -> f32 {
        let first = self.samples.first().copied().unwrap_or(0.0);
        (self.samples.iter().sum::<f32>() / self.samples.len() as f32).clamp(first.min(0.0), first.max(0.0))
    }
}

/// The sum over the bands, in an order that vectorises.
#[inline(always)]
pub fn sum(bands: &Bands) -> f32 {
    let eighth = |lane: usize| (bands[lane] + bands[lane + 8]) + (bands[lane + 16] + bands[lane + 24]);
    from_fn::<_, 8, _>(eighth).iter().sum()
}

/// A power in dB, and never below -150.
pub fn decibels(power: f32) -> f32 {
    10.0 * power.max(1e-15).log10()
}

pub fn power(decibels: f32) -> f32 {
    (decibels * (std::f32::consts::LN_10 / 10.0)).exp()
}
