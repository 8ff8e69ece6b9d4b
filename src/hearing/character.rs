//! How bright, busy and loud the playing is, smoothly enough to steer by.

use std::array::from_fn;

use super::bands::{BANDS, BandHistory, Bands, FRAMES_PER_SECOND, decibels, sum};

/// Frames between reports: 12 ms.
const PERIOD_FRAMES: usize = 24;
/// The bands between which brightness runs from 0 to 1: about 200 Hz and 6 kHz.
const DARK_BAND: f32 = 3.0;
const BRIGHT_BAND: f32 = 24.0;
const BRIGHTNESS_SECONDS: f32 = 0.15;
/// Sixteenths at 120 BPM are as busy as it gets.
const BUSIEST_HITS_PER_SECOND: f32 = 8.0;
const BUSYNESS_SECONDS: f32 = 0.7;
/// The levels between which loudness runs from 0 to 1.
const SOFT_DB: f32 = -54.0;
const LOUD_DB: f32 = -12.0;
/// Loudness rises with a hit, and carries over the gap to the next.
const ATTACK_SECONDS: f32 = 0.04;
const RELEASE_SECONDS: f32 = 0.8;

/// The first three run from 0 to 1.
#[derive(Debug, Clone, Copy)]
pub struct Character {
    pub brightness: f32,
    pub busyness: f32,
    pub loudness: f32,
    pub level_db: f32,
    hits_per_second: f32,
}

impl Default for Character {
    fn default() -> Self {
        Self { brightness: 0.5, busyness: 0.0, loudness: 0.0, level_db: decibels(0.0), hits_per_second: 0.0 }
    }
}

impl Character {
    pub const PERIOD_SECONDS: f32 = PERIOD_FRAMES as f32 / FRAMES_PER_SECOND as f32;

    pub fn count_hits(&mut self, count: usize) {
        self.hits_per_second += count as f32 / BUSYNESS_SECONDS;
    }

    /// Call once a frame. Returns whether the figures are new.
    pub fn follow(&mut self, history: &BandHistory, gate_db: f32) -> bool {
        if !history.frames().is_multiple_of(PERIOD_FRAMES as u64) {
            return false;
        }
        let powers = history.mean(0, PERIOD_FRAMES);
        self.level_db = decibels(sum(&powers));
        let loudness = ((self.level_db - SOFT_DB) / (LOUD_DB - SOFT_DB)).clamp(0.0, 1.0);
        let seconds = if loudness > self.loudness { ATTACK_SECONDS } else { RELEASE_SECONDS };
        glide(&mut self.loudness, loudness, seconds);
        // A tail that dies away into the room's hiss is no change of timbre.
        if self.level_db > gate_db && loudness > 0.5 * self.loudness {
            glide(&mut self.brightness, brightness(&powers), BRIGHTNESS_SECONDS);
        }
        glide(&mut self.hits_per_second, 0.0, BUSYNESS_SECONDS);
        let busyness = (self.hits_per_second / BUSIEST_HITS_PER_SECOND).min(1.0);
        glide(&mut self.busyness, busyness, BUSYNESS_SECONDS / 2.0);
        true
    }
}

/// The centre of the bands' amplitudes, from 0 to 1.
pub fn brightness(powers: &Bands) -> f32 {
    let amplitudes = powers.map(f32::sqrt);
    let centre = sum(&from_fn::<_, BANDS, _>(|band| band as f32 * amplitudes[band])) / sum(&amplitudes);
    ((centre - DARK_BAND) / (BRIGHT_BAND - DARK_BAND)).clamp(0.0, 1.0)
}

/// Arrives exactly, so that nothing decays into denormals.
fn glide(value: &mut f32, target: f32, seconds: f32) {
    let gap = target - *value;
    *value = if gap.abs() < 1e-5 { target } else { *value + gap * Character::PERIOD_SECONDS / seconds };
}
