//! The moment at which to send what happens on each sample, from callbacks that come at uneven times.

use std::time::{Duration, Instant};

/// For the engine's work on the block, and for the sender to wake.
const MARGIN_S: f64 = 0.001;
/// How fast the delay grows while callbacks come later than it allows for, and shrinks while they do not. It
/// settles where eight in nine are on time, and follows a sound card's drift without bending the tempo audibly.
const RISE: f64 = 0.004;
const FALL: f64 = 0.0005;
/// If every callback for this long is late, or every one early, samples were lost or gained, and the delay jumps.
const WINDOW_S: f64 = 0.5;

pub struct WallClock {
    epoch: Instant,
    /// The audio that has been played.
    played_s: f64,
    /// From a sample's place in that audio to its sending.
    delay_s: Option<f64>,
    /// The least and the most delay that the window's callbacks needed.
    needed_s: (f64, f64),
    window_end_s: f64,
}

const NO_CALLBACKS: (f64, f64) = (f64::INFINITY, f64::NEG_INFINITY);

impl WallClock {
    pub fn new(epoch: Instant) -> Self {
        Self { epoch, played_s: 0.0, delay_s: None, needed_s: NO_CALLBACKS, window_end_s: WINDOW_S }
    }

    /// When to send the first sample of a block whose callback came `now`.
    pub fn start_of_block(&mut self, now: Instant, length_s: f64) -> Instant {
        let needed_s = now.saturating_duration_since(self.epoch).as_secs_f64() - self.played_s;
        let mut delay_s = self.delay_s.unwrap_or(needed_s);
        delay_s += length_s * if needed_s > delay_s { RISE } else { -FALL };
        self.needed_s = (self.needed_s.0.min(needed_s), self.needed_s.1.max(needed_s));
        if self.played_s >= self.window_end_s {
            let (least_s, most_s) = std::mem::replace(&mut self.needed_s, NO_CALLBACKS);
            delay_s = delay_s.max(least_s).min(most_s);
            self.window_end_s = self.played_s + WINDOW_S;
        }
        let start_s = self.played_s + delay_s + MARGIN_S;
        self.delay_s = Some(delay_s);
        self.played_s += length_s;
        self.epoch + Duration::try_from_secs_f64(start_s).unwrap_or_default()
    }
}
