//! The first milliseconds of a hit.

use std::array::from_fn;

use super::bands::{BANDS, BandHistory, Bands, decibels, freedom, larger, mean_excess_db, sum, widths_hz};
use super::character::brightness;
use super::onset::Onset;

pub const SLICES: usize = 5;
pub type Slices = [Bands; SLICES];
/// Where the slices of a hit begin and end, in frames after its onset.
const EDGE_FRAMES: [usize; SLICES + 1] = [0, 5, 10, 18, 31, 48];
/// What was ringing is measured over this many frames before the onset.
const BEFORE_FRAMES: usize = 30;
/// A band keeps this share of its power however much was ringing in it.
const LEAST_FRESH_SHARE: f32 = 0.01;
/// A hit is the player's own if it passes the bleed by this, as a mean over the bands.
const OVER_BLEED_DB: f32 = 1.0;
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

    /// Each band's mean power over the slices that it hears.
    pub fn mean(self, slices: &Slices) -> Bands {
        let mut energies = [0.0; BANDS];
        for (slice, powers) in slices.iter().enumerate().take(self.slices()) {
            energies.iter_mut().zip(powers).for_each(|(sum, power)| *sum += power * frames_in(slice) as f32);
        }
        from_fn(|band| energies[band] / self.frames() as f32)
    }

    pub(super) fn slices(self) -> usize {
        [2, 3, 5][self as usize]
    }
}

/// Band powers around an onset.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    /// It was there when listening began.
    pub is_opening: bool,
    /// In a lesson, how long after its onset the same stroke last triggered again. 0 if it only did so before.
    pub rebound_frames: Option<u8>,
    pub before: Bands,
    pub slices: Slices,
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
            rebound_frames: None,
            before: history.mean(heard + 1, BEFORE_FRAMES),
            slices: from_fn(slice),
        }
    }

    pub fn level_db(&self, response: Response) -> f32 {
        decibels(sum(&response.mean(&self.fresh())))
    }

    /// How abruptly it stands out from what was sounding, from 0 to 20 dB.
    pub fn rise_db(&self, response: Response) -> f32 {
        mean_excess_db(&response.mean(&self.slices), &self.sounding())
    }

    /// By how much what it adds to the sound passes `bleed`, from 0 to 20 dB.
    pub fn excess_db(&self, bleed: &Bands, response: Response) -> f32 {
        let (powers, sounding) = (response.mean(&self.slices), self.sounding());
        mean_excess_db(&from_fn(|band| powers[band] - sounding[band]), bleed)
    }

    /// Whether what it adds to the sound is more than `bleed` could.
    pub fn stands_out_from(&self, bleed: &Bands, response: Response) -> bool {
        self.excess_db(bleed, response) >= OVER_BLEED_DB
    }

    /// Of the body, after the attack. From 0 to 1.
    pub fn brightness(&self) -> f32 {
        brightness(&self.fresh()[SLICES - 1])
    }

    /// The share of the bands that the body fills to within 15 dB.
    pub fn noisiness(&self) -> f32 {
        let powers = self.fresh()[SLICES - 1];
        let strongest = powers.into_iter().fold(0.0, larger);
        powers.iter().filter(|&&power| power > 0.03 * strongest).count() as f32 / BANDS as f32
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

    /// What goes on from before it. A hit may choke that.
    pub fn ringing(&self) -> Slices {
        let sounding = self.sounding();
        each(|slice, band| sounding[band].min(self.slices[slice][band]))
    }

    /// What it adds to the ringing.
    pub fn fresh(&self) -> Slices {
        let sounding = self.sounding();
        each(|slice, band| without(self.slices[slice][band], sounding[band]))
    }

    /// What came before it, unless it is an opening: before that lies only the start of the same sound.
    pub fn sounding(&self) -> Bands {
        if self.is_opening { [0.0; BANDS] } else { self.before }
    }
}

/// The slices of a drum that is struck this many frames after the onset. Its last slice goes on.
pub fn delayed(slices: &Slices, frames: f32) -> Slices {
    from_fn(|slice| {
        let [start, end] = [slice, slice + 1].map(|edge| EDGE_FRAMES[edge] as f32 - frames);
        let mut powers = [0.0; BANDS];
        for (own, edges) in slices.iter().zip(EDGE_FRAMES.array_windows::<2>()) {
            let share = (end.min(edges[1] as f32) - start.max(edges[0] as f32)).max(0.0) / (end - start);
            powers.iter_mut().zip(own).for_each(|(power, own)| *power += share * own);
        }
        powers
    })
}

/// How many independent values each band takes in each slice.
pub fn slice_freedoms() -> Slices {
    let widths_hz = widths_hz();
    each(|slice, band| freedom(widths_hz[band], frames_in(slice)))
}

/// The `value` of each slice and band, in loops that vectorise.
#[inline(always)]
pub fn each(value: impl Fn(usize, usize) -> f32) -> Slices {
    let mut slices = [[0.0; BANDS]; SLICES];
    for (slice, values) in slices.iter_mut().enumerate() {
        for (band, own) in values.iter_mut().enumerate() {
            *own = value(slice, band);
        }
    }
    slices
}

fn frames_in(slice: usize) -> usize {
    EDGE_FRAMES[slice + 1] - EDGE_FRAMES[slice]
}

#[inline(always)]
pub(super) fn without(power: f32, ringing: f32) -> f32 {
    larger(power - ringing, LEAST_FRESH_SHARE * power)
}
