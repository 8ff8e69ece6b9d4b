//! Where a message goes: to the host, the capture tape and the preview synth.

use super::Sent;
use super::synth::Synth;
use super::tape::{Mark, Recorder};
use crate::controls::{Control, Controls};
use crate::music::Message;

/// What the host has taken. Its queue can be full, and a note-off must never be what is lost.
#[derive(Default)]
pub(super) struct Deliveries {
    /// A bit a pitch, by channel.
    sounding: [u128; 16],
    owed_offs: [u128; 16],
    owes: bool,
    pub notes_sent: u32,
}

/// The engine's outputs for the length of one block.
pub(super) struct Outlet<'a> {
    pub host: &'a mut dyn FnMut(Sent) -> bool,
    pub deliveries: &'a mut Deliveries,
    pub recorder: &'a mut Recorder,
    pub synth: &'a mut Synth,
    pub preview: &'a mut [f32],
    /// The sample and beat at which messages go out now.
    pub offset: usize,
    pub beat: f64,
    /// How much of `preview` is written.
    pub rendered: usize,
}

impl Outlet<'_> {
    pub fn send(&mut self, message: Message) {
        self.recorder.write(self.beat, Mark::Sent(message));
        self.sound(message);
        match message {
            Message::NoteOn { channel, pitch, .. } => {
                self.deliveries.notes_sent = self.deliveries.notes_sent.wrapping_add(1);
                if self.end_in_host(channel, pitch) && self.offer(message) {
                    self.deliveries.sounding[usize::from(channel)] |= 1 << pitch;
                }
            }
            Message::NoteOff { channel, pitch } => _ = self.end_in_host(channel, pitch),
            _ => _ = self.offer(message),
        }
    }

    /// Plays `message` on the preview synth alone.
    pub fn sound(&mut self, message: Message) {
        self.render_to(self.offset);
        self.synth.play(message);
    }

    /// Returns whether the preview is on.
    pub fn set_preview(&mut self, controls: &Controls) -> bool {
        self.render_to(self.offset);
        let on = controls.is_on(Control::Preview) && !controls.is_on(Control::Bypass);
        self.synth.set_level(if on { controls[Control::PreviewLevel] } else { 0.0 });
        self.synth.is_on()
    }

    pub fn render_to(&mut self, offset: usize) {
        if let Some(stretch) = self.preview.get_mut(self.rendered..offset) {
            self.synth.render(stretch);
            self.rendered = offset;
        }
    }

    /// Offers the note-offs that the host refused earlier.
    pub fn pay_debts(&mut self) {
        if std::mem::take(&mut self.deliveries.owes) {
            for (channel, owed) in (0..).zip(self.deliveries.owed_offs) {
                for pitch in (0..128).filter(|pitch| owed >> pitch & 1 == 1) {
                    self.end_in_host(channel, pitch);
                }
            }
        }
    }

    /// Whether the note is silent in the host afterwards.
    fn end_in_host(&mut self, channel: u8, pitch: u8) -> bool {
        let (row, bit) = (usize::from(channel), 1 << pitch);
        let ended =
            self.deliveries.sounding[row] & bit == 0 || self.offer(Message::NoteOff { channel, pitch });
        if ended {
            self.deliveries.sounding[row] &= !bit;
            self.deliveries.owed_offs[row] &= !bit;
        } else {
            self.deliveries.owed_offs[row] |= bit;
            self.deliveries.owes = true;
        }
        ended
    }

    fn offer(&mut self, message: Message) -> bool {
        (self.host)(Sent { offset: self.offset, beat: self.beat, message })
    }
}
