//! The engine's messages as a MIDI cable carries them.

use crate::music::Message;

pub type Bytes = [u8; 3];

/// Only what the engine listens to.
pub fn message(bytes: &[u8]) -> Option<Message> {
    let &[status, first @ ..128, second @ ..128] = bytes else { return None };
    let channel = status & 0x0f;
    match status & 0xf0 {
        0x90 if second > 0 => Some(Message::NoteOn { channel, pitch: first, velocity: second }),
        0x80 | 0x90 => Some(Message::NoteOff { channel, pitch: first }),
        0xb0 => Some(Message::Cc { channel, number: first, value: second }),
        _ => None,
    }
}

/// A cable has no message for the tuning of one note.
pub fn of(message: Message) -> Option<Bytes> {
    let (kind, first, second) = match message {
        Message::NoteOff { pitch, .. } => (0x80, pitch, 64),
        Message::NoteOn { pitch, velocity, .. } => (0x90, pitch, velocity),
        Message::Cc { number, value, .. } => (0xb0, number, value),
        Message::Bend { value, .. } => (0xe0, value as u8, (value >> 7) as u8),
        Message::Tuning { .. } => return None,
    };
    Some([kind | message.channel() & 0x0f, first & 0x7f, second & 0x7f])
}

/// For notes whose ends were lost with a cable, or in a crash.
pub fn all_notes_off() -> impl Iterator<Item = Bytes> {
    (0..16).filter_map(|channel| of(Message::Cc { channel, number: Message::ALL_NOTES_OFF_CC, value: 0 }))
}
