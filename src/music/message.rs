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
    /// Controllers from here up are channel mode messages, such as All Notes Off, and no knob sends them.
    pub const FIRST_MODE_CC: u8 = 120;
    pub const ALL_NOTES_OFF_CC: u8 = 123;

    pub fn channel(self) -> u8 {
        let (Self::NoteOn { channel, .. }
        | Self::NoteOff { channel, .. }
        | Self::Cc { channel, .. }
        | Self::Bend { channel, .. }
        | Self::Tuning { channel, .. }) = self;
        channel
    }
}
