//! One block, in the order of the signal flow.

use std::sync::Arc;

use super::ears::Ears;
use super::output::Outputs;
use super::player::Player;
use super::remote::{self, AudioEnds, Handover};
use super::{Block, Frame, Phrase, Program, Remote, Sent, Status};
use crate::music::Message;

/// Audio is heard in stretches no longer than this, so that a note that begins in one ends in a later one.
const LONGEST_STRETCH_SAMPLES: u64 = 256;
/// More often than a screen is drawn.
const STATUS_SECONDS: f64 = 0.01;

pub struct Engine {
    ears: Ears,
    player: Player,
    outputs: Outputs,
    program: Arc<Program>,
    ends: AudioEnds,
    /// Samples since the engine was made.
    now: u64,
    next_status: u64,
    last_status: Option<Status>,
    last_memory: Handover,
    resetting: bool,
}

impl Engine {
    /// Makes the audio thread's half, and the half for every other thread.
    pub fn new(program: impl Into<Arc<Program>>, sample_rate: f32) -> (Self, Remote) {
        let (ends, remote) = remote::connect();
        let program: Arc<Program> = program.into();
        remote.hold(program.preset().holds);
        let engine = Self {
            ears: Ears::new(sample_rate),
            player: Player::new(sample_rate),
            outputs: Outputs::new(ends.shared.tape.clone(), sample_rate),
            program,
            ends,
            last_memory: Handover::default(),
            now: 0,
            next_status: 0,
            last_status: None,
            resetting: false,
        };
        (engine, remote)
    }

    /// Variation strays another way under another seed.
    pub fn set_seed(&mut self, seed: u64) {
        self.player.band.seed = seed;
    }

    /// From now on it plays this phrase from the top of the song, whatever the controls say.
    pub(crate) fn pin(&mut self, phrase: Phrase) {
        self.player.band.pinned = Some(Phrase { first_bar: 0.0, ..phrase });
    }

    /// Allocates, so not for the audio thread. Notes that are held end in the next block.
    pub fn set_sample_rate(&mut self, sample_rate: f32) {
        self.ears = Ears::new(sample_rate);
        self.outputs.set_sample_rate(sample_rate);
        self.player.set_sample_rate(self.now, sample_rate);
        self.resetting = true;
    }

    /// The next block begins as after silence, with the note-offs of whatever is held.
    pub fn reset(&mut self) {
        self.resetting = true;
    }

    /// Offers the note-offs of all that the host is sounding, as before a cable is pulled. The song keeps its place.
    pub fn end_sent_notes(&mut self, host: &mut dyn FnMut(Message) -> bool) {
        self.outputs.end_sent_notes(host);
    }

    /// The beats that would follow on from the last block: the next one, and the start of the loop.
    pub fn expected_beats(&self) -> impl Iterator<Item = f64> + Clone + use<> {
        let clock = &self.player.clock;
        std::iter::once(clock.beat_at(self.now)).chain(clock.looped().map(|(start, _)| start))
    }

    /// Hears `block`, offers each message to `host` in order, and writes the preview synth to
    /// `preview`, which is as long as the audio. `host` says whether it had room.
    ///
    /// Returns whether the preview is on.
    pub fn process(
        &mut self,
        block: &Block,
        preview: &mut [Frame],
        host: &mut dyn FnMut(Sent) -> bool,
    ) -> bool {
        let Self { ears, player, outputs, program, ends: AudioEnds { shared, restored, .. }, .. } = self;
        let (start, end) = (self.now, self.now + block.audio.len() as u64);
        if start == end {
            return false;
        }
        let outlet = &mut outputs.open(player.clock.time_at(start), host, preview);
        if std::mem::take(&mut self.resetting) {
            ears.reset();
            player.reset(start, outlet);
        }
        // Ahead of the program, which a project hands over first.
        let restored = restored.update().then(|| *restored.output_buffer());
        if let Some(next) = shared.take_program() {
            player.change_program(start, program, &next, outlet);
            shared.retire(std::mem::replace(program, next));
        }
        if let Some(Handover { memory, host, .. }) = restored {
            player.restore(memory, host, program);
        }
        let requests = shared.requests();
        player.follow(start, block, &requests, program, outlet);

        let mut midi =
            block.midi.iter().map(|midi| ((start + midi.offset as u64).min(end - 1), midi)).peekable();
        let (mut now, mut previewed) = (start, false);
        while now < end {
            while let Some((_, received)) = midi.next_if(|&(sample, _)| sample <= now) {
                player.receive(now, received.message, program, outlet);
            }
            previewed |= outlet.set_preview(now, player.controls());
            let next_due = player.play_due(now, program, outlet);
            let next_midi = midi.peek().map_or(end, |&(sample, _)| sample);
            let until = next_due.min(next_midi).min(now + LONGEST_STRETCH_SAMPLES);
            let audio = &block.audio[(now - start) as usize..(until - start) as usize];
            ears.hear(now, audio, player, program, shared, outlet);
            now = until;
        }
        outlet.render_to(end);
        if previewed {
            ears.played(preview);
        }
        self.now = end;
        self.publish();
        previewed
    }

    /// Whether a status or a hit waits for the editor.
    pub fn has_news(&self) -> bool {
        !self.ends.status.consumed() || !self.ends.shared.flashes.is_empty()
    }

    fn publish(&mut self) {
        self.player.following.remember(self.player.is_rolling());
        let serial = self.ends.restored.output_buffer().serial;
        let memory = Handover { serial, memory: self.player.memory(), host: None };
        if memory != self.last_memory {
            self.last_memory = memory;
            self.ends.memory.write(memory);
        }
        if self.now >= self.next_status {
            self.next_status = self.now + self.player.clock.samples_in(STATUS_SECONDS);
            let status = Some(self.player.status(self.now, &self.program, &self.outputs));
            if status != self.last_status {
                self.last_status = status;
                self.ends.status.write(status);
            }
        }
    }
}
