//! One drum of the kit, while it rings.

use super::bus::{self, Buses, CHUNK_FRAMES, Gains, placed};
use super::envelope::{Decay, decay};
use super::filter::Filter;
use super::kit::{self, CLOSED_HATS, OPEN_HATS, Recipe};

const LEVEL: f32 = 0.62;
const SWEEP_SECONDS: f32 = 0.018;
const ATTACK_SECONDS: f32 = 0.0003;
const CHOKE_SECONDS: f32 = 0.01;
/// Between the hands of a clap, and how fast each but the last dies away.
const REPEAT_SECONDS: f32 = 0.009;
const BURST_SECONDS: f32 = 0.004;
/// No two are in tune.
const METAL_HZ: [f32; 6] = [317.0, 449.0, 563.0, 677.0, 811.0, 1103.0];

#[derive(Default)]
pub(crate) struct Drum {
    pitch: u8,
    tone: Tone,
    noise: Noise,
    /// The share that the attack still holds back.
    attack: Decay,
    gains: Gains,
    /// The last sample, and what remains of one that was cut off by a new strike.
    last: f32,
    carried: f32,
}

/// A sine that falls in pitch.
#[derive(Default, Clone, Copy)]
struct Tone {
    /// In turns, and turns a sample.
    phase: f32,
    speed: f32,
    sweep: Decay,
    envelope: Decay,
}

/// White noise and clashing square waves, through a band-pass.
#[derive(Default, Clone, Copy)]
struct Noise {
    white: u32,
    metal_share: f32,
    /// A whole turn wraps round.
    metal_phases: [u32; METAL_HZ.len()],
    metal_speeds: [u32; METAL_HZ.len()],
    /// The samples until it is last struck again, and between such strikes.
    repeating_samples: u32,
    repeat_samples: u32,
    /// What is left of its last strike. It falls only while more are to come.
    burst: Decay,
    filter: Filter,
    envelope: Decay,
}

impl Drum {
    pub fn level(&self) -> f32 {
        self.tone.envelope.level + self.noise.envelope.level
    }

    /// A drum that is struck again takes over from itself, and so is the first choice.
    pub fn claim_against(&self, pitch: u8) -> f32 {
        if self.pitch == pitch && self.noise.metal_share == 0.0 { -1.0 } else { self.level() }
    }

    pub fn strike(&mut self, pitch: u8, strength: f32, sample_rate: f32) {
        let Recipe { tone, noise, pan, room } = kit::recipe(pitch);
        let falling = |level: f32, seconds: f32| Decay { level, kept: decay(seconds, sample_rate) };
        let gain = LEVEL * strength * strength.sqrt();
        // At a higher rate, less of the white noise falls in the band.
        let noise_gain = gain * (sample_rate / 48_000.0).sqrt();
        let repeat_samples = ((REPEAT_SECONDS * sample_rate) as u32).max(1);
        *self = Self {
            pitch,
            tone: Tone {
                phase: 0.0,
                speed: (tone.hz / sample_rate).min(0.1),
                sweep: falling(tone.sweep, SWEEP_SECONDS),
                envelope: falling(tone.level * gain, tone.seconds),
            },
            noise: Noise {
                white: self.noise.white,
                metal_share: noise.metal,
                metal_speeds: METAL_HZ.map(|hz| (hz / sample_rate * u32::MAX as f32) as u32),
                repeating_samples: repeat_samples * u32::from(noise.repeats),
                repeat_samples,
                burst: falling(1.0, BURST_SECONDS),
                envelope: falling(noise.level * noise_gain, noise.seconds),
                ..Noise::default()
            },
            attack: falling(1.0, ATTACK_SECONDS),
            gains: placed(pan, room),
            last: 0.0,
            carried: self.last,
        };
        self.noise.filter.tune(noise.hz, noise.q, sample_rate);
    }

    /// A hi-hat that is struck or closed stops ringing.
    pub fn choke_for(&mut self, struck: u8, sample_rate: f32) {
        if OPEN_HATS.contains(&self.pitch) && (CLOSED_HATS.contains(&struck) || OPEN_HATS.contains(&struck)) {
            self.noise.envelope.kept = decay(CHOKE_SECONDS, sample_rate);
        }
    }

    pub fn add_to(&mut self, buses: &mut Buses, frames: usize) {
        if self.level() == 0.0 {
            self.last = 0.0;
            return;
        }
        let mono = &mut [0.0; CHUNK_FRAMES][..frames];
        self.tone = self.tone.added_to(mono);
        self.noise = self.noise.added_to(mono);
        for (sample, held_back) in mono.iter_mut().zip(&mut self.attack) {
            *sample += held_back * (self.carried - *sample);
        }
        self.last = mono.last().copied().unwrap_or(self.last);
        bus::add(buses, mono, self.gains);
    }
}

impl Tone {
    fn added_to(mut self, out: &mut [f32]) -> Self {
        for (sample, level) in out.iter_mut().zip(&mut self.envelope) {
            self.phase += self.speed * (1.0 + self.sweep.next().unwrap_or(0.0));
            if self.phase >= 1.0 {
                self.phase -= 1.0;
            }
            *sample += level * sine(self.phase);
        }
        self
    }
}

impl Noise {
    fn added_to(mut self, out: &mut [f32]) -> Self {
        for sample in out {
            let Some(level) = self.envelope.next() else { break };
            let source = self.next_source() * self.next_burst();
            *sample += level * self.filter.next(source).band;
        }
        self
    }

    #[inline]
    fn next_source(&mut self) -> f32 {
        self.white = self.white.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let white = self.white as i32 as f32 / i32::MAX as f32;
        if self.metal_share == 0.0 {
            return white;
        }
        let mut high = 0;
        for (phase, speed) in self.metal_phases.iter_mut().zip(&self.metal_speeds) {
            *phase = phase.wrapping_add(*speed);
            high += *phase >> 31;
        }
        white + self.metal_share * (0.7 * (high as f32 - 3.0) - white)
    }

    #[inline]
    fn next_burst(&mut self) -> f32 {
        if self.repeating_samples > 0 {
            self.repeating_samples -= 1;
            let is_struck = self.repeating_samples.is_multiple_of(self.repeat_samples);
            self.burst.level = if is_struck { 1.0 } else { self.burst.level * self.burst.kept };
        }
        self.burst.level
    }
}

/// Of a phase from 0 to 1 turn. The polynomial errs by less than -90 dB, and is far quicker than `f32::sin`.
#[inline]
fn sine(phase: f32) -> f32 {
    let ramp = 1.0 - 2.0 * phase;
    let square = ramp * ramp;
    ramp * (1.0 - square) * (3.141_519 + square * (-2.024_773 + square * (0.517_491 - square * 0.063_69)))
}
