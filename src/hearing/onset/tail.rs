//! A lesson's file may be cut out of a performance. The tail in which it begins is no hit, and must not hide one.

use super::waveform::OPENING_FRAMES;

/// A hit may follow the tail after this many frames,
const TAIL_FRAMES: u64 = 24;
/// if it rises by this much, and by this many times the least that the tail itself has.
const RISE_DB: f32 = 1.0;
const GROWTH: f32 = 2.0;
/// The bands take this many frames to ring up on it.
const RINGING_UP_FRAMES: u64 = 16;

pub struct Tail {
    least_rise_db: f32,
}

impl Tail {
    pub const NEW: Self = Self { least_rise_db: f32::MAX };

    /// Whether the last hit, of this `age`, was the tail.
    pub fn was_last(now: u64, age: u64) -> bool {
        now.saturating_sub(age) < OPENING_FRAMES as u64
    }

    /// Call once a frame. Says whether a hit rises out of it.
    pub fn is_overtaken(&mut self, now: u64, age: u64, rise_db: f32) -> bool {
        if now >= RINGING_UP_FRAMES {
            self.least_rise_db = self.least_rise_db.min(rise_db);
        }
        age > TAIL_FRAMES && rise_db > RISE_DB.max(GROWTH * self.least_rise_db)
    }
}
