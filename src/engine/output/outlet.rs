//! The one ledger of held notes, and the one way out for every message.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::delivery::Delivery;
use super::held::HeldNote;
use super::synth::Synth;
use super::tape::{Mark, Recorder, Tape};
use crate::controls::{Control, Controls};
use crate::engine::block::Sent;
use crate::engine::time::{Clock, Time};
use crate::music::Message;

/// Far more than two hands or a drum kit hold; past it the oldest note makes room.
const MOST_HELD: usize = 64;

/// What lasts from one block to the next.
pub(crate) struct Outputs {
    held: ArrayVec<HeldNote, MOST_HELD>,
    delivery: Delivery,
    pub recorder: Recorder,
    pub synth: Synth,
    /// Counts up, and wraps.
    pub notes_sent: u32,
}

impl Outputs {
    pub fn new(tape: Arc<Tape>, sample_rate: f32) -> Self {
        Self {
            held: ArrayVec::new(),
            delivery: Delivery::default(),
            recorder: Recorder::new(tape),
            synth: Synth::new(sample_rate),
            notes_sent: 0,
        }
    }

    pub fn set_sample_rate(&mut self, sample_rate: f32) {
        self.synth = Synth::new(sample_rate);
    }

    /// Begins a block at `start`, with the note-offs that `host` refused in earlier ones.
    pub fn open<'a>(
        &'a mut self,
        start: Time,
        host: &'a mut dyn FnMut(Sent) -> bool,
        preview: &'a mut [f32],
    ) -> Outlet<'a> {
        self.delivery.resend_refused(&mut |message| host(Sent { offset: 0, beat: start.beat, message }));
        Outlet { outputs: self, host, preview, start_sample: start.sample, rendered: 0 }
    }
}

/// The outputs for the length of one block.
pub(crate) struct Outlet<'a> {
    pub outputs: &'a mut Outputs,
    host: &'a mut dyn FnMut(Sent) -> bool,
    preview: &'a mut [f32],
    start_sample: u64,
    /// How much of `preview` is written.
    rendered: usize,
}

impl Outlet<'_> {
    /// A pitch that is already held ends first, so that none is ever doubled.
    pub fn start(&mut self, time: Time, note: HeldNote, velocity: u8) {
        let (channel, pitch) = (note.channel & 0x0f, note.pitch & 0x7f);
        self.release(time, |held| (held.channel, held.pitch) == (channel, pitch));
        if self.outputs.held.is_full() {
            self.end(time, 0);
        }
        self.outputs.held.push(HeldNote { channel, pitch, ..note });
        self.outputs.notes_sent = self.outputs.notes_sent.wrapping_add(1);
        self.send(time, Message::NoteOn { channel, pitch, velocity: velocity.clamp(1, 127) });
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
        let HeldNote { channel, pitch, .. } = self.outputs.held.remove(index);
        self.send(time, Message::NoteOff { channel, pitch });
    }

    /// Notes go by [`Self::start`] and [`Self::release`].
    pub fn send(&mut self, time: Time, message: Message) {
        self.outputs.recorder.write(time.beat, Mark::Sent(message));
        self.preview(time.sample, message);
        let offset = (time.sample - self.start_sample) as usize;
        self.outputs
            .delivery
            .send(message, &mut |message| (self.host)(Sent { offset, beat: time.beat, message }));
    }

    /// Plays `message` on the preview synth alone.
    pub fn preview(&mut self, now: u64, message: Message) {
        self.render_to(now);
        self.outputs.synth.play(message);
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
