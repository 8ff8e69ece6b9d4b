//! The bands in which hits are heard, and their recent past.

use std::array::from_fn;

pub const BANDS: usize = 32;
/// One number a band, lowest first.
pub type Bands = [f32; BANDS];
/// Every window is a count of these frames, so a map works at any sample rate.
pub const FRAMES_PER_SECOND: usize = 2000;
/// An eighth of a second, which covers the longest look back.
const KEPT_FRAMES: usize = 256;

const LOWEST_HZ: f32 = 45.0;
const HIGHEST_HZ: f32 = 16_000.0;
/// Bands are evenly spaced below this and logarithmically above, so that low ones answer quickly.
const KNEE_HZ: f32 = 300.0;
/// Narrower bands part close toms better, and wider ones answer sooner.
const WIDTH_IN_SPACINGS: f32 = 0.6;

fn spacing() -> f32 {
    ((HIGHEST_HZ + KNEE_HZ) / (LOWEST_HZ + KNEE_HZ)).ln() / (BANDS - 1) as f32
}

pub fn centres_hz() -> Bands {
    let spacing = spacing();
    from_fn(|band| (LOWEST_HZ + KNEE_HZ) * (spacing * band as f32).exp() - KNEE_HZ)
}

pub fn widths_hz() -> Bands {
    let (centres_hz, spacing) = (centres_hz(), spacing());
    from_fn(|band| WIDTH_IN_SPACINGS * (centres_hz[band] + KNEE_HZ) * spacing)
}

/// How many independent values a band takes in `frames` of noise. Few make a restless level.
#[inline(always)]
pub fn freedom(width_hz: f32, frames: usize) -> f32 {
    1.0 + width_hz * frames as f32 / FRAMES_PER_SECOND as f32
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

/// By how much `powers` stand over `base`, as a mean over the bands. No band counts for more than 20 dB.
pub fn mean_excess_db(powers: &Bands, base: &Bands) -> f32 {
    sum(&from_fn(|band| (decibels(powers[band]) - decibels(base[band])).clamp(0.0, 20.0))) / BANDS as f32
}

/// Band powers, frame by frame. All was silent before the first.
pub struct BandHistory {
    ring: Box<[Bands; KEPT_FRAMES]>,
    frames: u64,
}

impl Default for BandHistory {
    fn default() -> Self {
        Self { ring: Box::new([[0.0; BANDS]; KEPT_FRAMES]), frames: 0 }
    }
}

impl BandHistory {
    pub fn clear(&mut self) {
        self.ring.fill([0.0; BANDS]);
        self.frames = 0;
    }

    #[inline(always)]
    pub fn push(&mut self, powers: Bands) {
        self.ring[self.frames as usize % KEPT_FRAMES] = powers;
        self.frames += 1;
    }

    /// How many frames it has been given.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// `age` 0 is the newest.
    #[inline(always)]
    pub fn frame(&self, age: usize) -> &Bands {
        &self.ring[(self.frames as usize).wrapping_sub(age + 1) % KEPT_FRAMES]
    }

    /// The mean of `count` frames, of which the newest has this `age`.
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
}

/// `f32::max` without its care for NaN, which costs three instructions in four.
#[inline(always)]
pub fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Runs `work` with the widest vectors that this processor has. Only what is inlined into it gains,
/// and `FnOnce` keeps the compiler from putting a shim in between.
#[inline(always)]
pub fn vectorised(work: impl FnOnce()) {
    pulp::Arch::new().dispatch(work);
}
