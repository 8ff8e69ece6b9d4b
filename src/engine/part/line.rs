//! A part, from the change that lands to the notes that are sent.

use super::sequencer::Sequencer;
use super::{Phrase, Tuning};
use crate::controls::{Control, Controls};
use crate::engine::output::Outlet;
use crate::engine::time::{Clock, Step, Time};
use crate::engine::{Course, Program, Spot};
use crate::motifs::Kind;
use crate::music::DRUM_CHANNEL;

#[derive(Default)]
pub(crate) struct Part {
    /// The last change that landed.
    landed: Option<Phrase>,
    /// That change as Variation has it on this beat, or the motif that is auditioned.
    pub phrase: Phrase,
    sequencer: Sequencer,
    /// Variation strays another way under another seed.
    pub seed: u64,
}

impl Part {
    pub fn land(&mut self, controls: &Controls, course: &Course, tuning: Tuning) {
        self.landed = Some(Phrase::after(self.landed, controls, course, tuning));
    }

    /// Plans the notes of `step`: those of the phrase, or of the motif at `audition` as it is written.
    pub fn play(&mut self, step: Step, audition: Option<Spot>, program: &Program, clock: &Clock) {
        let landed = self.landed.unwrap_or_default();
        self.phrase = match audition {
            Some(spot) => Phrase { spot, tuning: landed.tuning, ..Phrase::default() },
            None => landed.varied(step.pulse, self.seed),
        };
        self.sequencer.plan(step.beat, &self.phrase, program, clock);
    }

    /// Lets a step pass in silence.
    pub fn rest(&mut self) {
        self.phrase = self.landed.unwrap_or_default();
    }

    pub fn enter_at(&mut self, beat: f64) {
        self.sequencer.enter_at(beat);
    }

    pub fn next_note_beat(&self) -> Option<f64> {
        self.sequencer.next_note_beat()
    }

    pub fn send_next(&mut self, time: Time, controls: &Controls, program: &Program, outlet: &mut Outlet) {
        let kind = program.preset().motifs.as_ref().map_or(Kind::Pitched, |map| map.kind());
        let channel = (controls[Control::Channel] as u8).checked_sub(1).unwrap_or(kind.channel());
        outlet.outputs.synth.drum_channel = if kind == Kind::Drums { channel } else { DRUM_CHANNEL };
        self.sequencer.send_next(time, channel, controls.microtones(), outlet);
    }

    /// Ends its notes, and leaves no synth bent.
    pub fn hush(&mut self, time: Time, outlet: &mut Outlet) {
        self.sequencer.hush(time, outlet);
    }
}
