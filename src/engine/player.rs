//! Keeps time, lands changes on their steps, and routes what is heard and received.

use std::sync::Arc;

use super::clock::{Break, Clock, Motion, Own, SLACK_BEATS};
use super::harmony::Harmony;
use super::held::HeldNotes;
use super::labels::{Labels, Scope};
use super::outlet::Outlet;
use super::panel::Panel;
use super::program::Program;
use super::remote::Asks;
use super::sequencer::Sequencer;
use super::steering::Steering;
use super::tape::Mark;
use super::{Block, Phrase, Status};
use crate::controls::{Control, Output, Quantise};
use crate::motifs::Kind;
use crate::music::{DRUM_CHANNEL, Message, STEP_BEATS};
use crate::sounds::Heard;

pub(super) struct Player {
    pub clock: Clock,
    pub panel: Panel,
    pub harmony: Harmony,
    steering: Steering,
    sequencer: Sequencer,
    labels: Labels,
    held: HeldNotes,
    /// The last change that landed, and how this beat varies it.
    landed: Option<Phrase>,
    varied: Phrase,
    /// The next step takes every change, whatever Quantise says.
    entering: bool,
    starting: bool,
    audition: Option<usize>,
    /// While a motif is recorded: whether its first note is still to come.
    recording: Option<bool>,
    /// The parts of the status that only the editor needs.
    seen: Status,
    pub seed: u64,
}

impl Player {
    pub fn new(sample_rate: f64) -> Self {
        Self {
            clock: Clock::new(sample_rate),
            panel: Panel::default(),
            harmony: Harmony::default(),
            steering: Steering::default(),
            sequencer: Sequencer::default(),
            labels: Labels::default(),
            held: HeldNotes::default(),
            landed: None,
            varied: Phrase::default(),
            entering: true,
            starting: true,
            audition: None,
            recording: None,
            seen: Status::default(),
            seed: 0,
        }
    }

    /// Ends every note and forgets what was heard. The clock starts afresh at the next block.
    pub fn reset(&mut self, outlet: &mut Outlet) {
        self.sequencer.hush(&mut self.held, outlet);
        self.held.release(outlet, |_| true);
        outlet.synth.release_all();
        self.harmony.release_keys();
        (self.steering, self.labels) = Default::default();
        self.clock.motion = Motion::Stopped;
    }

    /// Ends the notes of whichever map was replaced.
    pub fn change_program(&mut self, old: &Program, new: &Program, outlet: &mut Outlet) {
        fn same<T>(old: &Option<Arc<T>>, new: &Option<Arc<T>>) -> bool {
            old.as_ref().map(Arc::as_ptr) == new.as_ref().map(Arc::as_ptr)
        }
        if !same(&old.preset().motifs, &new.preset().motifs) {
            self.held.release(outlet, |note| note.is_motif());
            self.entering = true;
        }
        if !same(&old.preset().sounds, &new.preset().sounds) {
            self.held.release(outlet, |note| !note.is_motif());
            self.seen.input = Default::default();
        }
    }

    pub fn follow(&mut self, now: u64, block: &Block, asks: &Asks, program: &Program, outlet: &mut Outlet) {
        let was_panicked = self.panel.panicked;
        self.panel.follow_host(block.controls, asks.touched);
        self.follow_panic(was_panicked, outlet);
        let audition = asks.audition.filter(|_| !block.transport.playing);
        self.entering |= std::mem::replace(&mut self.audition, audition) != audition;
        if self.recording.is_some() != asks.recording {
            self.recording = asks.recording.then_some(true);
            outlet.synth.release_all();
        }

        let own = Own {
            runs: self.panel.controls.is_on(Control::FreeRun) || audition.is_some(),
            bpm: self.panel.controls[Control::Tempo].into(),
            metre: program.preset().motifs.as_ref().map(|map| map.metre()).unwrap_or_default(),
        };
        match self.clock.sync(now, &block.transport, own) {
            Some(Break::Start { beat }) => {
                self.panel.panicked &= !was_panicked;
                self.starting = true;
                self.jump(now, beat, outlet);
            }
            Some(Break::Seek { beat }) => self.jump(now, beat, outlet),
            Some(Break::Stop) => self.held.release(outlet, |_| true),
            None => {}
        }
    }

    fn jump(&mut self, now: u64, beat: f64, outlet: &mut Outlet) {
        self.sequencer.hush(&mut self.held, outlet);
        outlet.recorder.align(self.clock.beat_at(now), beat, &self.clock);
        outlet.beat = beat;
        self.clock.move_to(now, beat);
        self.sequencer.enter_at(beat);
        self.entering = true;
    }

    fn follow_panic(&mut self, was_panicked: bool, outlet: &mut Outlet) {
        if self.panel.panicked && !was_panicked {
            // A key whose note-off never came would go on transposing.
            self.harmony.release_keys();
            outlet.synth.release_all();
        }
    }

    pub fn receive(&mut self, now: u64, message: Message, program: &Program, outlet: &mut Outlet) {
        if let Message::NoteOn { pitch, .. } = message
            && self.recording.is_none()
            && let Some(scene) = self.panel.scene_of(pitch)
        {
            self.panel.next_scene = Some(scene);
        } else if let Message::Cc { number, value, .. } = message {
            (self.seen.last_cc, self.seen.ccs_received) = (number, self.seen.ccs_received.wrapping_add(1));
            let was_panicked = self.panel.panicked;
            self.panel.follow_cc(program.preset(), number, value);
            self.follow_panic(was_panicked, outlet);
            self.harmony.receive(now, message, &self.panel.controls);
        } else if let Some(first_note) = self.recording {
            if matches!(message, Message::NoteOn { .. }) {
                self.recording = Some(false);
                // With nothing to play along to, the first note is the downbeat.
                if first_note && self.clock.motion == Motion::Stopped {
                    self.jump(now, self.clock.origin_for(self.clock.metre), outlet);
                }
            } else {
                self.harmony.receive(now, message, &self.panel.controls);
            }
            outlet.recorder.write(outlet.beat, Mark::Played(message));
            outlet.sound(message);
        } else {
            self.harmony.receive(now, message, &self.panel.controls);
        }
    }

    pub fn hear(&mut self, now: u64, heard: &Heard, program: &Program, outlet: &mut Outlet) {
        self.steering.hear(heard, program);
        let input = &mut self.seen.input;
        match *heard {
            Heard::Character { level_db, threshold_db, .. } => {
                [input.level_db, input.threshold_db] = [level_db, threshold_db].map(super::Input::coarse);
            }
            Heard::Hit { sound, place, .. } | Heard::Flow { sound, place, .. } => {
                (input.sound, input.place) = (sound, Some(place));
            }
            Heard::Silence => input.sound = None,
            Heard::Example(_) => {}
        }
        if let Some(map) = program.preset().sounds.as_deref().filter(|_| self.sends_labels(program)) {
            outlet.beat = self.clock.beat_at(now);
            let scope = Scope { now, clock: &self.clock, controls: &self.panel.controls, map };
            self.labels.send(heard, &scope, &mut self.held, outlet);
        }
    }

    fn sends_labels(&self, program: &Program) -> bool {
        let wanted = self.panel.controls.output() != Output::Motifs || program.preset().motifs.is_none();
        wanted && !self.panel.is_muted()
    }

    fn sends_motifs(&self) -> bool {
        let wanted = self.panel.controls.output() != Output::Labels || self.audition.is_some();
        wanted && self.clock.motion != Motion::Stopped && !self.panel.is_muted()
    }

    /// Sends all that is due `now`, and returns the next sample at which anything is.
    pub fn play_due(&mut self, now: u64, program: &Program, outlet: &mut Outlet) -> u64 {
        if !self.sends_motifs() {
            self.sequencer.hush(&mut self.held, outlet);
        }
        if !self.sends_labels(program) {
            self.held.release(outlet, |note| !note.is_motif());
        }
        let wrap = |clock: &Clock| clock.looped().map_or(u64::MAX, |(_, end)| clock.sample_at(end));
        if let Some((start, end)) = self.clock.looped().filter(|_| wrap(&self.clock) <= now) {
            self.jump(now, start + (self.clock.beat_at(now) - end).clamp(0.0, SLACK_BEATS), outlet);
        }
        self.held.release_due(now, &self.clock, outlet);
        let next_tick = self.harmony.tick(now, &self.clock, &self.panel.controls);
        loop {
            let step = self.sequencer.next_step_beat();
            let note = self.sequencer.next_note_beat().filter(|&note| note < step);
            let due = self.clock.sample_at(note.unwrap_or(step));
            if due > now {
                return due
                    .min(wrap(&self.clock))
                    .min(next_tick)
                    .min(self.held.next_end(&self.clock))
                    .max(now + 1);
            }
            outlet.beat = self.clock.exact_beat(now, note.unwrap_or(step));
            if note.is_some() {
                let channel = self.motif_channel(program, outlet);
                self.sequencer.send_next(channel, self.panel.controls.microtones(), &mut self.held, outlet);
            } else {
                outlet.recorder.align(step, step, &self.clock);
                self.harmony.settle(now, &self.clock);
                self.step(step, program);
            }
        }
    }

    fn motif_channel(&self, program: &Program, outlet: &mut Outlet) -> u8 {
        let kind = program.preset().motifs.as_ref().map_or(Kind::Pitched, |map| map.kind());
        let channel = (self.panel.controls[Control::Channel] as u8).checked_sub(1).unwrap_or(kind.channel());
        outlet.synth.drum_channel = if kind == Kind::Drums { channel } else { DRUM_CHANNEL };
        channel
    }

    fn step(&mut self, beat: f64, program: &Program) {
        let (entering, starting) = (std::mem::take(&mut self.entering), std::mem::take(&mut self.starting));
        let stopped = self.clock.motion == Motion::Stopped;
        let into_bar = self.clock.beats_into_bar(beat) + SLACK_BEATS;
        let pulse = self.clock.pulse_beats();
        let (on_bar, on_beat) = (into_bar < STEP_BEATS, into_bar % pulse < STEP_BEATS);

        if on_bar || starting || stopped {
            self.panel.recall_next_scene(program.preset());
        }
        self.steering.step(beat, starting, &self.clock, &mut self.panel, program);
        let lands = match self.panel.controls.quantise() {
            Quantise::Step => true,
            Quantise::Beat => on_beat,
            Quantise::Bar => on_bar,
        };
        if lands || entering || stopped {
            let (controls, course) = (&self.panel.controls, &self.steering.course);
            self.landed =
                Some(Phrase::after(self.landed, controls, course, self.harmony.tuning(controls, program)));
        }
        let sends = self.sends_motifs();
        let beat_number = ((beat + SLACK_BEATS - into_bar % pulse) / STEP_BEATS).round() as i64;
        let landed = self.landed.unwrap_or_default();
        self.varied = match self.audition.and_then(|node| program.spot_of(node)) {
            Some(spot) => Phrase { spot, tuning: landed.tuning, ..Phrase::default() },
            None if sends => landed.varied(beat_number, self.seed),
            None => landed,
        };
        self.sequencer.step(sends.then_some(&self.varied), program, &self.clock);
    }

    pub fn status(&self, now: u64, program: &Program, notes_sent: u32) -> Status {
        let map = program.preset().motifs.as_deref().filter(|_| self.sends_motifs());
        let beat = self.clock.beat_at(now);
        Status {
            motion: self.clock.motion,
            bpm: self.clock.bpm,
            motif_beat: map.map(|map| (beat - self.clock.origin_for(map.metre())).rem_euclid(map.beats())),
            controls: self.panel.controls,
            course: self.steering.course,
            phrase: self.varied,
            on_path: self.panel.on_path,
            scene: self.panel.scene,
            next_scene: self.panel.next_scene,
            panicked: self.panel.panicked,
            tonality: self.harmony.tonality(self.varied.tuning),
            notes_sent,
            ..self.seen
        }
    }
}
