//! One MIDI message.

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
