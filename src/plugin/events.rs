//! The framework's note events as the engine's messages, and back.

use nice_plug::midi::{Channel, Key, NoteEvent, VoiceID};

use crate::engine::{Received, Sent};
use crate::music::Message;

const FULL_BEND: f32 = 16_383.0;

/// What the engine makes of `event`: usually one message or none, but a note-off for any key is 128.
pub(super) fn received(event: &NoteEvent<()>) -> impl Iterator<Item = Received> + use<> {
    let seven_bits = |share: f32| (share.clamp(0.0, 1.0) * 127.0).round() as u8;
    let number = |channel: Channel| channel.number().unwrap_or(0) & 0x0f;
    let (mut message, mut offs) = (None, (0, 0..0));
    match *event {
        NoteEvent::NoteOn { channel, key: Key::Number(pitch @ ..128), velocity, .. } if velocity > 0.0 => {
            message = Some(Message::NoteOn {
                channel: number(channel),
                pitch,
                velocity: seven_bits(velocity).max(1),
            });
        }
        NoteEvent::NoteOn { channel, key, .. }
        | NoteEvent::NoteOff { channel, key, .. }
        | NoteEvent::Choke { channel, key, .. } => {
            offs = (number(channel), key.number().map_or(0..128, |pitch| pitch & 0x7f..(pitch & 0x7f) + 1));
        }
        NoteEvent::MidiCC { channel, cc, value, .. } => {
            message = Some(Message::Cc { channel: channel & 0x0f, number: cc, value: seven_bits(value) });
        }
        _ => {}
    }
    let ((channel, pitches), offset) = (offs, event.timing() as usize);
    let messages = pitches.map(move |pitch| Message::NoteOff { channel, pitch }).chain(message);
    messages.map(move |message| Received { offset, message })
}

pub(super) fn for_host(Sent { offset, message, .. }: Sent) -> NoteEvent<()> {
    let (timing, voice_id, share) = (offset as u32, VoiceID::Wildcard, |value: u8| f32::from(value) / 127.0);
    let note = |channel, pitch| (Channel::Number(channel), Key::Number(pitch));
    match message {
        Message::NoteOn { channel, pitch, velocity } => {
            let (channel, key) = note(channel, pitch);
            NoteEvent::NoteOn { timing, voice_id, channel, key, velocity: share(velocity) }
        }
        Message::NoteOff { channel, pitch } => {
            let (channel, key) = note(channel, pitch);
            NoteEvent::NoteOff { timing, voice_id, channel, key, velocity: share(64) }
        }
        Message::Tuning { channel, pitch, cents } => {
            let (channel, key) = note(channel, pitch);
            NoteEvent::PolyTuning { timing, voice_id, channel, key, tuning: f32::from(cents) / 100.0 }
        }
        Message::Cc { channel, number, value } => {
            NoteEvent::MidiCC { timing, channel, cc: number, value: share(value) }
        }
        Message::Bend { channel, value } => {
            NoteEvent::MidiPitchBend { timing, channel, value: f32::from(value) / FULL_BEND }
        }
    }
}
