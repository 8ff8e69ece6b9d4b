//! Finding the frame on which a hit began, once it has been noticed.

use std::array::from_fn;

use super::rise::excess_db;
use crate::hearing::bands::{BandHistory, Bands, larger, sum};

/// An onset's place is final this many frames after it, in time for the shortest response.
const SETTLING_FRAMES: u64 = 10;
/// The search never spans more than this many frames.
const SEARCHED_FRAMES: usize = 40;
/// A hit rises over the mean of this many frames, or of those since the hit that it overtook.
const BACKGROUND_FRAMES: u64 = 40;
/// What lies this far below the attack's strongest band is not yet the attack.
const FLOOR_SHARE: f32 = 3e-4;
/// The attack starts where the rise reaches this share of its height.
const FOOT_SHARE: f32 = 0.38;

/// A hit whose start may still move.
pub struct Search {
    earliest: u64,
    background: Bands,
    due: u64,
}

impl Search {
    /// It began within `look_back` frames, which must be fewer than those since the last hit.
    #[inline(always)]
    pub fn new(history: &BandHistory, look_back: usize, since_hit: u64) -> Self {
        let (now, before) = (history.frames(), BACKGROUND_FRAMES.min(since_hit - look_back as u64));
        let background = history.mean(look_back, before as usize).map(|power| 2.0 * power);
        Self { earliest: now - look_back as u64, background, due: now }
    }

    /// Call once a frame, until it gives the hit's first frame.
    pub fn settle(&mut self, history: &BandHistory) -> Option<u64> {
        let frame = (history.frames() >= self.due).then(|| self.start(history))?;
        self.due = (frame + SETTLING_FRAMES).min(self.earliest + SEARCHED_FRAMES as u64);
        (history.frames() >= self.due).then_some(frame)
    }

    /// Walks back from the height of the attack to its foot.
    fn start(&self, history: &BandHistory) -> u64 {
        let frames = ((history.frames() - self.earliest) as usize).min(SEARCHED_FRAMES);
        let strongest = (0..frames).flat_map(|age| history.frame(age)).fold(1e-20, |a, &b| larger(a, b));
        let floor = strongest * FLOOR_SHARE;
        let mut rises = [0.0; SEARCHED_FRAMES];
        for (age, rise) in rises[..frames].iter_mut().enumerate() {
            let powers = history.frame(age);
            *rise = sum(&from_fn(|band| excess_db(powers[band] + floor, self.background[band] + floor)));
        }
        let top = (0..frames).max_by(|&a, &b| rises[a].total_cmp(&rises[b])).unwrap_or(0);
        let (mut gain, mut best) = (0.0, (0.0, top));
        for age in top + 1..frames {
            gain += rises[age] - FOOT_SHARE * rises[top];
            if gain > best.0 {
                best = (gain, age);
            }
        }
        history.frames() - 1 - best.1 as u64
    }
}
