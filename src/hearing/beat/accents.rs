//! Band powers in, a hundred accents a second out.

use std::array::from_fn;
use std::ops::Range;

use super::stroke::{AIR, CHANGE, FORCE, MARKS, Marks, RING, STRUCK};
use crate::hearing::bands::{BANDS, BandHistory, Bands, larger, power, sum};

/// One frame of beat features.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Accent {
    /// How much louder the bands grew 60 ms ago, on no fixed scale: an onset envelope.
    pub rise: f32,
    pub(super) struck: Option<Struck>,
}

/// A stroke that has had the time to show what it is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Struck {
    pub age_frames: f32,
    pub weight: f32,
    pub marks: Marks,
    /// So much louder than all before it that those were only the room.
    pub is_first: bool,
    pub doubt: f32,
}

/// The bands of each register, in the order of the marks.
const REGISTERS: [Range<usize>; 4] = [0..3, 3..12, 12..24, 24..BANDS];
/// The bands under 2.5 kHz, which are narrow enough to tell chords apart.
const PITCHED_BANDS: usize = 18;
/// A swell is measured over this many frames on either side, which finds strings and distorted guitars.
const SWELL_FRAMES: usize = 7;
/// A stroke is the highest rise within this many frames.
const PEAK_FRAMES: usize = 5;
/// So this is its age in frames when it is found.
const FOUND_AGE: usize = SWELL_FRAMES - 1 + PEAK_FRAMES;
const KEPT_FRAMES: usize = FOUND_AGE + 4;
/// Keeps fading values from turning denormal, and quotients finite.
const TINY: f32 = 1e-9;

/// Finds strokes, and measures each against the recent ones, so that the input's gain does not matter.
#[derive(Default)]
pub struct Accents {
    /// The fourth root of each band's power, which grows about as loudness does. The newest comes first.
    loudness: [Bands; KEPT_FRAMES],
    rises: [f32; 2 * PEAK_FRAMES + 1],
    /// The rise that noise and beating strings bring between strokes.
    restlessness: f32,
    peak_rise: f32,
    peak_force: f32,
    register_peaks: [f32; 4],
    /// The spectrum that recent strokes left ringing.
    harmony: Bands,
}

impl Accents {
    /// How many of the filter bank's frames make one accent.
    pub const FRAMES: usize = 20;

    /// Call for every frame of the filter bank. What is under `gate_db` or `bleed` counts as silence.
    pub fn follow(&mut self, history: &BandHistory, gate_db: f32, bleed: Option<&Bands>) -> Option<Accent> {
        history.frames().is_multiple_of(Self::FRAMES as u64).then(|| {
            let mut powers = history.mean(0, Self::FRAMES);
            if let Some(bleed) = bleed {
                powers = from_fn(|band| larger(powers[band] - bleed[band], 0.0));
            }
            self.accent(&if sum(&powers) > power(gate_db) { powers } else { [0.0; BANDS] })
        })
    }

    /// Takes the mean band powers of the next 10 ms.
    pub fn accent(&mut self, powers: &Bands) -> Accent {
        self.loudness.copy_within(..KEPT_FRAMES - 1, 1);
        self.loudness[0] = powers.map(|power| power.sqrt().sqrt());
        let rise = self.rise();
        self.rises.copy_within(..2 * PEAK_FRAMES, 1);
        self.rises[0] = rise;
        // Strokes are capped, so as not to count as restlessness.
        let calm = rise.min(2.0_f32 * self.restlessness + 0.01_f32 * sum(&self.loudness[0]));
        self.restlessness = larger(self.restlessness + 0.045_f32 * (calm - self.restlessness), TINY);
        for peak in self.register_peaks.iter_mut().chain([&mut self.peak_force, &mut self.peak_rise]) {
            *peak = larger(*peak * (1.0 - 0.002_f32), TINY);
        }
        self.peak_rise = larger(self.peak_rise, rise);
        Accent { rise, struck: self.weight().map(|weight| self.struck(weight)) }
    }

    fn mean(&self, ages: Range<usize>) -> Bands {
        let share = 1.0 / ages.len() as f32;
        let frames = self.loudness[ages].iter();
        frames.fold([0.0; BANDS], |mean, frame| from_fn(|band| mean[band] + share * frame[band]))
    }

    fn loudest(&self, ages: Range<usize>) -> Bands {
        let frames = self.loudness[ages].iter();
        frames.fold([0.0; BANDS], |most, frame| from_fn(|band| larger(most[band], frame[band])))
    }

    /// The jump and the swell of each band. High bands count more, as they keep better time.
    fn rise(&self) -> f32 {
        let (now, then) = (&self.loudness[SWELL_FRAMES - 1], self.loudest(SWELL_FRAMES..SWELL_FRAMES + 3));
        let (after, before) = (self.mean(1..SWELL_FRAMES), self.mean(SWELL_FRAMES..2 * SWELL_FRAMES));
        sum(&from_fn(|band| {
            let grown = larger(now[band] - then[band], 0.0)
                + larger(after[band] - (1.0 + 0.01_f32) * before[band], 0.0);
            grown * (1.0 + band as f32 / BANDS as f32)
        }))
    }

    /// How much the stroke that has just been passed counts, if there is one.
    fn weight(&self) -> Option<f32> {
        let rise = self.rises[PEAK_FRAMES];
        let is_peak = self.rises[..PEAK_FRAMES].iter().all(|&later| later <= rise)
            && self.rises[PEAK_FRAMES + 1..].iter().all(|&earlier| earlier < rise);
        let clarity = (rise / self.restlessness - 1.5_f32) / 2.0_f32;
        let weight = clarity.min(1.0) * (rise / self.peak_rise / 0.4_f32).min(1.0);
        (is_peak && weight >= 0.15_f32).then_some(weight)
    }

    fn struck(&mut self, weight: f32) -> Struck {
        let attack = self.loudest(FOUND_AGE - 3..FOUND_AGE + 1);
        let (ringing, before) = (self.mean(0..5), self.loudest(FOUND_AGE + 1..KEPT_FRAMES));
        let growth: Bands = from_fn(|band| larger(attack[band] - before[band], 0.0));
        let force = sum(&growth);
        let is_first = force > 5.0_f32 * self.peak_force;
        self.peak_force = self.peak_force.max(force);
        let mut marks = [0.0; MARKS];
        for ((mark, bands), peak) in marks.iter_mut().zip(REGISTERS).zip(&mut self.register_peaks) {
            let grown = growth[bands.clone()].iter().sum::<f32>() / bands.len() as f32;
            *peak = peak.max(grown);
            // A register that is never played must not be turned up until it seems to be.
            *mark = (grown / peak.max(0.7_f32 * self.peak_force / BANDS as f32)).powf(2.0_f32);
        }
        marks[RING] = (sum(&ringing) / (sum(&attack) + TINY)).min(1.0).powi(4);
        marks[CHANGE] = self.change(&ringing);
        marks[FORCE] = (force / self.peak_force).powf(2.0_f32);
        marks[STRUCK] = 1.0;
        let [later, rise, earlier] = from_fn(|index| self.rises[PEAK_FRAMES - 1 + index]);
        let vertex = 0.5 * (earlier - later) / ((rise - earlier) + (rise - later));
        Struck {
            age_frames: (FOUND_AGE + 1) as f32 + 0.0_f32 + vertex,
            weight,
            marks,
            is_first,
            doubt: self.doubt(),
        }
    }

    /// A struck note keeps its spectrum as it dies away. Speech glides, and noise hisses.
    fn doubt(&self) -> f32 {
        let (late, early) = (self.mean(0..3), self.mean(6..9));
        let (late_sum, early_sum) = (sum(&late) + TINY, sum(&early) + TINY);
        let swell = sum(&from_fn(|band| larger(late[band] - early[band], 0.0))) / early_sum;
        let glide = sum(&from_fn(|band| larger(late[band] / late_sum - early[band] / early_sum, 0.0)));
        let hiss = early[REGISTERS[AIR].clone()].iter().sum::<f32>() / early_sum;
        2.5_f32
            + 60.0_f32 * ((glide + swell).min(0.5) - 0.1_f32).max(0.0)
            + 5.0_f32 * (hiss / 0.1 - 1.0).clamp(0.0, 1.0)
    }

    /// How much of what rings now did not ring after the last strokes.
    fn change(&mut self, ringing: &Bands) -> f32 {
        let pitched: Bands = from_fn(|band| if band < PITCHED_BANDS { ringing[band].powi(2) } else { 0.0 });
        let total = sum(&pitched) + TINY;
        let shape = pitched.map(|level| level / total);
        let new = sum(&from_fn(|band| larger(shape[band] - self.harmony[band], 0.0)));
        self.harmony = from_fn(|band| larger(shape[band], 0.85_f32 * self.harmony[band] + TINY));
        (4.0_f32 * new).min(1.0)
    }
}
