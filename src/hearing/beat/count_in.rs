//! A run of even taps or clicks.

use super::pulse::{Feel, Pulse};

/// From 30 to 300 a minute.
const GAPS_S: std::ops::Range<f64> = 0.2..2.0;

#[derive(Default)]
pub struct CountIn {
    beats: usize,
    last_s: f64,
    gap_s: f64,
}

impl CountIn {
    /// Returns the length of the run. A gap that differs from the others by more than the share
    /// `uneven` starts a new one.
    pub fn add(&mut self, at_s: f64, uneven: f64) -> usize {
        let gap_s = at_s - std::mem::replace(&mut self.last_s, at_s);
        if self.beats == 0 || !GAPS_S.contains(&gap_s) {
            self.beats = 1;
        } else if self.beats == 1 || (gap_s / self.gap_s - 1.0).abs() > uneven {
            self.beats = 2;
            self.gap_s = gap_s;
        } else {
            self.gap_s += (gap_s - self.gap_s) / self.beats.min(4) as f64;
            self.beats += 1;
        }
        self.beats
    }

    /// As of the last beat, with the first at 0. It takes two.
    pub fn pulse(&self) -> Pulse {
        Pulse::new(self.last_s, (self.beats - 1) as f64, 1.0 / self.gap_s, Feel::Loose)
    }
}
