//! A two-pole state-variable filter, which stays stable while its cutoff moves.

use std::f32::consts::PI;

#[derive(Default, Clone, Copy)]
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
        let first = 2.0 / (1.0 + warped * (warped + self.damping));
        self.gains = [first - 1.0, first * warped, first * warped * warped];
    }

    /// The states come first and the outputs from them, so that the next sample waits for the fewest steps.
    #[inline]
    pub fn next(&mut self, input: f32) -> Filtered {
        let [first, second, third] = self.gains;
        let [band, low] = self.states;
        self.states = [first * band + second * (input - low), low + second * band + third * (input - low)];
        Filtered { low: 0.5 * (low + self.states[1]), band: 0.5 * self.damping * (band + self.states[0]) }
    }
}
