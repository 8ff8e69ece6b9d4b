//! Gives each note a voice or a drum, and mixes them.

use super::drum::Drum;
use super::envelope::{SILENT, decay};
use super::voice::Voice;
use crate::music::{DRUM_CHANNEL, Message};

/// Room for two overlapping five-note chords.
const VOICES: usize = 12;
const DRUMS: usize = 8;
/// Long enough to hide a switch or a move of the level.
const FADE_SECONDS: f32 = 0.005;

pub(crate) struct Synth {
    sample_rate: f32,
    voices: [Voice; VOICES],
    drums: [Drum; DRUMS],
    bend_semitones: f32,
    gain: f32,
    wanted_gain: f32,
    /// Besides channel 10.
    pub drum_channel: u8,
}

impl Synth {
    pub fn new(sample_rate: f32) -> Self {
        let (voices, drums) = Default::default();
        let drum_channel = DRUM_CHANNEL;
        Self { sample_rate, voices, drums, bend_semitones: 0.0, gain: 0.0, wanted_gain: 0.0, drum_channel }
    }

    /// From 0 to 1. At 0 the synth fades out, and then costs nothing.
    pub fn set_level(&mut self, level: f32) {
        self.wanted_gain = level * level;
    }

    pub fn is_on(&self) -> bool {
        self.gain > 0.0 || self.wanted_gain > 0.0
    }

    pub fn play(&mut self, message: Message) {
        let rate = self.sample_rate;
        match message {
            Message::NoteOn { channel, pitch, velocity } if self.wanted_gain > 0.0 => {
                let strength = f32::from(velocity) / 127.0;
                if [DRUM_CHANNEL, self.drum_channel].contains(&channel) {
                    self.drums.iter_mut().for_each(|drum| drum.choke_for(pitch, rate));
                    quietest(&mut self.drums, Drum::level).strike(pitch, strength, rate);
                } else {
                    let voice = quietest(&mut self.voices, Voice::claim);
                    voice.pluck((channel, pitch), strength, rate);
                    voice.tune(f32::from(pitch) + self.bend_semitones, rate);
                }
            }
            Message::NoteOff { channel, pitch } => {
                self.voice_on(channel, pitch).for_each(|voice| voice.release(rate))
            }
            Message::Bend { value, .. } => {
                self.bend_semitones =
                    (f32::from(value) / f32::from(Message::NO_BEND) - 1.0) * Message::BEND_SEMITONES;
            }
            Message::Tuning { channel, pitch, cents } => {
                let tuned = f32::from(pitch) + f32::from(cents) / 100.0;
                self.voice_on(channel, pitch).for_each(|voice| voice.tune(tuned, rate));
            }
            _ => {}
        }
    }

    pub fn release_all(&mut self) {
        self.voices.iter_mut().for_each(|voice| voice.release(self.sample_rate));
    }

    fn voice_on(&mut self, channel: u8, pitch: u8) -> impl Iterator<Item = &mut Voice> {
        self.voices.iter_mut().filter(move |voice| voice.key == Some((channel, pitch)))
    }

    pub fn render(&mut self, out: &mut [f32]) {
        out.fill(0.0);
        if !self.is_on() {
            return;
        }
        self.voices.iter_mut().for_each(|voice| voice.add_to(out));
        self.drums.iter_mut().for_each(|drum| drum.add_to(out));
        let fade = 1.0 - decay(FADE_SECONDS, self.sample_rate);
        for sample in out {
            let gap = self.wanted_gain - self.gain;
            self.gain = if gap.abs() < SILENT { self.wanted_gain } else { self.gain + fade * gap };
            // Linear at playing level, and never past full scale.
            let loud = *sample * self.gain;
            *sample = loud / (1.0 + loud * loud).sqrt();
        }
        if !self.is_on() {
            (self.voices, self.drums) = Default::default();
        }
    }
}

fn quietest<T, const N: usize>(players: &mut [T; N], level: fn(&T) -> f32) -> &mut T {
    let index = (0..N).min_by(|&a, &b| level(&players[a]).total_cmp(&level(&players[b])));
    &mut players[index.unwrap_or(0)]
}
