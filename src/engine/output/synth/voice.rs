//! One note of a pitched part: two sawtooths and a sine, through a low-pass that closes after the attack.

use std::f32::consts::TAU;

use super::bus::{self, Buses, CHUNK_FRAMES, Gains, placed};
use super::envelope::{SILENT, decay};
use super::filter::Filter;
use crate::music::Role;

/// The filter and the vibrato move in steps of so many samples.
const CONTROL_SAMPLES: u32 = 16;
const VIBRATO_HZ: f32 = 5.4;
/// A short note has none.
const VIBRATO_ONSET_SECONDS: f32 = 0.45;

/// Times are those in which a level falls to about a third.
struct Patch {
    level: f32,
    /// The second sawtooth's level and its pitch as a ratio. Upside down and in tune, it makes a pulse.
    second: [f32; 2],
    sine: f32,
    /// The cutoff rests at these many hertz over so many times the pitch.
    cutoff: [f32; 2],
    q: f32,
    /// How far a hard note opens the filter, and for how long.
    opening_hz: f32,
    opening_seconds: f32,
    attack_seconds: f32,
    decay_seconds: f32,
    sustain: f32,
    release_seconds: f32,
    /// As a share of the pitch.
    vibrato: f32,
    /// How far its notes lie to either side.
    width: f32,
    room: f32,
}

/// Round, dry and in the middle, with enough bite for small speakers.
const BASS: Patch = Patch {
    level: 0.26,
    second: [0.0, 1.0],
    sine: 0.7,
    cutoff: [170.0, 2.0],
    q: 1.1,
    opening_hz: 1700.0,
    opening_seconds: 0.08,
    attack_seconds: 0.002,
    decay_seconds: 0.4,
    sustain: 0.7,
    release_seconds: 0.018,
    vibrato: 0.0,
    width: 0.0,
    room: 0.0,
};

/// Soft, wide and a little detuned.
const CHORDS: Patch = Patch {
    level: 0.28,
    second: [0.8, 1.005],
    sine: 0.4,
    cutoff: [650.0, 1.5],
    q: 0.7,
    opening_hz: 2600.0,
    opening_seconds: 0.17,
    attack_seconds: 0.003,
    decay_seconds: 0.55,
    sustain: 0.45,
    release_seconds: 0.05,
    vibrato: 0.0,
    width: 0.8,
    room: 0.6,
};

/// A hollow pulse that stands in front of the chords, and sings on long notes.
const LEAD: Patch = Patch {
    level: 0.19,
    second: [-1.0, 1.0],
    sine: 0.0,
    cutoff: [1100.0, 2.2],
    q: 1.0,
    opening_hz: 2200.0,
    opening_seconds: 0.12,
    attack_seconds: 0.004,
    decay_seconds: 0.35,
    sustain: 0.65,
    release_seconds: 0.04,
    vibrato: 0.008,
    width: 0.08,
    room: 0.8,
};

#[derive(Default, Clone, Copy)]
pub(crate) struct Voice {
    /// The channel and pitch, while the note is held.
    pub key: Option<(u8, u8)>,
    pub role: Role,
    sample_rate: f32,
    hz: f32,
    strength: f32,
    /// Its share of the level of a chord.
    pub share: f32,
    age_samples: u32,
    /// Of the two sawtooths, in turns and turns a sample.
    phases: [f32; 2],
    speeds: [f32; 2],
    /// The envelope falls toward `floor`, and `level` follows it smoothly: nothing can click.
    envelope: f32,
    floor: f32,
    fall: f32,
    level: f32,
    rise: f32,
    filter: Filter,
    gains: Gains,
}

impl Voice {
    /// A held voice is taken over only after every released one.
    pub fn claim(&self) -> f32 {
        self.level + f32::from(self.key.is_some())
    }

    fn patch(&self) -> &'static Patch {
        match self.role {
            Role::Bass => &BASS,
            Role::Chords => &CHORDS,
            Role::Drums | Role::Lead => &LEAD,
        }
    }

    pub fn pluck(&mut self, role: Role, key: (u8, u8), strength: f32, sample_rate: f32) {
        *self = Self { key: Some(key), role, sample_rate, strength, age_samples: 0, ..*self };
        let patch = self.patch();
        self.phases[1] = (self.phases[0] + 0.42).fract();
        self.envelope = patch.level * strength * strength.sqrt();
        self.floor = self.envelope * patch.sustain;
        self.fall = decay(patch.decay_seconds, sample_rate);
        self.rise = 1.0 - decay(patch.attack_seconds, sample_rate);
        // Notes a third apart go to opposite sides, so that a chord is spread whatever its register.
        self.gains = placed(patch.width * (TAU * f32::from(key.1) / 7.0).sin(), patch.room);
    }

    pub fn tune(&mut self, pitch: f32) {
        self.hz = 440.0 * ((pitch - 69.0) / 12.0).exp2();
    }

    pub fn release(&mut self) {
        if self.key.take().is_some() {
            self.floor = 0.0;
            self.fall = decay(self.patch().release_seconds, self.sample_rate);
        }
    }

    pub fn add_to(&mut self, buses: &mut Buses, frames: usize) {
        let (patch, mut mono, mut done) = (self.patch(), [0.0; CHUNK_FRAMES], 0);
        while done < frames {
            let into_step = self.age_samples % CONTROL_SAMPLES;
            if into_step == 0 {
                if self.envelope + self.level < SILENT {
                    break;
                }
                self.modulate(patch);
            }
            let count = (frames - done).min((CONTROL_SAMPLES - into_step) as usize);
            self.render(patch, &mut mono[done..][..count]);
            done += count;
        }
        bus::add(buses, &mono[..done], self.gains);
    }

    /// Works on a copy, which the compiler keeps in registers.
    fn render(&mut self, patch: &Patch, out: &mut [f32]) {
        let mut voice = *self;
        for sample in out.iter_mut() {
            let first = sawtooth(&mut voice.phases[0], voice.speeds[0]);
            let second = sawtooth(&mut voice.phases[1], voice.speeds[1]);
            // Two parabolas are near enough to a sine, in phase with the sawtooth's fundamental.
            let ramp = 2.0 * voice.phases[0] - 1.0;
            let sine = 4.0 * ramp * (1.0 - ramp.abs());
            let filtered = voice.filter.next(first + patch.second[0] * second + patch.sine * sine).low;
            voice.envelope = voice.floor + (voice.envelope - voice.floor) * voice.fall;
            voice.level += voice.rise * (voice.share * voice.envelope - voice.level);
            *sample = filtered * voice.level;
        }
        *self = Self { age_samples: voice.age_samples.wrapping_add(out.len() as u32), ..voice };
    }

    fn modulate(&mut self, patch: &Patch) {
        let seconds = self.age_samples as f32 / self.sample_rate;
        let depth = patch.vibrato * (seconds / VIBRATO_ONSET_SECONDS).min(1.0).powi(2);
        let hz =
            if depth > 0.0 { self.hz * (1.0 + depth * (TAU * VIBRATO_HZ * seconds).sin()) } else { self.hz };
        let speed = |hz: f32| (hz / self.sample_rate).min(0.45);
        self.speeds = [speed(hz), speed(hz * patch.second[1])];
        let opening =
            patch.opening_hz * self.strength.powi(2) * (-seconds / patch.opening_seconds).max(-20.0).exp();
        self.filter.tune(patch.cutoff[0] + patch.cutoff[1] * self.hz + opening, patch.q, self.sample_rate);
    }
}

/// PolyBLEP spreads its jump over two samples, which keeps its aliases down.
#[inline]
fn sawtooth(phase: &mut f32, speed: f32) -> f32 {
    *phase += speed;
    let rounded_edge = if *phase <= 1.0 - speed {
        0.0
    } else if *phase < 1.0 {
        -(1.0 + (*phase - 1.0) / speed).powi(2)
    } else {
        *phase -= 1.0;
        (1.0 - *phase / speed).powi(2)
    };
    2.0 * *phase - 1.0 + rounded_edge
}
