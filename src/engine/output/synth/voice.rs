//! A sawtooth through a low-pass that closes after the pluck: it serves for bass, lead and chords.

use std::f32::consts::TAU;

use super::envelope::{SILENT, decay};

const ATTACK_SECONDS: f32 = 0.002;
const DECAY_SECONDS: f32 = 0.35;
const RELEASE_SECONDS: f32 = 0.025;
const FILTER_SECONDS: f32 = 0.12;
const SUSTAIN: f32 = 0.55;
const LEVEL: f32 = 0.6;

#[derive(Default)]
pub(crate) struct Voice {
    /// The channel and pitch, while the note is held.
    pub key: Option<(u8, u8)>,
    /// In turns, and turns a sample.
    phase: f32,
    speed: f32,
    /// The envelope falls toward `floor`, and `level` follows it smoothly: nothing can click.
    envelope: f32,
    floor: f32,
    fall: f32,
    level: f32,
    rise: f32,
    /// The two poles' coefficient is `closed + opening`, and the opening dies away.
    closed: f32,
    opening: f32,
    closing: f32,
    poles: [f32; 2],
}

impl Voice {
    /// A held voice is taken over only after every released one.
    pub fn claim(&self) -> f32 {
        self.level + f32::from(self.key.is_some())
    }

    pub fn pluck(&mut self, key: (u8, u8), strength: f32, sample_rate: f32) {
        self.key = Some(key);
        self.envelope = LEVEL * strength * strength.sqrt();
        self.floor = self.envelope * SUSTAIN;
        self.fall = decay(DECAY_SECONDS, sample_rate);
        self.rise = 1.0 - decay(ATTACK_SECONDS, sample_rate);
        self.opening = (TAU * 3000.0 * strength * strength / sample_rate).min(0.4);
        self.closing = decay(FILTER_SECONDS, sample_rate);
    }

    pub fn tune(&mut self, pitch: f32, sample_rate: f32) {
        let hz = 440.0 * ((pitch - 69.0) / 12.0).exp2();
        self.speed = (hz / sample_rate).min(0.45);
        self.closed = (TAU * (1.5 * hz + 300.0) / sample_rate).min(0.5);
    }

    pub fn release(&mut self, sample_rate: f32) {
        (self.key, self.floor, self.fall) = (None, 0.0, decay(RELEASE_SECONDS, sample_rate));
    }

    pub fn add_to(&mut self, out: &mut [f32]) {
        for sample in out {
            if self.envelope + self.level < SILENT {
                return;
            }
            self.phase += self.speed;
            self.phase -= f32::from(self.phase >= 1.0);
            let saw = 2.0 * self.phase - 1.0 + self.rounded_edge();
            let cutoff = self.closed + self.opening;
            self.poles[0] += cutoff * (saw - self.poles[0]);
            self.poles[1] += cutoff * (self.poles[0] - self.poles[1]);
            self.opening = (self.opening * self.closing).max(SILENT);
            self.envelope = self.floor + (self.envelope - self.floor) * self.fall;
            self.level += self.rise * (self.envelope - self.level);
            *sample += self.poles[1] * self.level;
        }
    }

    /// PolyBLEP: spreads the saw's jump over two samples, which keeps its aliases down.
    fn rounded_edge(&self) -> f32 {
        if self.phase < self.speed {
            (1.0 - self.phase / self.speed).powi(2)
        } else if self.phase > 1.0 - self.speed {
            -(1.0 + (self.phase - 1.0) / self.speed).powi(2)
        } else {
            0.0
        }
    }
}
