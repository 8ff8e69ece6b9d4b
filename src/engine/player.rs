//! Keeps time, lands changes on their steps, and routes what is heard and received.

use std::sync::Arc;

use super::following::Following;
use super::output::{Labels, Mark, Outlet};
use super::panel::Panel;
use super::part::Part;
use super::remote::Requests;
use super::steering::Steering;
use super::time::{Break, Clock, FreeRun, Motion, SLACK_BEATS};
use super::{Block, Program, Status};
use crate::controls::{Control, Controls, Output, Quantise};
use crate::music::{Message, STEP_BEATS};
use crate::sounds::Heard;

/// A position this near below a step is on it.
const SAME_BEAT: f64 = 1e-6;

pub(super) struct Player {
    pub clock: Clock,
    panel: Panel,
    pub following: Following,
    steering: Steering,
    pub part: Part,
    labels: Labels,
    /// In sixteenths from the top of the song.
    next_step: i64,
    /// The next step takes every change, whatever Quantise says.
    entering: bool,
    starting: bool,
    audition: Option<usize>,
    /// While a motif is recorded: whether its first note is still to come.
    recording: Option<bool>,
    /// The parts of the status that only the editor needs.
    seen: Status,
}

impl Player {
    pub fn new(sample_rate: f64) -> Self {
        Self {
            clock: Clock::new(sample_rate),
            panel: Panel::default(),
            following: Following::default(),
            steering: Steering::default(),
            part: Part::default(),
            labels: Labels::default(),
            next_step: 0,
            entering: true,
            starting: true,
            audition: None,
            recording: None,
            seen: Status::default(),
        }
    }

    pub fn controls(&self) -> &Controls {
        &self.panel.controls
    }

    /// Ends every note and forgets what was heard. The clock starts afresh at the next block.
    pub fn reset(&mut self, now: u64, outlet: &mut Outlet) {
        let time = self.clock.time_at(now);
        self.part.hush(time, outlet);
        outlet.release(time, |_| true);
        outlet.outputs.synth.release_all();
        self.following.release_keys();
        self.steering = Steering::default();
        self.labels = Labels::default();
        self.clock.motion = Motion::Stopped;
    }

    /// Ends the notes of whichever map was replaced.
    pub fn change_program(&mut self, now: u64, old: &Program, new: &Program, outlet: &mut Outlet) {
        fn same<T>(old: &Option<Arc<T>>, new: &Option<Arc<T>>) -> bool {
            old.as_ref().map(Arc::as_ptr) == new.as_ref().map(Arc::as_ptr)
        }
        let time = self.clock.time_at(now);
        if !same(&old.preset().motifs, &new.preset().motifs) {
            outlet.release(time, |note| note.is_motif());
            self.entering = true;
        }
        if !same(&old.preset().sounds, &new.preset().sounds) {
            outlet.release(time, |note| !note.is_motif());
            self.seen.input = Default::default();
        }
    }

    pub fn follow(
        &mut self,
        now: u64,
        block: &Block,
        requests: &Requests,
        program: &Program,
        outlet: &mut Outlet,
    ) {
        let was_panicked = self.panel.panicked;
        self.panel.follow_host(block.controls, requests.touched);
        self.follow_panic(was_panicked, outlet);
        let audition = requests.audition.filter(|_| !block.transport.playing);
        self.entering |= self.audition != audition;
        self.audition = audition;
        if self.recording.is_some() != requests.recording {
            self.recording = requests.recording.then_some(true);
            outlet.outputs.synth.release_all();
        }

        let free_run = FreeRun {
            runs: self.controls().is_on(Control::FreeRun) || audition.is_some(),
            bpm: self.controls()[Control::Tempo].into(),
            metre: program.preset().motifs.as_ref().map(|map| map.metre()).unwrap_or_default(),
        };
        match self.clock.sync(now, &block.transport, free_run) {
            Some(Break::Start { beat }) => {
                self.panel.panicked &= !was_panicked;
                self.starting = true;
                self.jump(now, beat, outlet);
            }
            Some(Break::Seek { beat }) => self.jump(now, beat, outlet),
            Some(Break::Stop) => outlet.release(self.clock.time_at(now), |_| true),
            None => {}
        }
    }

    fn jump(&mut self, now: u64, beat: f64, outlet: &mut Outlet) {
        self.part.hush(self.clock.time_at(now), outlet);
        outlet.outputs.recorder.align(self.clock.beat_at(now), beat, &self.clock);
        self.clock.move_to(now, beat);
        self.next_step = ((beat + SAME_BEAT) / STEP_BEATS).floor() as i64;
        self.part.enter_at(beat);
        self.entering = true;
    }

    fn follow_panic(&mut self, was_panicked: bool, outlet: &mut Outlet) {
        if self.panel.panicked && !was_panicked {
            // A key whose note-off never came would go on transposing.
            self.following.release_keys();
            outlet.outputs.synth.release_all();
        }
    }

    pub fn receive(&mut self, now: u64, message: Message, program: &Program, outlet: &mut Outlet) {
        if let Message::NoteOn { pitch, .. } = message
            && self.recording.is_none()
            && let Some(scene) = self.panel.scene_of(pitch)
        {
            self.panel.next_scene = Some(scene);
        } else if let Message::Cc { number, value, .. } = message {
            self.seen.last_cc = number;
            self.seen.ccs_received = self.seen.ccs_received.wrapping_add(1);
            let was_panicked = self.panel.panicked;
            self.panel.follow_cc(program.preset(), number, value);
            self.follow_panic(was_panicked, outlet);
            self.following.receive(now, message, &self.panel.controls);
        } else if let Some(first_note) = self.recording {
            if matches!(message, Message::NoteOn { .. }) {
                self.recording = Some(false);
                // With nothing to play along to, the first note is the downbeat.
                if first_note && self.clock.motion == Motion::Stopped {
                    self.jump(now, self.clock.origin_for(self.clock.metre), outlet);
                }
            } else {
                self.following.receive(now, message, &self.panel.controls);
            }
            outlet.outputs.recorder.write(self.clock.beat_at(now), Mark::Played(message));
            outlet.preview(now, message);
        } else {
            self.following.receive(now, message, &self.panel.controls);
        }
    }

    pub fn hear(&mut self, now: u64, heard: &Heard, program: &Program, outlet: &mut Outlet) {
        self.steering.hear(heard, program);
        self.seen.input.hear(heard);
        if let Some(map) = program.preset().sounds.as_deref().filter(|_| self.sends_labels(program)) {
            self.labels.send(now, heard, map, &self.clock, &self.panel.controls, outlet);
        }
    }

    fn sends_labels(&self, program: &Program) -> bool {
        let wanted = self.controls().output() != Output::Motifs || program.preset().motifs.is_none();
        wanted && !self.panel.is_muted()
    }

    fn sends_motifs(&self) -> bool {
        let wanted = self.controls().output() != Output::Labels || self.audition.is_some();
        wanted && self.clock.motion != Motion::Stopped && !self.panel.is_muted()
    }

    /// Sends all that is due `now`, and returns the next sample at which anything is.
    pub fn play_due(&mut self, now: u64, program: &Program, outlet: &mut Outlet) -> u64 {
        if !self.sends_motifs() {
            self.part.hush(self.clock.time_at(now), outlet);
        }
        if !self.sends_labels(program) {
            outlet.release(self.clock.time_at(now), |note| !note.is_motif());
        }
        let wrap = |clock: &Clock| clock.looped().map_or(u64::MAX, |(_, end)| clock.sample_at(end));
        if let Some((start, end)) = self.clock.looped().filter(|_| wrap(&self.clock) <= now) {
            self.jump(now, start + (self.clock.beat_at(now) - end).clamp(0.0, SLACK_BEATS), outlet);
        }
        outlet.release_due(now, &self.clock);
        let next_tick = self.following.tick(now, &self.clock, &self.panel.controls);
        loop {
            let step = self.next_step as f64 * STEP_BEATS;
            let note = self.part.next_note_beat().filter(|&note| note < step);
            let due = self.clock.sample_at(note.unwrap_or(step));
            if due > now {
                let ends = outlet.held().map(|note| note.end_sample(&self.clock));
                return ends.chain([next_tick, wrap(&self.clock)]).fold(due, u64::min).max(now + 1);
            }
            match note {
                Some(beat) => {
                    self.part.send_next(
                        self.clock.exact_time(now, beat),
                        &self.panel.controls,
                        program,
                        outlet,
                    );
                }
                None => self.step(now, step, program, outlet),
            }
        }
    }

    fn step(&mut self, now: u64, beat: f64, program: &Program, outlet: &mut Outlet) {
        self.next_step += 1;
        outlet.outputs.recorder.align(beat, beat, &self.clock);
        self.following.settle(now, &self.clock);
        let step = self.clock.step_at(beat);
        let entering = std::mem::take(&mut self.entering);
        let starting = std::mem::take(&mut self.starting);
        let stopped = self.clock.motion == Motion::Stopped;

        if step.on_bar || starting || stopped {
            self.panel.recall_next_scene(program.preset());
        }
        self.steering.step(beat, starting, &self.clock, &mut self.panel, program);
        let controls = &self.panel.controls;
        let lands = match controls.quantise() {
            Quantise::Step => true,
            Quantise::Beat => step.on_pulse,
            Quantise::Bar => step.on_bar,
        };
        if lands || entering || stopped {
            self.part.land(controls, &self.steering.course, self.following.tuning(controls, program));
        }
        if self.sends_motifs() {
            self.part.play(step, self.audition.and_then(|node| program.spot_of(node)), program, &self.clock);
        } else {
            self.part.rest();
        }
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
            phrase: self.part.phrase,
            on_path: self.panel.on_path,
            scene: self.panel.scene,
            next_scene: self.panel.next_scene,
            panicked: self.panel.panicked,
            tonality: self.following.tonality(self.part.phrase.tuning),
            notes_sent,
            ..self.seen
        }
    }
}
