//! The engine in one cycle of any audio system. Runs on the audio thread.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::Knobs;
use super::midi_bytes::{self, Bytes};
use crate::engine::{Block, Engine, Frame, Received, Transport};
use crate::hearing::MixDown;
use crate::music::Message;
use crate::window::Repaint;

/// A longer cycle is played in pieces, so that a change of period needs no allocation.
const PIECE_FRAMES: usize = 512;
/// Thirty times what a cable carries in that time.
const MIDI_IN_A_PIECE: usize = 512;

/// What an audio system gives and takes in one cycle. Frames count from its start.
pub trait Cycle {
    fn input(&self, frame: usize) -> Frame;
    /// The next message, if it came before `frame`.
    fn receive_before(&mut self, frame: usize) -> Option<Received>;
    fn output(&mut self, frame: usize, preview: Frame);
    /// Says whether there was room.
    fn send(&mut self, frame: usize, bytes: Bytes) -> bool;
}

pub struct Processor {
    engine: Engine,
    knobs: Arc<Knobs>,
    repaint: Repaint,
    /// What Free tempo means by Auto.
    bpm: f64,
    sample_rate: u32,
    mix_down: MixDown,
    input: [[f32; PIECE_FRAMES]; 2],
    mono: [f32; PIECE_FRAMES],
    preview: [Frame; PIECE_FRAMES],
    midi: ArrayVec<Received, MIDI_IN_A_PIECE>,
    is_bent: [bool; 16],
}

impl Processor {
    /// The rate until a device has another, which `engine` must have been made for.
    pub const SAMPLE_RATE: u32 = 48_000;

    pub fn new(engine: Engine, knobs: Arc<Knobs>, repaint: Repaint, bpm: f64) -> Box<Self> {
        Box::new(Self {
            engine,
            knobs,
            repaint,
            bpm,
            sample_rate: Self::SAMPLE_RATE,
            mix_down: MixDown::new(Self::SAMPLE_RATE as f32),
            input: [[0.0; PIECE_FRAMES]; 2],
            mono: [0.0; PIECE_FRAMES],
            preview: [[0.0; 2]; PIECE_FRAMES],
            midi: ArrayVec::new(),
            is_bent: [false; 16],
        })
    }

    pub fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    /// Allocates, so not for the audio thread.
    pub fn set_sample_rate(&mut self, sample_rate: u32) {
        if std::mem::replace(&mut self.sample_rate, sample_rate) != sample_rate {
            self.engine.set_sample_rate(sample_rate as f32);
            self.mix_down = MixDown::new(sample_rate as f32);
        }
    }

    /// The input is a microphone, so it is heard and never passed on.
    pub fn process(&mut self, frames: usize, mut transport: Transport, cycle: &mut impl Cycle) {
        // Given a tempo, the engine plays only under Free run, which is the window's Play and Stop.
        let bpm = *transport.bpm.get_or_insert(self.bpm);
        let controls = self.knobs.get();
        for start in (0..frames).step_by(PIECE_FRAMES) {
            let length = PIECE_FRAMES.min(frames - start);
            for frame in 0..length {
                [self.input[0][frame], self.input[1][frame]] = cycle.input(start + frame);
            }
            self.mix_down.mix(&self.input, &mut self.mono[..length]);
            self.midi.clear();
            while !self.midi.is_full()
                && let Some(Received { offset, message }) = cycle.receive_before(start + length)
            {
                self.midi.push(Received { offset: offset.saturating_sub(start), message });
            }

            let block =
                Block { audio: &self.mono[..length], transport, controls: &controls, midi: &self.midi };
            let is_previewed = self.engine.process(&block, &mut self.preview[..length], &mut |sent| {
                if let Message::Bend { channel, value } = sent.message {
                    self.is_bent[usize::from(channel & 0x0f)] = value != Message::NO_BEND;
                }
                midi_bytes::of(sent.message).is_none_or(|bytes| cycle.send(start + sent.offset, bytes))
            });
            for (frame, &preview) in self.preview[..length].iter().enumerate() {
                cycle.output(start + frame, if is_previewed { preview } else { [0.0; 2] });
            }
            let beats = length as f64 / f64::from(self.sample_rate) * bpm / 60.0;
            transport.beat = transport.beat.map(|beat| beat + beats);
        }
        if self.engine.has_news() {
            self.repaint.request();
        }
    }

    /// Leaves the synth at the other end silent and in tune.
    pub fn end_notes(&mut self, mut send: impl FnMut(Bytes) -> bool) {
        let mut offer = |message| midi_bytes::of(message).is_none_or(&mut send);
        self.engine.end_sent_notes(&mut offer);
        for (channel, is_bent) in (0..).zip(&mut self.is_bent) {
            *is_bent = *is_bent && !offer(Message::Bend { channel, value: Message::NO_BEND });
        }
    }
}
