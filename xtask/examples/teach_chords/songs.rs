//! Made-up songs as audio, by a band or by one player, and sounds in which there is no chord.

use std::f32::consts::TAU;
use std::sync::Arc;

use fastrand::Rng;
use rustysynth::{SoundFont, Synthesizer, SynthesizerSettings};
use tonotope::tonal::Triad;

use crate::changes::{BAR_STEPS, Change, changes, pick};
use crate::parts::{self, Comping, Note};

pub const RATE: f32 = 22_050.0;
const BLOCK: usize = 64;
const DRUM_CHANNEL: i32 = 9;

// General MIDI programs, the common ones more than once.
const KEYS: &[u8] = &[0, 0, 0, 1, 2, 4, 4, 5, 6, 7, 8, 11, 16, 17, 18, 19, 21, 46, 61, 62, 81, 90];
const GUITARS: &[u8] = &[24, 24, 25, 25, 25, 26, 27, 27, 28, 29, 30];
const PADS: &[u8] = &[0, 4, 16, 18, 20, 48, 48, 49, 50, 51, 52, 53, 54, 88, 89, 90, 91, 94, 95];
const BASSES: &[u8] = &[32, 33, 33, 33, 34, 35, 36, 37, 38, 39, 43, 87];
const LEADS: &[u8] =
    &[0, 11, 22, 26, 29, 30, 40, 48, 52, 53, 54, 56, 64, 65, 66, 68, 71, 73, 73, 79, 80, 81, 82, 85];
const STRUCK: &[u8] = &[0, 8, 12, 16, 24, 25, 32, 38, 40, 45, 47, 55, 108, 114, 116, 117, 118];
const KITS: &[u8] = &[0, 0, 8, 16, 24, 25, 32, 40];

pub struct Song {
    pub samples: Vec<f32>,
    /// When each chord begins, in seconds. It is `None` where nobody plays one.
    pub chords: Vec<(f32, Option<Triad>)>,
}

/// MIDI messages as (seconds, [channel, command, first byte, second byte]).
struct Score {
    random: Rng,
    step_s: f32,
    /// In semitones.
    detuning: f32,
    channels: i32,
    messages: Vec<(f32, [i32; 4])>,
}

impl Song {
    pub fn new(font: &Arc<SoundFont>, seed: u64) -> anyhow::Result<Self> {
        let mut random = Rng::with_seed(seed);
        let (step_s, line_up) = (15.0 / (65.0 + 110.0 * random.f32()), random.u8(..25));
        let (is_band, has_chords) = (line_up < 10, line_up < 19);
        let seconds = if is_band { 28.0 } else { 2.0 + 12.0 * random.f32().powi(2) };
        let steps = ((seconds / step_s) as usize).next_multiple_of(BAR_STEPS);
        let changes = changes(&mut random, steps);
        // In some songs the chords stop, and the drums go on.
        let played = if random.f32() < 0.1 { changes.len().div_ceil(2) } else { changes.len() };
        let changes = &changes[..played];
        let detuning = (random.f32() - 0.5) * pick(&mut random, &[0.0, 0.2, 0.7]);
        let mut score = Score { random: random.fork(), step_s, detuning, channels: 0, messages: Vec::new() };
        if has_chords {
            (0..if is_band { pick(&mut random, &[0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4]) } else { 1 })
                .for_each(|part| score.comp(changes, !is_band, part));
        }
        if is_band && (score.channels == 0 || random.f32() < 0.92) || line_up == 19 {
            score.add(pick(&mut random, BASSES), &parts::bass(&mut random, changes), 95..125);
        }
        for _ in 0..if is_band { random.usize(..3) } else { usize::from([18, 20, 21, 22].contains(&line_up)) }
        {
            let program = if random.bool() { pick(&mut random, LEADS) } else { random.u8(..96) };
            score.add(program, &parts::melody(&mut random, changes), 85..127);
            score.waver(steps, if line_up == 22 { 1.0 } else { 0.1 });
        }
        for is_in_key in [true, false] {
            if is_band && random.f32() < 0.3 {
                let (program, quietest) =
                    if is_in_key { (random.u8(..120), 60) } else { (pick(&mut random, STRUCK), 95) };
                score.add(program, &parts::ostinato(&mut random, changes, is_in_key), quietest..128);
            }
        }
        if line_up >= 23 || random.f32() < if is_band { 0.85 } else { 0.15 } {
            (score.channels, score.detuning) = (DRUM_CHANNEL, 4.0 * (random.f32() - 0.5));
            score.add(pick(&mut random, KITS), &parts::drums(&mut random, steps), 85..127);
        }
        let end = changes.last().map(|last| (last.steps.end as f32 * step_s, None));
        let chord =
            |change: &Change| (change.steps.start as f32 * step_s, has_chords.then_some(change.triad));
        let chords = changes.iter().map(chord).chain(end).collect();
        Ok(Self { samples: roughened(score.render(font, steps)?, &mut random), chords })
    }
}

impl Score {
    fn comp(&mut self, changes: &[Change], alone: bool, part: usize) {
        use Comping::{Broken, Chopped, Fifths, Held, Struck, Strummed};
        let random = &mut self.random;
        let comping = if alone {
            pick(random, &[Held, Held, Struck, Struck, Strummed, Strummed, Chopped, Chopped, Broken, Fifths])
        } else {
            pick(random, &[Held, Held, Held, Struck, Struck, Strummed, Strummed, Chopped, Broken, Fifths])
        };
        let programs = match comping {
            Held if alone => pick(random, &[PADS, KEYS, GUITARS]),
            Held => pick(random, &[PADS, PADS, PADS, KEYS, GUITARS]),
            Strummed => GUITARS,
            Fifths => &[27, 28, 29, 29, 30, 30],
            Struck | Chopped | Broken => pick(random, &[KEYS, KEYS, GUITARS]),
        };
        let (program, notes) = (pick(random, programs), parts::chords(random, changes, comping, alone));
        self.add(program, &notes, if part == 0 { 70..115 } else { 50..105 });
    }

    /// On the next channel.
    fn add(&mut self, program: u8, notes: &[Note], volumes: std::ops::Range<i32>) {
        let (channel, random) = (self.channels, &mut self.random);
        let settings =
            [(0xC0, program.into(), 0), (0xB0, 7, random.i32(volumes)), (0xB0, 91, random.i32(0..100))];
        self.messages
            .extend(settings.map(|(command, first, second)| (-1.0, [channel, command, first, second])));
        let (loudness, looseness_s) = (random.i32(65..105), 0.025 * random.f32());
        for note in notes {
            let (pitch, velocity) = (note.pitch.into(), loudness + random.i32(-15..15));
            let start_s = note.step * self.step_s + looseness_s * random.f32();
            let end_s = ((note.step + note.length) * self.step_s - 0.002).max(start_s + 0.02);
            self.messages
                .extend([(start_s, [channel, 0x90, pitch, velocity]), (end_s, [channel, 0x80, pitch, 0])]);
        }
        self.channels += 1;
        let own = 0.1 * (self.random.f32() - 0.5);
        self.bend(-1.0, own);
    }

    fn bend(&mut self, seconds: f32, semitones: f32) {
        let value = (8192.0 + 4096.0 * (self.detuning + semitones)).clamp(0.0, 16383.0) as i32;
        self.messages.push((seconds, [self.channels - 1, 0xE0, value % 128, value / 128]));
    }

    /// Lets the last part's pitch wander as a voice does, by up to so many `semitones`.
    fn waver(&mut self, steps: usize, semitones: f32) {
        let (depth, vibrato) = (semitones * self.random.f32(), pick(&mut self.random, &[0.0, 0.0, 0.2, 0.4]));
        let mut drift = 0.0;
        for seconds in (0..(steps as f32 * self.step_s * 50.0) as usize).map(|tick| tick as f32 / 50.0) {
            drift = 0.9 * drift + 2.0 * depth * (self.random.f32() - 0.5);
            self.bend(seconds, drift + vibrato * (TAU * 5.5 * seconds).sin());
        }
    }

    fn render(mut self, font: &Arc<SoundFont>, steps: usize) -> anyhow::Result<Vec<f32>> {
        let mut settings = SynthesizerSettings::new(RATE as i32);
        (settings.block_size, settings.enable_reverb_and_chorus) = (BLOCK, self.random.bool());
        let mut synth = Synthesizer::new(font, &settings)?;
        self.messages.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut messages = self.messages.into_iter().peekable();
        let (mut samples, mut left, mut right) = (Vec::new(), [0.0; BLOCK], [0.0; BLOCK]);
        while (samples.len() as f32) < steps as f32 * self.step_s * RATE {
            let now_s = samples.len() as f32 / RATE;
            while let Some((_, [channel, command, first, second])) = messages.next_if(|due| due.0 <= now_s) {
                synth.process_midi_message(channel, command, first, second);
            }
            synth.render(&mut left, &mut right);
            samples.extend(left.iter().zip(right).map(|(left, right)| left + right));
        }
        Ok(samples)
    }
}

/// As through another amplifier and microphone: with more or less bass, and perhaps overdrive and noise.
fn roughened(mut samples: Vec<f32>, random: &mut Rng) -> Vec<f32> {
    let peak = samples.iter().fold(f32::MIN_POSITIVE, |peak, sample| sample.abs().max(peak));
    let (drive, noise) = (pick(random, &[0.3, 0.3, 0.3, 1.0, 3.0]), pick(random, &[0.0, 0.0, 0.003, 0.03]));
    let (corner_hz, bass_gain) = (60.0 * (4.0 * random.f32()).exp2(), (3.0 * random.f32() - 1.8).exp2());
    for sample in &mut samples {
        *sample = 0.4 * ((drive * *sample / peak).tanh() / drive.tanh() + noise * (random.f32() - 0.5));
    }
    shelve(&mut samples, corner_hz, bass_gain);
    samples
}

/// Scales what lies below `corner_hz` by `gain`.
fn shelve(samples: &mut [f32], corner_hz: f32, gain: f32) {
    let mut low = 0.0;
    for sample in samples {
        low += TAU * corner_hz / RATE * (*sample - low);
        *sample += (gain - 1.0) * low;
    }
}
