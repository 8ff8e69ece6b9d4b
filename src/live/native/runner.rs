//! The processor in whichever callback leads, with MIDI that goes by the wall clock. Runs on the audio thread.

use std::time::{Duration, Instant};

use rtrb::{Consumer, Producer};

use super::{Sender, WallClock};
use crate::engine::{Frame, Received, Transport};
use crate::live::midi_bytes::Bytes;
use crate::live::{Cycle, Processor};
use crate::music::Message;

pub struct Runner {
    pub processor: Box<Processor>,
    pub clock: WallClock,
    /// Each with the moment at which it came.
    pub received: Consumer<(Instant, Message)>,
    pub sender: Sender,
    /// Takes the preview while the output has a callback of its own.
    pub bridge: Option<Producer<Frame>>,
}

impl Runner {
    pub fn cycle(&mut self, frames: usize, input: impl Fn(usize) -> Frame, output: impl FnMut(usize, Frame)) {
        let Self { processor, clock, received, sender, bridge } = self;
        let (now, sample_rate) = (Instant::now(), f64::from(processor.sample_rate()));
        let start = clock.start_of_block(now, frames as f64 / sample_rate);
        let mut cycle = Callback { frames, sample_rate, now, start, input, output, received, sender, bridge };
        processor.process(frames, Transport::default(), &mut cycle);
    }

    /// Waits until the ends have gone out, so not for the audio thread.
    pub fn end_notes(&mut self) {
        self.processor.end_notes(|bytes| self.sender.send(Instant::now(), bytes));
        self.sender.flush();
    }
}

struct Callback<'a, I, O> {
    frames: usize,
    sample_rate: f64,
    now: Instant,
    /// When the first frame's MIDI is to go out.
    start: Instant,
    input: I,
    output: O,
    received: &'a mut Consumer<(Instant, Message)>,
    sender: &'a mut Sender,
    bridge: &'a mut Option<Producer<Frame>>,
}

impl<I: Fn(usize) -> Frame, O: FnMut(usize, Frame)> Cycle for Callback<'_, I, O> {
    fn input(&self, frame: usize) -> Frame {
        (self.input)(frame)
    }

    /// The block stands for the time that has just passed, so that what was played keeps its spacing.
    fn receive_before(&mut self, frame: usize) -> Option<Received> {
        let &(came, message) = self.received.peek().ok()?;
        let age_frames = self.now.checked_duration_since(came)?.as_secs_f64() * self.sample_rate;
        let offset = self.frames.saturating_sub(age_frames as usize + 1);
        (offset < frame && self.received.pop().is_ok()).then_some(Received { offset, message })
    }

    fn output(&mut self, frame: usize, preview: Frame) {
        match self.bridge {
            Some(bridge) => _ = bridge.push(preview),
            None => (self.output)(frame, preview),
        }
    }

    fn send(&mut self, frame: usize, bytes: Bytes) -> bool {
        self.sender.send(self.start + Duration::from_secs_f64(frame as f64 / self.sample_rate), bytes)
    }
}
