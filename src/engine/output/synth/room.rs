//! A small, dark room: eight delay lines that feed one another.

use std::f32::consts::TAU;

use crate::engine::block::Frame;

const LINES: usize = 8;
/// No two are multiples, so that the echoes do not pile up into a pitch.
const DELAY_SECONDS: [f32; LINES] = [0.0171, 0.0233, 0.0297, 0.0371, 0.0439, 0.0533, 0.0617, 0.0731];
/// To fall by 60 dB.
const RING_SECONDS: f32 = 0.9;
const DAMPING_HZ: f32 = 4500.0;
/// Keeps a dying echo clear of slow denormal numbers.
const FAINTEST: f32 = 1e-8;

pub struct Room {
    /// A ring whose length is a power of two.
    past: Box<[[f32; LINES]]>,
    now: usize,
    delays: [usize; LINES],
    gains: [f32; LINES],
    damped: [f32; LINES],
    damping: f32,
}

impl Room {
    pub fn new(sample_rate: f32) -> Self {
        let delays = DELAY_SECONDS.map(|seconds| (seconds * sample_rate) as usize + 1);
        Self {
            // Not zeros: those pages would be mapped only as the audio thread first wrote to them.
            past: vec![[-0.0; LINES]; (delays[LINES - 1] + 1).next_power_of_two()].into(),
            now: 0,
            delays,
            gains: DELAY_SECONDS.map(|seconds| 1e-3_f32.powf(seconds / RING_SECONDS)),
            damped: [0.0; LINES],
            damping: 1.0 - (-TAU * DAMPING_HZ / sample_rate).exp(),
        }
    }

    pub fn clear(&mut self) {
        self.past.fill([0.0; LINES]);
        self.damped = [0.0; LINES];
    }

    /// What the room gives back as `input` sounds in it.
    #[inline]
    pub fn next(&mut self, input: f32) -> Frame {
        let mask = self.past.len() - 1;
        self.now = (self.now + 1) & mask;
        let echoes: [f32; LINES] = std::array::from_fn(|line| {
            let echo = self.gains[line] * self.past[self.now.wrapping_sub(self.delays[line]) & mask][line];
            let damped = self.damped[line] + self.damping * (echo - self.damped[line]);
            if damped.abs() < FAINTEST { 0.0 } else { damped }
        });
        self.damped = echoes;
        // A Householder reflection mixes the lines and keeps their energy.
        let shared = 2.0 / LINES as f32 * echoes.iter().sum::<f32>();
        self.past[self.now] = std::array::from_fn(|line| input + echoes[(line + 1) % LINES] - shared);
        std::array::from_fn(|side| echoes[side] - echoes[side + 2] + echoes[side + 4] - echoes[side + 6])
    }
}
