//! Gives each note a voice or a drum, and mixes them.

use super::bus::{Buses, CHUNK_FRAMES};
use super::drum::Drum;
use super::envelope::{SILENT, decay};
use super::room::Room;
use super::voice::Voice;
use crate::engine::block::Frame;
use crate::music::{Message, Role};

/// Room for two overlapping six-note chords, over a bass and a lead.
const VOICES: usize = 16;
const DRUMS: usize = 10;
/// Long enough to hide a switch or a move of the level.
const FADE_SECONDS: f32 = 0.005;
const ROOM_LEVEL: f32 = 0.16;
/// The mix is untouched up to here, and above bends toward full scale without reaching it.
const KNEE: f32 = 0.7;

pub(crate) struct Synth {
    sample_rate: f32,
    voices: [Voice; VOICES],
    drums: [Drum; DRUMS],
    room: Room,
    /// By role.
    bend_semitones: [f32; Role::ALL.len()],
    gain: f32,
    wanted_gain: f32,
}

impl Synth {
    /// Allocates.
    pub fn new(sample_rate: f32) -> Self {
        Self {
            sample_rate,
            voices: Default::default(),
            drums: Default::default(),
            room: Room::new(sample_rate),
            bend_semitones: Default::default(),
            gain: 0.0,
            wanted_gain: 0.0,
        }
    }

    /// From 0 to 1. At 0 the synth fades out, and then costs nothing.
    pub fn set_level(&mut self, level: f32) {
        self.wanted_gain = level * level;
    }

    pub fn is_on(&self) -> bool {
        self.gain > 0.0 || self.wanted_gain > 0.0
    }

    pub fn play(&mut self, role: Role, message: Message) {
        let (rate, bend) = (self.sample_rate, &mut self.bend_semitones[role as usize]);
        let is_on = |key| move |voice: &&mut Voice| voice.role == role && voice.key == Some(key);
        match message {
            Message::NoteOn { channel, pitch, velocity } if self.wanted_gain > 0.0 => {
                let strength = f32::from(velocity) / 127.0;
                if role == Role::Drums {
                    self.drums.iter_mut().for_each(|drum| drum.choke_for(pitch, rate));
                    weakest(&mut self.drums, |drum| drum.claim_against(pitch)).strike(pitch, strength, rate);
                } else {
                    let voice = weakest(&mut self.voices, Voice::claim);
                    voice.pluck(role, (channel, pitch), strength, rate);
                    voice.tune(f32::from(pitch) + *bend);
                    self.balance(role);
                }
            }
            Message::NoteOff { channel, pitch } => {
                self.voices.iter_mut().filter(is_on((channel, pitch))).for_each(Voice::release)
            }
            Message::Bend { value, .. } => {
                *bend = (f32::from(value) / f32::from(Message::NO_BEND) - 1.0) * Message::BEND_SEMITONES;
            }
            Message::Tuning { channel, pitch, cents } => {
                let tuned = f32::from(pitch) + f32::from(cents) / 100.0;
                self.voices.iter_mut().filter(is_on((channel, pitch))).for_each(|voice| voice.tune(tuned));
            }
            _ => {}
        }
    }

    /// A whole chord is as loud as one note of an arpeggio.
    fn balance(&mut self, role: Role) {
        let is_held = |voice: &Voice| voice.role == role && voice.key.is_some();
        let share = (self.voices.iter().filter(|voice| is_held(voice)).count() as f32).sqrt().recip();
        self.voices.iter_mut().filter(|voice| is_held(voice)).for_each(|voice| voice.share = share);
    }

    pub fn release_all(&mut self) {
        self.voices.iter_mut().for_each(Voice::release);
    }

    pub fn render(&mut self, out: &mut [Frame]) {
        if !self.is_on() {
            return out.fill([0.0; 2]);
        }
        let fade = 1.0 - decay(FADE_SECONDS, self.sample_rate);
        for chunk in out.chunks_mut(CHUNK_FRAMES) {
            let mut buses: Buses = [[0.0; CHUNK_FRAMES]; 3];
            self.voices.iter_mut().for_each(|voice| voice.add_to(&mut buses, chunk.len()));
            self.drums.iter_mut().for_each(|drum| drum.add_to(&mut buses, chunk.len()));
            let [left, right, sent] = &buses;
            for (index, frame) in chunk.iter_mut().enumerate() {
                let gap = self.wanted_gain - self.gain;
                self.gain = if gap.abs() < SILENT { self.wanted_gain } else { self.gain + fade * gap };
                let room = self.room.next(ROOM_LEVEL * sent[index]);
                *frame = [self.gain * (left[index] + room[0]), self.gain * (right[index] + room[1])];
            }
            chunk.as_flattened_mut().iter_mut().for_each(|sample| *sample = limited(*sample));
        }
        if !self.is_on() {
            self.voices = Default::default();
            self.drums = Default::default();
            self.room.clear();
        }
    }
}

fn limited(sample: f32) -> f32 {
    let over = (sample.abs() - KNEE).max(0.0);
    (sample.abs().min(KNEE) + over / (1.0 + over / (1.0 - KNEE))).copysign(sample)
}

fn weakest<T, const N: usize>(players: &mut [T; N], claim: impl Fn(&T) -> f32) -> &mut T {
    let index = (0..N).min_by(|&a, &b| claim(&players[a]).total_cmp(&claim(&players[b])));
    &mut players[index.unwrap_or(0)]
}
