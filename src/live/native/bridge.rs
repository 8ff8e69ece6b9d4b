//! The preview on its way from the input's clock to the output's, which has another rate or drifts from it.

use rtrb::{Consumer, Producer, RingBuffer};

use crate::engine::Frame;

const CAPACITY_FRAMES: usize = 1 << 16;
/// How often the reserve is judged.
const WINDOW_S: f64 = 0.5;
/// A reserve that is too large or too small is put right over this long, but by no more than 3.5 cents.
const SETTLING_S: f64 = 4.0;
const WIDEST_BEND: f64 = 0.002;
/// What the reserve has over one block: it lags by this much behind a drift of 750 parts in a million.
const SLACK_S: f64 = 0.003;
/// More than this to spare is a backlog, as after the output has stalled, and is skipped.
const BACKLOG_S: f64 = 0.03;

/// `block_frames` is about how many are written at a time.
pub fn bridge(from_hz: u32, to_hz: u32, block_frames: usize) -> (Producer<Frame>, Box<Bridge>) {
    let (producer, ring) = RingBuffer::new(CAPACITY_FRAMES);
    let (from_hz, to_hz) = (f64::from(from_hz), f64::from(to_hz));
    let bridge = Bridge {
        ring,
        from_hz,
        to_hz,
        reserve: (block_frames + (SLACK_S * from_hz) as usize).min(CAPACITY_FRAMES / 4),
        is_flowing: false,
        least_left: usize::MAX,
        window_s: 0.0,
        bend: 0.0,
        recent: [[0.0; 2]; 4],
        phase: 0.0,
    };
    (producer, Box::new(bridge))
}

/// The output's end. Runs on the audio thread.
pub struct Bridge {
    ring: Consumer<Frame>,
    from_hz: f64,
    to_hz: f64,
    /// What should be left after each read: as the clocks drift, a read overtakes a write now and then.
    reserve: usize,
    is_flowing: bool,
    least_left: usize,
    window_s: f64,
    bend: f64,
    recent: [Frame; 4],
    /// How far the next frame lies between the middle two of those.
    phase: f64,
}

impl Bridge {
    /// Writes nothing until it has enough.
    pub fn read(&mut self, frames: usize, mut write: impl FnMut(usize, Frame)) {
        let step = self.from_hz / self.to_hz * (1.0 + self.bend);
        let needed = (self.phase + frames as f64 * step).ceil() as usize;
        if self.is_flowing && self.ring.slots() < needed {
            // The devices are less even than the reserve allowed for.
            self.reserve = (self.reserve + self.reserve / 2 + 1).min(CAPACITY_FRAMES / 4);
            self.is_flowing = false;
        }
        self.is_flowing |= self.ring.slots() >= needed + self.reserve;
        if !self.is_flowing {
            return;
        }
        for frame in 0..frames {
            self.phase += step;
            while self.phase >= 1.0 {
                self.phase -= 1.0;
                let [_, a, b, c] = self.recent;
                self.recent = [a, b, c, self.ring.pop().unwrap_or(c)];
            }
            write(frame, [0, 1].map(|side| cubic(self.recent.map(|frame| frame[side]), self.phase as f32)));
        }
        self.steer(frames);
    }

    fn steer(&mut self, frames: usize) {
        self.least_left = self.least_left.min(self.ring.slots());
        self.window_s += frames as f64 / self.to_hz;
        if self.window_s < WINDOW_S {
            return;
        }
        let spare = std::mem::replace(&mut self.least_left, usize::MAX) as f64 - self.reserve as f64;
        self.window_s = 0.0;
        if spare > BACKLOG_S * self.from_hz + self.reserve as f64 {
            _ = self.ring.read_chunk(spare as usize).map(|backlog| backlog.commit_all());
        } else {
            self.bend = (spare / self.from_hz / SETTLING_S).clamp(-WIDEST_BEND, WIDEST_BEND);
        }
    }
}

/// Catmull-Rom interpolation, `share` of the way from `b` to `c`.
fn cubic([a, b, c, d]: [f32; 4], share: f32) -> f32 {
    b + 0.5 * share * (c - a + share * (2.0 * a - 5.0 * b + 4.0 * c - d + share * (3.0 * (b - c) + d - a)))
}
