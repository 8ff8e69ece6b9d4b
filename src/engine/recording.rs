//! The MIDI input while a motif is recorded: it goes to the tape and the preview, under the sustain pedal.

use super::output::{Mark, Outlet};
use super::time::Time;
use crate::music::{DRUM_CHANNEL, Message, Role, SUSTAIN_PEDAL};

#[derive(Default)]
pub(super) struct Recording {
    pub is_on: bool,
    pub has_notes: bool,
    /// By channel. It is followed between recordings too, since it may go down ahead of one.
    pedal_down: [bool; 16],
    /// The keys that were let go under the pedal: a bit a pitch, by channel.
    sustained: [u128; 16],
}

impl Recording {
    pub fn switch(&mut self, is_on: bool) {
        *self = Self { is_on, pedal_down: self.pedal_down, ..Self::default() };
    }

    /// It is heard with the sound of `role`, unless it is on the drums' channel.
    pub fn receive(&mut self, time: Time, message: Message, role: Role, outlet: &mut Outlet) {
        let channel = message.channel() & 0x0f;
        let (pedal_down, sustained) =
            (&mut self.pedal_down[usize::from(channel)], &mut self.sustained[usize::from(channel)]);
        let mut record = |message| {
            outlet.outputs.recorder.write(time.beat, Mark::Played(message));
            outlet.preview(time.sample, role.or_drums(channel), message);
        };
        match message {
            // An electronic kit's pedals are its hi-hat and its kick.
            Message::Cc { number: SUSTAIN_PEDAL, value, .. } if channel != DRUM_CHANNEL => {
                *pedal_down = value >= 64;
                let lifted = if *pedal_down { 0 } else { std::mem::take(sustained) };
                (0..128)
                    .filter(|pitch| lifted >> pitch & 1 == 1)
                    .for_each(|pitch| record(Message::NoteOff { channel, pitch }));
            }
            _ if !self.is_on => {}
            Message::NoteOn { pitch, .. } => {
                if *sustained >> (pitch & 0x7f) & 1 == 1 {
                    *sustained ^= 1 << (pitch & 0x7f);
                    record(Message::NoteOff { channel, pitch });
                }
                self.has_notes = true;
                record(message);
            }
            Message::NoteOff { pitch, .. } if *pedal_down => *sustained |= 1 << (pitch & 0x7f),
            Message::NoteOff { .. } => record(message),
            _ => {}
        }
    }
}
