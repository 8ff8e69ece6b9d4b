//! A General MIDI kit in the manner of an analogue drum machine: a falling sine and bright noise.

use std::f32::consts::TAU;

use super::envelope::{SILENT, decay};

const SWEEP_SECONDS: f32 = 0.02;
const ATTACK_SECONDS: f32 = 0.0003;
const CHOKE_SECONDS: f32 = 0.01;
const OPEN_HAT: u8 = 46;
const CLOSED_HATS: [u8; 2] = [42, 44];

/// The tone's pitch in Hz, how many times higher it starts, its level and its decay in seconds; then
/// the noise's lowest pitch, level and decay.
type Recipe = ([f32; 4], [f32; 3]);

fn recipe(pitch: u8) -> Recipe {
    const NO_TONE: [f32; 4] = [0.0, 0.0, 0.0, 0.01];
    let tuned_hz = |at: u8, hz: f32| hz * ((f32::from(pitch) - f32::from(at)) / 10.0).exp2();
    match pitch {
        0..=21 | 27..=36 => ([50.0, 2.5, 1.1, 0.11], [2000.0, 0.08, 0.004]),
        37 | 75..=77 => ([900.0, 0.3, 0.4, 0.012], [2500.0, 0.15, 0.006]),
        38 | 40 => ([185.0, 0.5, 0.5, 0.045], [1200.0, 0.5, 0.06]),
        39 => (NO_TONE, [800.0, 0.6, 0.05]),
        22..=25 | 42 | 44 | 54 | 69 | 70 | 82 => (NO_TONE, [6500.0, 0.4, 0.018]),
        26 | OPEN_HAT => (NO_TONE, [6500.0, 0.35, 0.13]),
        41 | 43 | 45 | 47 | 48 | 50 => ([tuned_hz(41, 80.0), 0.6, 0.7, 0.12], [1500.0, 0.08, 0.015]),
        49 | 52 | 55 | 57 => (NO_TONE, [3500.0, 0.3, 0.45]),
        51 | 53 | 59 => ([3100.0, 0.0, 0.03, 0.2], [5500.0, 0.2, 0.25]),
        _ => ([tuned_hz(64, 260.0).min(2500.0), 0.2, 0.45, 0.06], [2000.0, 0.06, 0.006]),
    }
}

#[derive(Default)]
pub(crate) struct Drum {
    pitch: u8,
    phase: f32,
    speed: f32,
    /// The sweep, the tone, the noise and what the attack still holds back; each falls by its `falls`.
    envelopes: [f32; 4],
    falls: [f32; 4],
    noise: u32,
    rumble: f32,
    rumble_speed: f32,
    /// The last sample, and what remains of one that was cut off by a new strike.
    last: f32,
    carried: f32,
}

impl Drum {
    pub fn level(&self) -> f32 {
        self.envelopes[1] + self.envelopes[2]
    }

    pub fn strike(&mut self, pitch: u8, strength: f32, sample_rate: f32) {
        let ([hz, sweep, tone, tone_seconds], [lowest_hz, noise, noise_seconds]) = recipe(pitch);
        let gain = strength * strength.sqrt();
        *self = Self {
            pitch,
            speed: (hz / sample_rate).min(0.1),
            envelopes: [sweep, tone * gain, noise * gain, 1.0],
            falls: [SWEEP_SECONDS, tone_seconds, noise_seconds, ATTACK_SECONDS]
                .map(|time| decay(time, sample_rate)),
            rumble_speed: 1.0 - (-TAU * lowest_hz / sample_rate).exp(),
            noise: self.noise,
            carried: self.last,
            ..Self::default()
        };
    }

    /// A hi-hat that closes stops ringing.
    pub fn choke_for(&mut self, struck: u8, sample_rate: f32) {
        if self.pitch == OPEN_HAT && CLOSED_HATS.contains(&struck) {
            self.falls[2] = decay(CHOKE_SECONDS, sample_rate);
        }
    }

    pub fn add_to(&mut self, out: &mut [f32]) {
        for sample in out {
            if self.level() < SILENT {
                return;
            }
            let [sweep, tone, noise, unborn] = self.envelopes;
            self.phase += self.speed * (1.0 + sweep);
            self.phase -= f32::from(self.phase >= 1.0);
            self.noise = self.noise.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let white = self.noise as i32 as f32 / i32::MAX as f32;
            self.rumble += self.rumble_speed * (white - self.rumble);
            let struck = tone * (TAU * self.phase).sin() + noise * (white - self.rumble);
            self.last = struck + unborn * (self.carried - struck);
            *sample += self.last;
            // The floor keeps finished envelopes clear of slow denormal numbers.
            self.envelopes =
                std::array::from_fn(|index| (self.envelopes[index] * self.falls[index]).max(1e-9));
        }
    }
}
