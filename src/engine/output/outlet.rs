//! The one ledger of held notes, and the one way out for every message.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::delivery::Delivery;
use super::held::{HeldNote, Port};
use super::synth::Synth;
use super::tape::{Mark, Tape, TapeWriter};
use crate::controls::{Control, Controls};
use crate::engine::block::{Frame, Sent};
use crate::engine::time::{Clock, Time};
use crate::music::{Message, Role};

/// Far more than a band holds; past it the oldest note makes room.
const MOST_HELD: usize = 128;

/// What lasts from one block to the next.
pub(crate) struct Outputs {
    held: ArrayVec<HeldNote, MOST_HELD>,
    delivery: Delivery,
    pub recorder: TapeWriter,
    pub synth: Synth,
    /// Both count up, and wrap: the notes of all parts, and those that the host was given.
    pub notes_played: u32,
    pub notes_sent: u32,
}

impl Outputs {
    pub fn new(tape: Arc<Tape>, sample_rate: f32) -> Self {
        Self {
            held: ArrayVec::new(),
            delivery: Delivery::default(),
            recorder: TapeWriter::new(tape),
            synth: Synth::new(sample_rate),
            notes_played: 0,
            notes_sent: 0,
        }
    }

    pub fn set_sample_rate(&mut self, sample_rate: f32) {
        self.synth = Synth::new(sample_rate);
    }

    pub fn end_sent_notes(&mut self, host: &mut dyn FnMut(Message) -> bool) {
        self.delivery.end_all(host);
    }

    /// Begins a block at `start`, with the note-offs that `host` refused in earlier ones.
    pub fn open<'a>(
        &'a mut self,
        start: Time,
        host: &'a mut dyn FnMut(Sent) -> bool,
        preview: &'a mut [Frame],
    ) -> Outlet<'a> {
        self.delivery
            .resend_refused(&mut |message| host(Sent { offset: 0, beat: start.beat, part: None, message }));
        Outlet { outputs: self, host, preview, start_sample: start.sample, rendered: 0 }
    }
}

/// The outputs for the length of one block.
pub(crate) struct Outlet<'a> {
    pub outputs: &'a mut Outputs,
    host: &'a mut dyn FnMut(Sent) -> bool,
    preview: &'a mut [Frame],
    start_sample: u64,
    /// How much of `preview` is written.
    rendered: usize,
}

impl Outlet<'_> {
    /// A pitch that is already held ends first, so that none is ever doubled. A part that the host does not
    /// get cuts no other's notes.
    pub fn start(&mut self, time: Time, note: HeldNote, velocity: u8) {
        let (channel, pitch) = (note.channel & 0x0f, note.pitch & 0x7f);
        let meets = |port: Port| port.part == note.port.part || port.reaches_host && note.port.reaches_host;
        self.release(time, |held| (held.channel, held.pitch) == (channel, pitch) && meets(held.port));
        if self.outputs.held.is_full() {
            self.end(time, 0);
        }
        self.outputs.held.push(HeldNote { channel, pitch, ..note });
        self.outputs.notes_played = self.outputs.notes_played.wrapping_add(1);
        self.outputs.notes_sent = self.outputs.notes_sent.wrapping_add(note.port.reaches_host.into());
        self.send(time, note.port, Message::NoteOn { channel, pitch, velocity: velocity.clamp(1, 127) });
    }

    pub fn release(&mut self, time: Time, which: impl Fn(&HeldNote) -> bool) {
        while let Some(index) = self.outputs.held.iter().position(&which) {
            self.end(time, index);
        }
    }

    pub fn release_due(&mut self, now: u64, clock: &Clock) {
        while let Some(index) = self.outputs.held.iter().position(|held| held.end_sample(clock) <= now) {
            self.end(self.outputs.held[index].end_time(now, clock), index);
        }
    }

    pub fn held(&self) -> impl Iterator<Item = &HeldNote> {
        self.outputs.held.iter()
    }

    fn end(&mut self, time: Time, index: usize) {
        let HeldNote { port, channel, pitch, .. } = self.outputs.held.remove(index);
        self.send(time, port, Message::NoteOff { channel, pitch });
    }

    /// Notes go by [`Self::start`] and [`Self::release`].
    pub fn send(&mut self, time: Time, Port { part, reaches_host }: Port, message: Message) {
        self.outputs.recorder.write(time.beat, Mark::Sent(part, message));
        self.preview(time.sample, part.unwrap_or_else(|| Role::Lead.or_drums(message.channel())), message);
        if reaches_host {
            let offset = (time.sample - self.start_sample) as usize;
            let mut offer = |message| (self.host)(Sent { offset, beat: time.beat, part, message });
            self.outputs.delivery.send(message, &mut offer);
        }
    }

    /// Plays `message` on the preview synth alone, with the sound of this `role`.
    pub fn preview(&mut self, now: u64, role: Role, message: Message) {
        self.render_to(now);
        self.outputs.synth.play(role, message);
    }

    /// Returns whether the preview is on.
    pub fn set_preview(&mut self, now: u64, controls: &Controls) -> bool {
        self.render_to(now);
        let on = controls.is_on(Control::Preview) && !controls.is_on(Control::Bypass);
        self.outputs.synth.set_level(if on { controls[Control::PreviewLevel] } else { 0.0 });
        self.outputs.synth.is_on()
    }

    pub fn render_to(&mut self, sample: u64) {
        let offset = (sample - self.start_sample) as usize;
        if let Some(stretch) = self.preview.get_mut(self.rendered..offset) {
            self.outputs.synth.render(stretch);
            self.rendered = offset;
        }
    }
}
