//! The first milliseconds of a hit, and the features that tell one drum from another.

use std::array::from_fn;

use serde::{Deserialize, Serialize};

use super::character::brightness;
use super::filter_bank::{BANDS, Bands, FilterBank, decibels, sum};
use super::onsets::Onset;

pub const SLICES: usize = 6;
/// Where the slices of a hit begin and end, in frames after its onset.
pub const SLICE_EDGES: [usize; SLICES + 1] = [0, 3, 6, 11, 19, 32, 49];
/// What was ringing is measured over this many frames before the onset.
const BEFORE: usize = 20;
/// A band keeps this share of its power however much was ringing in it.
const KEPT: f32 = 0.03;
/// Between power, which sees only the strongest band, and decibels, which see mostly noise.
const COMPRESSION: f32 = 0.3;

/// How long after its onset a hit is named. Longer is surer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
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

    pub fn slices(self) -> usize {
        [3, 4, 6][self as usize]
    }

    /// One frame short of the response, which leaves room for an onset that was placed late.
    pub fn frames(self) -> usize {
        SLICE_EDGES[self.slices()]
    }
}

/// Band powers around an onset.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    pub before: Bands,
    pub slices: [Bands; SLICES],
}

impl Hit {
    /// Slices that have not yet been heard are empty.
    pub fn at(onset: Onset, bank: &FilterBank) -> Self {
        let heard = (bank.frames() - onset.frame) as usize;
        let slice = |slice: usize| match heard.checked_sub(SLICE_EDGES[slice + 1]) {
            Some(age) => bank.mean(age, SLICE_EDGES[slice + 1] - SLICE_EDGES[slice]),
            None => [0.0; BANDS],
        };
        Self { before: bank.mean(heard + 1, BEFORE), slices: from_fn(slice) }
    }

    /// A slice without what was already ringing.
    pub fn fresh(&self, slice: usize) -> Bands {
        let powers = &self.slices[slice];
        from_fn(|band| (powers[band] - self.before[band]).max(KEPT * powers[band]))
    }

    pub fn level_db(&self, response: Response) -> f32 {
        let energy = |slice| sum(&self.fresh(slice)) * (SLICE_EDGES[slice + 1] - SLICE_EDGES[slice]) as f32;
        decibels((0..response.slices()).map(energy).sum::<f32>() / response.frames() as f32)
    }

    /// Of the body, after the attack. From 0 to 1.
    pub fn brightness(&self) -> f32 {
        brightness(&self.fresh(SLICES - 1))
    }

    /// The share of the bands that the body fills to within 25 dB.
    pub fn noisiness(&self) -> f32 {
        let powers = self.fresh(SLICES - 1);
        let strongest = powers.iter().fold(0.0, |top: f32, &power| top.max(power));
        powers.iter().filter(|&&power| power > 0.003 * strongest).count() as f32 / BANDS as f32
    }

    /// Fills one feature a band for as many slices as fit. Loudness is divided out.
    pub fn describe(&self, features: &mut [f32]) {
        for (slice, features) in features.as_chunks_mut().0.iter_mut().enumerate() {
            *features = self.fresh(slice).map(|power| power.powf(COMPRESSION));
        }
        let length = features.iter().map(|feature| feature * feature).sum::<f32>().sqrt().max(1e-12);
        features.iter_mut().for_each(|feature| *feature /= length);
    }
}
