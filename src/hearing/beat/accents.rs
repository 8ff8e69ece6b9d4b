//! Band powers in, a hundred accents a second out.

use std::array::from_fn;
use std::ops::Range;

use super::stroke::{CHANGE, FORCE, MARKS, Marks, RING, STRUCK};
use crate::hearing::bands::{BANDS, BandHistory, Bands, larger, power, sum};

/// One frame of beat features.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Accent {
    /// How much louder the bands grew, in sones of no fixed scale: an onset envelope.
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
}

/// The bands of each register, in the order of the marks.
const REGISTERS: [Range<usize>; 4] = [0..3, 3..12, 12..24, 24..BANDS];
const KEPT: usize = 16;
/// A stroke is judged at this age in frames.
const RIPE: usize = 8;

#[derive(Default)]
pub struct Accents {
    /// The fourth root of each band's power, which grows about as loudness does. The newest comes first.
    loudness: [Bands; KEPT],
    rises: [f32; KEPT],
    /// The rise that noise and beating strings bring between strokes.
    restlessness: f32,
    peak: f32,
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
        self.loudness.copy_within(..KEPT - 1, 1);
        self.loudness[0] = powers.map(|power| power.sqrt().sqrt());
        let rise = sum(&self.growth(0..1, 2..5));
        self.rises.copy_within(..KEPT - 1, 1);
        self.rises[0] = rise;
        let calm = rise.min(0.06_f32 * sum(&self.loudness[0]));
        self.restlessness += 0.02_f32 * (calm - self.restlessness) + f32::MIN_POSITIVE * 100.0;
        for peak in self.register_peaks.iter_mut().chain([&mut self.peak]) {
            *peak = larger(*peak * 0.998_f32, 1e-9);
        }
        Accent { rise, struck: self.struck() }
    }

    fn loudest(&self, ages: Range<usize>) -> Bands {
        self.loudness[ages]
            .iter()
            .fold([0.0; BANDS], |most, frame| from_fn(|band| larger(most[band], frame[band])))
    }

    fn growth(&self, after: Range<usize>, before: Range<usize>) -> Bands {
        let (after, before) = (self.loudest(after), self.loudest(before));
        from_fn(|band| larger(after[band] - 1.03_f32 * before[band], 0.0))
    }

    fn struck(&mut self) -> Option<Struck> {
        let rise = self.rises[RIPE];
        let w = 4;
        let is_peak = self.rises[RIPE - w..RIPE].iter().all(|&later| later <= rise)
            && self.rises[RIPE + 1..=RIPE + w].iter().all(|&earlier| earlier < rise);
        let clarity = (rise / self.restlessness - 2.0_f32) / 4.0_f32;
        if !is_peak || clarity <= 0.0 {
            return None;
        }
        let growth = self.growth(RIPE - 3..RIPE + 1, RIPE + 2..RIPE + 5);
        let force = sum(&growth);
        let is_first = force > 5.0_f32 * self.peak;
        self.peak = self.peak.max(force);
        let weight = clarity.min(1.0) * (force / self.peak / 0.4_f32).min(1.0);
        if weight < 0.15_f32 {
            return None;
        }
        let mut marks = [0.0; MARKS];
        for ((mark, bands), peak) in marks.iter_mut().zip(REGISTERS).zip(&mut self.register_peaks) {
            let grown = growth[bands.clone()].iter().sum::<f32>() / bands.len() as f32;
            *peak = peak.max(grown);
            *mark = (grown / peak.max(0.7_f32 * self.peak / BANDS as f32)).powf(1.0_f32);
        }
        let (ringing, attack) = (self.loudest(0..3), self.loudest(RIPE - 3..RIPE + 1));
        marks[RING] = (sum(&ringing) / sum(&attack)).min(1.0).powi(4);
        marks[CHANGE] = self.change(&ringing);
        marks[FORCE] = force / self.peak;
        marks[STRUCK] = 1.0;
        let [later, _, earlier] = [RIPE - 1, RIPE, RIPE + 1].map(|age| self.rises[age]);
        let age_frames = RIPE as f32 + 1.3_f32 + (earlier - later) / (earlier + rise + later);
        Some(Struck { age_frames, weight, marks, is_first })
    }

    /// How much of what rings in the bands that tell pitches apart was not there after the last strokes.
    fn change(&mut self, ringing: &Bands) -> f32 {
        let pitched: Bands = from_fn(|band| if band < 18 { ringing[band].powi(2) } else { 0.0 });
        let total = sum(&pitched) + 1e-12;
        let shape = pitched.map(|level| level / total);
        let new = sum(&from_fn(|band| larger(shape[band] - self.harmony[band], 0.0)));
        self.harmony = from_fn(|band| larger(shape[band], 0.85_f32 * self.harmony[band]) + 1e-9);
        (4.0_f32 * new).min(1.0)
    }
}
