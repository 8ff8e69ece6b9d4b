//! The MIDI that goes in and out of the engine.

use std::collections::HashMap;

use crate::files::midi::{self, MidiNote, Take};

/// Channels count from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Message {
    NoteOn {
        channel: u8,
        pitch: u8,
        velocity: u8,
    },
    NoteOff {
        channel: u8,
        pitch: u8,
    },
    Cc {
        channel: u8,
        number: u8,
        value: u8,
    },
    /// 14 bits, around [`Message::NO_BEND`].
    Bend {
        channel: u8,
        value: u16,
    },
    /// A note expression: one sounding note's distance from its pitch.
    Tuning {
        channel: u8,
        pitch: u8,
        cents: i8,
    },
}

impl Message {
    pub const NO_BEND: u16 = 8192;
    /// The usual range of a synth's pitch bend, up and down.
    pub const BEND_SEMITONES: f32 = 2.0;
}

/// A message that comes in at a sample of the block.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Received {
    pub offset: usize,
    pub message: Message,
}

/// A message that goes out at a sample of the block.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sent {
    pub offset: usize,
    /// Where it belongs: between two samples for a motif's note, and on the onset for a hit.
    pub beat: f64,
    pub message: Message,
}

/// Pairs timed messages, in the order in which they were sent, into the notes and controls of a take
/// that is `beats` long. What began before beat 0 is left out.
pub fn take_of(messages: impl IntoIterator<Item = (f64, Message)>, beats: f64) -> Take {
    let mut take = Take { beats, ..Take::default() };
    let mut sounding = HashMap::new();
    for (beat, message) in messages {
        if let Message::NoteOn { channel, pitch, .. } | Message::NoteOff { channel, pitch } = message
            && let Some(index) = sounding.remove(&(channel, pitch))
        {
            let note: &mut MidiNote = &mut take.notes[index];
            note.length = (beat - note.beat).max(0.0);
        }
        match message {
            _ if !(0.0..beats).contains(&beat) => {}
            Message::NoteOn { channel, pitch, velocity } => {
                sounding.insert((channel, pitch), take.notes.len());
                take.notes.push(MidiNote { beat, length: beats - beat, pitch, velocity, channel });
            }
            Message::Cc { channel, number, value } => {
                take.controls.push((beat, midi::Control::Change { channel, controller: number, value }));
            }
            Message::Bend { channel, value } => {
                take.controls.push((beat, midi::Control::PitchBend { channel, value }))
            }
            Message::NoteOff { .. } | Message::Tuning { .. } => {}
        }
    }
    take
}
