//! A two-pole state-variable filter, which stays stable while its cutoff moves.

use std::f32::consts::PI;

#[derive(Default)]
pub struct Filter {
    gains: [f32; 3],
    damping: f32,
    states: [f32; 2],
}

pub struct Filtered {
    pub low: f32,
    /// At unity gain in its middle.
    pub band: f32,
}

impl Filter {
    pub fn tune(&mut self, cutoff_hz: f32, q: f32, sample_rate: f32) {
        let warped = (PI * (cutoff_hz / sample_rate).min(0.45)).tan();
        self.damping = 1.0 / q;
        let first = 1.0 / (1.0 + warped * (warped + self.damping));
        self.gains = [first, first * warped, first * warped * warped];
    }

    pub fn next(&mut self, input: f32) -> Filtered {
        let ([first, second, third], [upper, lower]) = (self.gains, self.states);
        let band = first * upper + second * (input - lower);
        let low = lower + second * upper + third * (input - lower);
        self.states = [2.0 * band - upper, 2.0 * low - lower];
        Filtered { low, band: band * self.damping }
    }
}
