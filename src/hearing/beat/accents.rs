//! Band powers in, a hundred accents a second out.

use std::array::from_fn;
use std::ops::Range;

use super::stroke::{AIR, CHANGE, FORCE, MARKS, Marks, RING, STRUCK, Stroke, TINY};
use crate::hearing::bands::{BANDS, BandHistory, Bands, larger, power, sum};
use crate::hearing::growth::{growth, loudest, loudness};

/// One frame of beat features.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Accent {
    pub(super) struck: Option<Struck>,
}

/// A stroke that has had the time to show what it is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Struck {
    age_frames: f32,
    weight: f32,
    marks: Marks,
    doubt: f32,
    glide: f32,
    /// So much louder than all before it that those were only the room.
    pub is_first: bool,
}

impl Struck {
    pub fn stroke(self, now_s: f64, frame_s: f64) -> Stroke {
        let Self { age_frames, weight, marks, doubt, glide, .. } = self;
        Stroke { at_s: now_s - f64::from(age_frames) * frame_s, weight, marks, doubt, glide }
    }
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
/// The ages of its frames just after the attack, and of its last.
const EARLY: Range<usize> = 6..9;
const LATE: Range<usize> = 0..3;

/// The share by which peaks fade in a frame, and by which the restlessness follows.
const PEAK_FADE: f32 = 0.0027;
const RESTLESS_RATE: f32 = 0.055;
/// This share of the loudness is always taken for restlessness, since hum beats with the frames.
const RIPPLE: f32 = 0.008;
/// A stroke counts from this many times the restlessness, and fully from that many.
const CLEAR: (f32, f32) = (1.4, 3.3);
/// It also counts fully only from this share of the highest recent rise.
const FULL_RISE: f32 = 0.27;
const LEAST_WEIGHT: f32 = 0.11;
/// A stroke with this many times the force of any recent one opens the music: 28 dB.
const OPENING_FORCE: f32 = 5.0;
/// A register that is never played is not turned up beyond this share of the mean band's peak.
const QUIETEST_REGISTER: f32 = 0.74;
/// The share of a chord that is remembered after each stroke, and how much a new spectrum counts as change.
const HARMONY_KEPT: f32 = 0.83;
const CHANGE_GAIN: f32 = 4.6;

/// The doubt of a plain note, and what it adds if the note hisses as a burst of noise does.
const LEAST_DOUBT: f32 = 3.3;
const HISS_DOUBT: f32 = 12.0;
/// Notes have less than this share of their loudness in the top register.
const NOTES_AIR: f32 = 0.08;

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
    fn accent(&mut self, powers: &Bands) -> Accent {
        self.loudness.copy_within(..KEPT_FRAMES - 1, 1);
        self.loudness[0] = loudness(powers);
        let rise = self.rise();
        self.rises.copy_within(..2 * PEAK_FRAMES, 1);
        self.rises[0] = rise;
        // Strokes are capped, so as not to count as restlessness.
        let calm = rise.min(2.0 * self.restlessness + 0.01 * sum(&self.loudness[0]));
        self.restlessness = larger(self.restlessness + RESTLESS_RATE * (calm - self.restlessness), TINY);
        for peak in self.register_peaks.iter_mut().chain([&mut self.peak_force, &mut self.peak_rise]) {
            *peak = larger(*peak * (1.0 - PEAK_FADE), TINY);
        }
        self.peak_rise = larger(self.peak_rise, rise);
        Accent { struck: self.weight().map(|weight| self.struck(weight)) }
    }

    fn mean(&self, ages: Range<usize>) -> Bands {
        let share = 1.0 / ages.len() as f32;
        let frames = self.loudness[ages].iter();
        frames.fold([0.0; BANDS], |mean, frame| from_fn(|band| mean[band] + share * frame[band]))
    }

    fn loudest(&self, ages: Range<usize>) -> Bands {
        loudest(&self.loudness[ages])
    }

    /// The jump and the swell of each band. High bands count more, as they keep better time.
    fn rise(&self) -> f32 {
        let (now, then) = (&self.loudness[SWELL_FRAMES - 1], self.loudest(SWELL_FRAMES..SWELL_FRAMES + 3));
        let (after, before) = (self.mean(1..SWELL_FRAMES), self.mean(SWELL_FRAMES..2 * SWELL_FRAMES));
        let (jump, swell) = (growth(now, &then, 0.0), growth(&after, &before, 0.01));
        sum(&from_fn(|band| (jump[band] + swell[band]) * (1.0 + band as f32 / BANDS as f32)))
    }

    /// How much the stroke that has just been passed counts, if there is one.
    fn weight(&self) -> Option<f32> {
        let rise = self.rises[PEAK_FRAMES];
        let is_peak = self.rises[..PEAK_FRAMES].iter().all(|&later| later <= rise)
            && self.rises[PEAK_FRAMES + 1..].iter().all(|&earlier| earlier < rise);
        let floor = self.restlessness + RIPPLE * sum(&self.loudness[FOUND_AGE]);
        let clarity = (rise / floor - CLEAR.0) / (CLEAR.1 - CLEAR.0);
        let weight = clarity.min(1.0) * (rise / self.peak_rise / FULL_RISE).min(1.0);
        (is_peak && weight >= LEAST_WEIGHT).then_some(weight)
    }

    fn struck(&mut self, weight: f32) -> Struck {
        let attack = self.loudest(FOUND_AGE - 3..FOUND_AGE + 1);
        let (ringing, before) = (self.mean(0..SWELL_FRAMES), self.loudest(FOUND_AGE + 1..KEPT_FRAMES));
        let growth = growth(&attack, &before, 0.0);
        let force = sum(&growth);
        let is_first = force > OPENING_FORCE * self.peak_force;
        self.peak_force = self.peak_force.max(force);
        let mut marks = [0.0; MARKS];
        for ((mark, bands), peak) in marks.iter_mut().zip(REGISTERS).zip(&mut self.register_peaks) {
            let grown = growth[bands.clone()].iter().sum::<f32>() / bands.len() as f32;
            *peak = peak.max(grown);
            *mark = (grown / peak.max(QUIETEST_REGISTER * self.peak_force / BANDS as f32)).powi(2);
        }
        marks[RING] = (sum(&ringing) / (sum(&attack) + TINY)).min(1.0).powi(4);
        marks[CHANGE] = self.change(&ringing);
        marks[FORCE] = (force / self.peak_force).powi(2);
        marks[STRUCK] = 1.0;
        let [later, rise, earlier] = from_fn(|index| self.rises[PEAK_FRAMES - 1 + index]);
        // The top of a parabola places it between frames.
        let vertex = 0.5 * (earlier - later) / ((rise - earlier) + (rise - later));
        Struck {
            age_frames: (FOUND_AGE + 1) as f32 + vertex,
            weight,
            marks,
            is_first,
            doubt: self.doubt(),
            glide: self.glide(),
        }
    }

    fn doubt(&self) -> f32 {
        let early = self.mean(EARLY);
        let air = early[REGISTERS[AIR].clone()].iter().sum::<f32>() / (sum(&early) + TINY);
        LEAST_DOUBT + HISS_DOUBT * (air / NOTES_AIR - 1.0).clamp(0.0, 1.0)
    }

    /// How slow the attack is, how much the bands swell after it, and how much the spectrum's shape moves.
    fn glide(&self) -> f32 {
        let (early, late) = (self.mean(EARLY), self.mean(LATE));
        let (early_sum, late_sum) = (sum(&early) + TINY, sum(&late) + TINY);
        let swell = sum(&from_fn(|band| larger(late[band] - early[band], 0.0))) / early_sum;
        let reshaped = sum(&from_fn(|band| larger(late[band] / late_sum - early[band] / early_sum, 0.0)));
        let attack = &self.loudness[FOUND_AGE - 1];
        let slow = sum(&from_fn(|band| larger(early[band] - attack[band], 0.0))) / early_sum;
        (0.5 * (slow + swell) + reshaped).min(0.8)
    }

    /// How much of what rings now did not ring after the last strokes.
    fn change(&mut self, ringing: &Bands) -> f32 {
        let pitched: Bands = from_fn(|band| if band < PITCHED_BANDS { ringing[band].powi(2) } else { 0.0 });
        let total = sum(&pitched) + TINY;
        let shape = pitched.map(|level| level / total);
        let new = sum(&from_fn(|band| larger(shape[band] - self.harmony[band], 0.0)));
        self.harmony = from_fn(|band| larger(shape[band], HARMONY_KEPT * self.harmony[band] + TINY));
        (CHANGE_GAIN * new).min(1.0)
    }
}
