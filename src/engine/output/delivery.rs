//! What the host has taken. Its queue can be full, and a note-off must never be what is lost.

use crate::music::Message;

/// Offers a message to the host, and says whether it had room.
type Offer<'a> = &'a mut dyn FnMut(Message) -> bool;

#[derive(Default)]
pub(super) struct Delivery {
    /// A bit a pitch, by channel.
    sounding: [u128; 16],
    refused_offs: [u128; 16],
}

impl Delivery {
    pub fn send(&mut self, message: Message, offer: Offer) {
        match message {
            Message::NoteOn { channel, pitch, .. } => {
                if self.end(channel, pitch, offer) && offer(message) {
                    self.sounding[usize::from(channel)] |= 1 << pitch;
                }
            }
            Message::NoteOff { channel, pitch } => _ = self.end(channel, pitch, offer),
            _ => _ = offer(message),
        }
    }

    pub fn end_all(&mut self, offer: Offer) {
        self.refused_offs = self.sounding;
        self.resend_refused(offer);
    }

    pub fn resend_refused(&mut self, offer: Offer) {
        for (channel, refused) in (0..).zip(self.refused_offs).filter(|&(_, refused)| refused != 0) {
            for pitch in (0..128).filter(|pitch| refused >> pitch & 1 == 1) {
                self.end(channel, pitch, offer);
            }
        }
    }

    /// Whether the note is silent in the host afterwards.
    fn end(&mut self, channel: u8, pitch: u8, offer: Offer) -> bool {
        let (row, bit) = (usize::from(channel), 1 << pitch);
        let ended = self.sounding[row] & bit == 0 || offer(Message::NoteOff { channel, pitch });
        if ended {
            self.sounding[row] &= !bit;
            self.refused_offs[row] &= !bit;
        } else {
            self.refused_offs[row] |= bit;
        }
        ended
    }
}
