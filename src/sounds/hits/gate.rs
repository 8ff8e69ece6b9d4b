//! Whether someone is playing, or only the band is bleeding in. Bleed is seldom both abrupt and like a taught sound.

use std::array::from_fn;

use crate::hearing::{Bands, FRAMES_PER_SECOND, Hit, Response, power};
use crate::sounds::classifier::Naming;

/// A hit opens the gate if it rises by this much, and this much more for each unit of its misfit,
const CLEAR_RISE_DB: f32 = 8.0;
const RISE_DB_A_MISFIT: f32 = 50.0;
/// and passes by this much the hits that were lately shut out, which are forgotten at this rate.
const OVER_SHUT_OUT_DB: f32 = 6.0;
const SHUT_OUT_FALL_DB_A_SECOND: f32 = 1.0;
/// It also does if it is within this of the loudest that was taught or lately played.
const LOUD_DB: f32 = 15.0;
/// While the gate is open, what was taught counts as this much softer.
const HYSTERESIS_DB: f32 = 10.0;
const OPEN_FRAMES: u64 = 3000;
const PEAK_FALL_DB_A_SECOND: f32 = 0.2;
/// A mouth's sound this far below its loudest is a breath, or the lips parting.
const BREATH_DB: f32 = 25.0;
/// A mouth makes no new sound within this many frames,
const MOUTH_FRAMES: u64 = 180;
/// nor within this many if it is softer by this.
const SOFTER_FRAMES: u64 = 300;
const SOFTER_DB: f32 = 1.0;

#[derive(Default)]
pub struct Gate {
    /// The loudest hit that opened it, as it stood at this frame, when it was last opened.
    peak: Option<(u64, f32)>,
    /// The most that the hits which it shut out brought to each band, as it stood at the frame of the last.
    shut_out: (u64, Bands),
    /// When a voice's last note began, and the loudest that it has been since.
    mouth: Option<(u64, f32)>,
}

impl Gate {
    /// Says whether the hit passes. `loudest_db` is that of the sounds as they were taught.
    pub fn admits(
        &mut self,
        hit: &Hit,
        (frame, response): (u64, Response),
        naming: &Naming,
        is_voice: bool,
        loudest_db: f32,
        sensitivity: f32,
    ) -> bool {
        let was_open = self.peak.is_some_and(|(opened, _)| frame < opened + OPEN_FRAMES);
        let peak_db = self.peak_db(frame);
        let misfit = if is_voice { 0.0 } else { naming.vote.distance };
        let (strictness, fall) =
            (1.5 - sensitivity, power(-SHUT_OUT_FALL_DB_A_SECOND * seconds(self.shut_out.0, frame)));
        let bleed = self.shut_out.1.map(|most| most * fall);
        let is_clear = hit.rise_db(response) >= (CLEAR_RISE_DB + RISE_DB_A_MISFIT * misfit) * strictness
            && (is_voice || hit.excess_db(&bleed, response) >= OVER_SHUT_OUT_DB * strictness);
        let loud_db = peak_db.max(loudest_db - if was_open { HYSTERESIS_DB } else { 0.0 });
        let opens = is_clear || naming.level_db > loud_db - LOUD_DB * (0.5 + sensitivity);
        if opens {
            self.peak = Some((frame, peak_db.max(naming.level_db)));
        } else if !was_open {
            let powers = response.mean(&hit.slices);
            self.shut_out = (frame, from_fn(|band| bleed[band].max(powers[band])));
        }
        opens || was_open
    }

    /// Says whether a voice's hit is a new sound, and not a breath or more of the last one.
    pub fn begins_note(&mut self, frame: u64, level_db: f32) -> bool {
        if level_db < self.peak_db(frame) - BREATH_DB {
            return false;
        }
        let goes_on = |&(began, loudest_db): &(u64, f32)| {
            frame < began + MOUTH_FRAMES || frame < began + SOFTER_FRAMES && level_db < loudest_db - SOFTER_DB
        };
        let last = self.mouth.filter(goes_on);
        self.mouth =
            Some(last.map_or((frame, level_db), |(began, loudest_db)| (began, loudest_db.max(level_db))));
        last.is_none()
    }

    fn peak_db(&self, frame: u64) -> f32 {
        self.peak
            .map_or(f32::MIN, |(opened, peak_db)| peak_db - PEAK_FALL_DB_A_SECOND * seconds(opened, frame))
    }
}

fn seconds(since: u64, frame: u64) -> f32 {
    frame.saturating_sub(since) as f32 / FRAMES_PER_SECOND as f32
}
