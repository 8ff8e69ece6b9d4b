//! The first milliseconds of a hit, and how well a template explains them.

use std::array::from_fn;

use super::bands::{BANDS, BandHistory, Bands, decibels, freedoms, larger, sum};
use super::character::brightness;
use super::onset::Onset;

pub const SLICES: usize = 5;
/// Where the slices of a hit begin and end, in frames after its onset.
const EDGE_FRAMES: [usize; SLICES + 1] = [0, 5, 10, 18, 31, 48];
/// What was ringing is measured over this many frames before the onset.
const BEFORE_FRAMES: usize = 30;
/// A band keeps this share of its power however much was ringing in it.
const LEAST_FRESH_SHARE: f32 = 0.01;
/// Ringing is restless, most of all in narrow bands, so a misfit in it counts for less.
const RINGING_VARIANCE: f32 = 5.2;
/// A slice counts by this power of its lateness, since the drum that matters may come late.
const LATENESS_EXPONENT: f32 = 0.7;

/// How long after its onset a hit is named. Longer is surer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Response {
    Ms6,
    #[default]
    Ms10,
    Ms25,
}

impl Response {
    pub const ALL: [Self; 3] = [Self::Ms6, Self::Ms10, Self::Ms25];

    pub fn milliseconds(self) -> u32 {
        [6, 10, 25][self as usize]
    }

    /// A millisecond short of the response, which leaves room for an onset that was placed late.
    pub fn frames(self) -> usize {
        EDGE_FRAMES[self.slices()]
    }

    /// How many of a template's features it hears.
    pub fn features(self) -> usize {
        self.slices() * BANDS
    }

    /// What each slice counts for.
    pub fn emphases(self) -> [f32; SLICES] {
        from_fn(|slice| (EDGE_FRAMES[slice + 1] as f32 / self.frames() as f32).powf(LATENESS_EXPONENT))
    }

    fn slices(self) -> usize {
        [2, 3, 5][self as usize]
    }
}

/// Band powers around an onset.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    /// It was there when listening began.
    pub is_opening: bool,
    /// As its onset's.
    pub rebound_frames: Option<u8>,
    pub before: Bands,
    pub slices: [Bands; SLICES],
}

impl Hit {
    pub const FEATURES: usize = SLICES * BANDS;

    /// Slices that have not yet been heard are empty.
    pub fn at(onset: Onset, history: &BandHistory) -> Self {
        let heard = (history.frames() - onset.frame) as usize;
        let slice = |slice: usize| match heard.checked_sub(EDGE_FRAMES[slice + 1]) {
            Some(age) => history.mean(age, frames_in(slice)),
            None => [0.0; BANDS],
        };
        Self {
            is_opening: onset.is_opening,
            rebound_frames: onset.rebound_frames,
            before: history.mean(heard + 1, BEFORE_FRAMES),
            slices: from_fn(slice),
        }
    }

    pub fn level_db(&self, response: Response) -> f32 {
        let energy = |slice| sum(&self.fresh(slice)) * frames_in(slice) as f32;
        decibels((0..response.slices()).map(energy).sum::<f32>() / response.frames() as f32)
    }

    /// Of the body, after the attack. From 0 to 1.
    pub fn brightness(&self) -> f32 {
        brightness(&self.fresh(SLICES - 1))
    }

    /// The share of the bands that the body fills to within 15 dB.
    pub fn noisiness(&self) -> f32 {
        let powers = self.fresh(SLICES - 1);
        let strongest = powers.into_iter().fold(0.0, larger);
        powers.iter().filter(|&&power| power > 0.03 * strongest).count() as f32 / BANDS as f32
    }

    /// The hit as it would sound alone, with its loudness divided out. Shorter responses use only
    /// the first features.
    pub fn template(&self) -> [f32; Self::FEATURES] {
        let Weighed { fresh, .. } = self.weighed();
        let features = fresh.as_flattened();
        let length = features.iter().map(|feature| feature * feature).sum::<f32>().sqrt().max(1e-12);
        from_fn(|index| features[index] / length)
    }

    /// As it would have been heard had its onset been placed this many frames later.
    pub fn later(&self, frames: usize) -> Self {
        let blend = |slice: usize| {
            let (own, next) = (&self.slices[slice], &self.slices[(slice + 1).min(SLICES - 1)]);
            let share = frames as f32 / frames_in(slice) as f32;
            from_fn(|band| own[band] + share * (next[band] - own[band]))
        };
        Self { slices: from_fn(blend), ..*self }
    }

    pub fn comparison(&self, response: Response) -> Comparison {
        let Weighed { weights, heard, ringing, fresh } = self.weighed();
        let emphases = response.emphases();
        let energy = |slice: usize| emphases[slice].powi(2) * sum(&heard[slice].map(f32::sqrt));
        let energy: f32 = (0..response.slices()).map(energy).sum();
        let restless = RINGING_VARIANCE * response.features() as f32;
        Comparison {
            slices: response.slices(),
            fresh,
            clearness: each(|slice, band| {
                (emphases[slice] * heard[slice][band] / (heard[slice][band] + ringing[slice][band])).powi(2)
            }),
            heard: heard.map(|powers| powers.map(fourth_root)),
            scales: each(|slice, band| {
                let unrest = restless * ringing[slice][band].sqrt() / weights[slice][band];
                (energy / emphases[slice].powi(2) + unrest).sqrt().recip()
            }),
            ringing,
        }
    }

    fn weighed(&self) -> Weighed {
        let weights: [Bands; SLICES] = from_fn(|slice| freedoms(frames_in(slice)).map(f32::sqrt));
        let weighed = |power: f32, slice: usize, band: usize| power * weights[slice][band] + 1e-20;
        // A hit may choke what was ringing. Before an opening lies only the start of the same sound.
        let before = if self.is_opening { [0.0; BANDS] } else { self.before };
        let ringing = each(|slice, band| weighed(before[band].min(self.slices[slice][band]), slice, band));
        let heard = each(|slice, band| weighed(self.slices[slice][band], slice, band));
        let fresh = from_fn(|slice| without(&heard[slice], &ringing[slice]).map(|power| power.sqrt().sqrt()));
        Weighed { weights, heard, ringing, fresh }
    }

    fn fresh(&self, slice: usize) -> Bands {
        without(&self.slices[slice], &self.before)
    }
}

/// A hit's powers, scaled so that steadier bands count for more.
struct Weighed {
    weights: [Bands; SLICES],
    heard: [Bands; SLICES],
    ringing: [Bands; SLICES],
    /// Fourth roots of what was heard beyond the ringing.
    fresh: [Bands; SLICES],
}

fn each(value: impl Fn(usize, usize) -> f32) -> [Bands; SLICES] {
    from_fn(|slice| from_fn(|band| value(slice, band)))
}

fn frames_in(slice: usize) -> usize {
    EDGE_FRAMES[slice + 1] - EDGE_FRAMES[slice]
}

fn without(powers: &Bands, ringing: &Bands) -> Bands {
    from_fn(|band| larger(powers[band] - ringing[band], LEAST_FRESH_SHARE * powers[band]))
}

/// Within 4%, from a float's bits. Both sides of a comparison err alike, and it is ten times as quick.
#[inline(always)]
fn fourth_root(power: f32) -> f32 {
    f32::from_bits((power.to_bits() >> 2) + 0x2F9B_374E)
}

/// A hit, ready to be held against many templates.
///
/// Taking the ringing out of a hit leaves noise wherever the ringing was the louder. So the ringing
/// is added to each template instead, and bands that it masks then say nothing for or against.
/// Features are fourth roots of power: power itself sees only the strongest band, and decibels see
/// mostly noise.
pub struct Comparison {
    slices: usize,
    heard: [Bands; SLICES],
    ringing: [Bands; SLICES],
    fresh: [Bands; SLICES],
    /// How far each feature can be trusted for the hit's loudness, from 0 to 1.
    clearness: [Bands; SLICES],
    /// What an error in each feature counts for.
    scales: [Bands; SLICES],
}

impl Comparison {
    /// The share of what was heard that the template, at its best loudness, does not explain.
    #[inline(always)]
    pub fn misfit(&self, template: &[f32]) -> f32 {
        let mut squares = [0.0; BANDS];
        self.each_error(template, |_, band, error| squares[band] += error * error);
        sum(&squares).sqrt()
    }

    /// The parts of the misfit, laid out as the template is.
    #[inline(always)]
    pub fn errors(&self, template: &[f32]) -> [Bands; SLICES] {
        let mut errors = [[0.0; BANDS]; SLICES];
        self.each_error(template, |slice, band, error| errors[slice][band] = error);
        errors
    }

    #[inline(always)]
    fn each_error(&self, template: &[f32], mut visit: impl FnMut(usize, usize, f32)) {
        let template = template.as_chunks::<BANDS>().0.iter().zip(0..self.slices.min(SLICES));
        let [mut shared, mut own] = [[0.0; BANDS]; 2];
        for (features, slice) in template.clone() {
            for band in 0..BANDS {
                let trusted = features[band] * self.clearness[slice][band];
                shared[band] += trusted * self.fresh[slice][band];
                own[band] += trusted * features[band];
            }
        }
        let gain = sum(&shared) / (sum(&own) + 1e-20);
        for (features, slice) in template {
            for (band, feature) in features.iter().enumerate() {
                // The offset keeps the fourth power of an empty band from being denormal.
                let amplitude = (gain * feature + 1e-8).powi(2);
                let expected = fourth_root(amplitude * amplitude + self.ringing[slice][band]);
                visit(slice, band, (expected - self.heard[slice][band]) * self.scales[slice][band]);
            }
        }
    }
}
