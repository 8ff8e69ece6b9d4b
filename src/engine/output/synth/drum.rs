//! One drum of the kit, while it rings.

use std::f32::consts::TAU;

use super::bus::{Bus, placed};
use super::envelope::{SILENT, decay};
use super::filter::Filter;
use super::kit::{self, CLOSED_HATS, OPEN_HATS, Recipe};

const LEVEL: f32 = 0.62;
const SWEEP_SECONDS: f32 = 0.018;
const ATTACK_SECONDS: f32 = 0.0003;
const CHOKE_SECONDS: f32 = 0.01;
/// Between the hands of a clap, and how fast each but the last dies away.
const REPEAT_SECONDS: [f32; 2] = [0.009, 0.004];
/// No two are in tune.
const METAL_HZ: [f32; 6] = [317.0, 449.0, 563.0, 677.0, 811.0, 1103.0];

#[derive(Default)]
pub(crate) struct Drum {
    pitch: u8,
    recipe: Recipe,
    /// In turns, and turns a sample.
    phase: f32,
    speed: f32,
    /// The sweep, the tone, the noise and what the attack still holds back; each falls by its `falls`.
    envelopes: [f32; 4],
    falls: [f32; 4],
    /// The samples until the noise is struck again, and between such strikes.
    repeat_samples: [u32; 2],
    /// What is left of the noise's last strike, and how it falls while more are to come.
    burst: [f32; 2],
    white: u32,
    metal: [[u32; 2]; METAL_HZ.len()],
    filter: Filter,
    gains: Bus,
    /// The last sample, and what remains of one that was cut off by a new strike.
    last: f32,
    carried: f32,
}

impl Drum {
    pub fn level(&self) -> f32 {
        self.envelopes[1] + self.envelopes[2]
    }

    /// A drum that is struck again takes over from itself, and so is the first choice.
    pub fn claim_against(&self, pitch: u8) -> f32 {
        if self.pitch == pitch && self.recipe.noise.metal == 0.0 { -1.0 } else { self.level() }
    }

    pub fn strike(&mut self, pitch: u8, strength: f32, sample_rate: f32) {
        let recipe @ Recipe { tone, noise, pan, room } = kit::recipe(pitch);
        let (gain, between) = (LEVEL * strength * strength.sqrt(), (REPEAT_SECONDS[0] * sample_rate) as u32);
        // At a higher rate, less of the white noise falls in the band.
        let noise_gain = gain * (sample_rate / 48_000.0).sqrt();
        *self = Self {
            pitch,
            recipe,
            speed: (tone.hz / sample_rate).min(0.1),
            envelopes: [tone.sweep, tone.level * gain, noise.level * noise_gain, 1.0],
            falls: [SWEEP_SECONDS, tone.seconds, noise.seconds, ATTACK_SECONDS]
                .map(|time| decay(time, sample_rate)),
            repeat_samples: [between * u32::from(noise.repeats), between.max(1)],
            burst: [1.0, decay(REPEAT_SECONDS[1], sample_rate)],
            white: self.white,
            metal: METAL_HZ.map(|hz| [0, (hz / sample_rate * u32::MAX as f32) as u32]),
            gains: placed(pan, room),
            carried: self.last,
            ..Self::default()
        };
        self.filter.tune(noise.hz, noise.q, sample_rate);
    }

    /// A hi-hat that is struck or closed stops ringing.
    pub fn choke_for(&mut self, struck: u8, sample_rate: f32) {
        if OPEN_HATS.contains(&self.pitch) && (CLOSED_HATS.contains(&struck) || OPEN_HATS.contains(&struck)) {
            self.falls[2] = decay(CHOKE_SECONDS, sample_rate);
        }
    }

    pub fn add_to(&mut self, out: &mut [Bus]) {
        for frame in out {
            if self.level() < SILENT {
                return;
            }
            let [sweep, tone, noise, unborn] = self.envelopes;
            self.phase += self.speed * (1.0 + sweep);
            self.phase -= f32::from(self.phase >= 1.0);
            let body = if tone < SILENT { 0.0 } else { tone * (TAU * self.phase).sin() };
            let struck = body + if noise < SILENT { 0.0 } else { noise * self.next_noise() };
            self.last = struck + unborn * (self.carried - struck);
            *frame = std::array::from_fn(|bus| frame[bus] + self.last * self.gains[bus]);
            // The floor keeps finished envelopes clear of slow denormal numbers.
            self.envelopes =
                std::array::from_fn(|index| (self.envelopes[index] * self.falls[index]).max(1e-9));
        }
    }

    fn next_noise(&mut self) -> f32 {
        let [left, between] = &mut self.repeat_samples;
        if *left > 0 {
            *left -= 1;
            self.burst[0] = if left.is_multiple_of(*between) { 1.0 } else { self.burst[0] * self.burst[1] };
        }
        self.white = self.white.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let mut source = self.white as i32 as f32 / i32::MAX as f32;
        if self.recipe.noise.metal > 0.0 {
            self.metal = self.metal.map(|[phase, speed]| [phase.wrapping_add(speed), speed]);
            let clang = self.metal.iter().map(|[phase, _]| phase >> 31).sum::<u32>() as f32 - 3.0;
            source += self.recipe.noise.metal * (0.7 * clang - source);
        }
        self.filter.next(source * self.burst[0]).band
    }
}
