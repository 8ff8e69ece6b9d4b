//! One cycle of the JACK server. Runs on the audio thread.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};

use jack::{
    AudioIn, AudioOut, Client, Control, MidiIn, MidiIter, MidiOut, MidiWriter, Port, ProcessHandler,
    ProcessScope, RawMidi, TransportState,
};

use crate::engine::{Frame, Received, Transport};
use crate::live::midi_bytes::{self, Bytes};
use crate::live::seat::Seat;
use crate::live::{Cycle, Processor};
use crate::music::Metre;

pub const INPUTS: [&str; 2] = ["input_1", "input_2"];
pub const OUTPUTS: [&str; 2] = ["output_1", "output_2"];
pub const MIDI_INPUT: &str = "midi_input";
pub const MIDI_OUTPUT: &str = "midi_output";

#[derive(Default)]
pub struct Shared {
    pub seat: Seat<Processor>,
    pub cycles: AtomicU64,
    /// For each input.
    pub is_heard: [AtomicBool; 2],
    /// While this is on, a cycle only ends the notes that are sounding.
    pub is_silenced: AtomicBool,
    pub wants_all_notes_off: AtomicBool,
}

pub struct Callback {
    inputs: [Port<AudioIn>; 2],
    outputs: [Port<AudioOut>; 2],
    midi_input: Port<MidiIn>,
    midi_output: Port<MidiOut>,
    shared: Arc<Shared>,
}

impl Callback {
    pub fn new(client: &Client, shared: Arc<Shared>) -> Result<Self, jack::Error> {
        let input = |side: usize| client.register_port(INPUTS[side], AudioIn::default());
        let output = |side: usize| client.register_port(OUTPUTS[side], AudioOut::default());
        Ok(Self {
            inputs: [input(0)?, input(1)?],
            outputs: [output(0)?, output(1)?],
            midi_input: client.register_port(MIDI_INPUT, MidiIn::default())?,
            midi_output: client.register_port(MIDI_OUTPUT, MidiOut::default())?,
            shared,
        })
    }
}

impl ProcessHandler for Callback {
    fn process(&mut self, client: &Client, scope: &ProcessScope) -> Control {
        let Shared { seat, cycles, is_heard, is_silenced, wants_all_notes_off } = &*self.shared;
        // One channel alone is heard on both sides, so that mixing them does not halve it.
        let heard = |side: usize| if is_heard[side].load(Relaxed) { side } else { 1 - side };
        let mut buffers = Buffers {
            inputs: [0, 1].map(|side| self.inputs[heard(side)].as_slice(scope)),
            outputs: self.outputs.each_mut().map(|port| port.as_mut_slice(scope)),
            received: self.midi_input.iter(scope),
            sent: self.midi_output.writer(scope),
        };
        buffers.outputs.iter_mut().for_each(|output| output.fill(0.0));
        if wants_all_notes_off.swap(false, Relaxed) {
            midi_bytes::all_notes_off().for_each(|bytes| _ = buffers.send(0, bytes));
        }
        seat.run(|processor| match is_silenced.load(SeqCst) {
            true => processor.end_notes(|bytes| buffers.send(0, bytes)),
            false => processor.process(
                scope.n_frames() as usize,
                transport(client).unwrap_or_default(),
                &mut buffers,
            ),
        });
        cycles.fetch_add(1, SeqCst);
        Control::Continue
    }
}

struct Buffers<'a> {
    inputs: [&'a [f32]; 2],
    outputs: [&'a mut [f32]; 2],
    received: MidiIter<'a>,
    sent: MidiWriter<'a>,
}

impl Cycle for Buffers<'_> {
    fn input(&self, frame: usize) -> Frame {
        self.inputs.map(|input| input.get(frame).copied().unwrap_or(0.0))
    }

    fn receive_before(&mut self, frame: usize) -> Option<Received> {
        let mut due = std::iter::from_fn(|| self.received.next_if(|raw| (raw.time as usize) < frame));
        due.find_map(|raw| {
            Some(Received { offset: raw.time as usize, message: midi_bytes::message(raw.bytes)? })
        })
    }

    fn output(&mut self, frame: usize, preview: Frame) {
        for (output, sample) in self.outputs.iter_mut().zip(preview) {
            output.get_mut(frame).into_iter().for_each(|place| *place = sample);
        }
    }

    fn send(&mut self, frame: usize, bytes: Bytes) -> bool {
        self.sent.write(&RawMidi { time: frame as u32, bytes: &bytes }).is_ok()
    }
}

/// Only a timebase master has a song to follow. It counts from 1, in the metre's own beats.
fn transport(client: &Client) -> Option<Transport> {
    let now = client.transport().query().ok()?;
    let song = now.pos.bbt()?;
    let quarters_a_beat = 4.0 / f64::from(song.sig_denom);
    let bpm = Some(song.bpm * quarters_a_beat);
    if now.state != TransportState::Rolling {
        return Some(Transport { bpm, ..Transport::default() });
    }
    let bar_line = (song.bar as f64 - 1.0) * f64::from(song.sig_num) * quarters_a_beat;
    let into_bar = (song.beat as f64 - 1.0 + song.tick as f64 / song.ticks_per_beat) * quarters_a_beat;
    let metre = Some(Metre { numerator: song.sig_num as _, denominator: song.sig_denom as _ });
    Some(Transport {
        playing: true,
        beat: Some(bar_line + into_bar),
        bpm,
        metre,
        bar_line: Some(bar_line),
        looped: None,
    })
}
