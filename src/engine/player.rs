//! Keeps time, lands changes on their steps, and routes what is heard and received.

use std::sync::Arc;

use super::Transport;
use super::band::Ensemble;
use super::following::Following;
use super::output::{Labels, LoopBar, Outlet, Outputs};
use super::panel::{Mover, Panel};
use super::recording::Recording;
use super::remote::Requests;
use super::steering::Steering;
use super::time::{Break, Clock, FreeRun, Motion, PlayerClock, SLACK_BEATS, Step, Time};
use super::{Block, Cue, Program, Status};
use crate::controls::{ClockSource, Control, Controls, HOST_ECHO_SECONDS, Output, Quantise};
use crate::motifs::MotifMap;
use crate::music::{DRUM_CHANNEL, EARLY_BEATS, Message, Role, STEP_BEATS};
use crate::preset::{HOLDING, Memory};
use crate::sounds::Heard;

/// A position this near below a step is on it.
const SAME_BEAT: f64 = 1e-6;

pub(super) struct Player {
    pub clock: Clock,
    pub player_clock: PlayerClock,
    panel: Panel,
    pub following: Following,
    steering: Steering,
    pub band: Ensemble,
    labels: Labels,
    /// In sixteenths from the top of the song.
    next_step: i64,
    /// The next step takes every change, whatever Quantise says.
    entering: bool,
    /// The next step is the first of a start or a seek, and takes a scene without waiting for the bar.
    starting: bool,
    /// The ears are to forget the sound that came before a start or a seek.
    pub rewound: bool,
    /// Who moves the host's controls in this block.
    mover: Mover,
    /// Whether the host rolled in the last block, and where it was.
    last_transport: Option<(bool, Option<f64>)>,
    /// The sample by which the host should have reported the editor's last move.
    host_deadline: Option<u64>,
    audition: Option<usize>,
    recording: Recording,
    /// The parts of the status that only the editor needs.
    seen: Status,
}

impl Player {
    pub fn new(sample_rate: f32) -> Self {
        Self {
            clock: Clock::new(sample_rate.into()),
            player_clock: PlayerClock::new(sample_rate),
            panel: Panel::default(),
            following: Following::default(),
            steering: Steering::default(),
            band: Ensemble::default(),
            labels: Labels::default(),
            next_step: 0,
            entering: true,
            starting: true,
            audition: None,
            recording: Recording::default(),
            rewound: false,
            mover: Mover::Song,
            last_transport: None,
            host_deadline: None,
            seen: Status::default(),
        }
    }

    /// Allocates.
    pub fn set_sample_rate(&mut self, now: u64, sample_rate: f32) {
        self.clock.set_sample_rate(now, sample_rate.into());
        self.player_clock = PlayerClock::new(sample_rate);
    }

    pub fn controls(&self) -> &Controls {
        &self.panel.controls
    }

    /// Ends every note and forgets what was heard. The clock starts afresh at the next block.
    pub fn reset(&mut self, now: u64, outlet: &mut Outlet) {
        let time = self.clock.time_at(now);
        self.band.hush(time, outlet);
        outlet.release(time, |_| true);
        outlet.outputs.synth.release_all();
        self.following.release_keys();
        self.steering = Steering::default();
        self.labels = Labels::default();
        self.player_clock.forget();
        self.clock.motion = Motion::Stopped;
    }

    /// Ends the notes of whichever map was replaced.
    pub fn change_program(&mut self, now: u64, old: &Program, new: &Program, outlet: &mut Outlet) {
        fn same<T>(old: Option<&Arc<T>>, new: Option<&Arc<T>>) -> bool {
            old.map(Arc::as_ptr) == new.map(Arc::as_ptr)
        }
        let time = self.clock.time_at(now);
        if !same(self.band.phrase.map(old), self.band.phrase.map(new)) {
            outlet.release(time, |note| note.is_motif());
            self.steering.matching.forget_node();
            self.entering = true;
        }
        if !same(old.preset().sounds.as_ref(), new.preset().sounds.as_ref()) {
            outlet.release(time, |note| !note.is_motif());
            self.seen.input = Default::default();
        }
    }

    pub fn memory(&self) -> Memory {
        Memory { lasting: self.panel.lasting, holds: self.band.holds(), harmony: self.following.lasting }
    }

    /// Takes up a project with the `host`'s values as it was saved, or with none a preset's holds alone.
    pub fn restore(&mut self, memory: Memory, host: Option<Controls>, program: &Program) {
        if let Some(host) = host {
            self.panel = Panel::restored(memory.lasting, host);
            self.following.lasting = memory.harmony;
            self.rewind(None, program);
        }
        self.band.restore(memory.holds, &self.panel.controls);
        // No start follows a project that is opened while the host rolls, so this stands for one.
        if host.is_some() && self.is_rolling() {
            self.band.rewind(&self.panel.controls, Some(self.next_step as f64 * STEP_BEATS));
        }
        self.entering = true;
    }

    /// Takes up the controls and the transport at the start of a block.
    pub fn follow(
        &mut self,
        now: u64,
        block: &Block,
        requests: &Requests,
        program: &Program,
        outlet: &mut Outlet,
    ) {
        let Transport { playing: rolling, beat, .. } = block.transport;
        let last_transport = self.last_transport.replace((rolling, beat));
        let stands_still = !rolling && last_transport == Some((false, beat));
        // A host that stops or is moved sends the automation of its new place.
        self.mover = if stands_still { Mover::Hand } else { Mover::Song };
        let was_panicked = self.panel.panicked;
        self.follow_controls(now, block.controls, requests, program);
        self.follow_buttons(was_panicked, outlet);

        let audition = requests.audition.filter(|_| !rolling && self.clock.motion != Motion::WithPlayer);
        self.entering |= self.audition != audition;
        self.audition = audition;
        if self.recording.is_on != requests.recording {
            self.recording.switch(requests.recording);
            outlet.outputs.synth.release_all();
        }

        let free_run = FreeRun {
            runs: self.controls().is_on(Control::FreeRun) || audition.is_some(),
            bpm: self.controls()[Control::Tempo].into(),
            metre: self.band.phrase.map(program).map(|map| map.metre()).unwrap_or_default(),
        };
        let player_leads = self.controls().clock() == ClockSource::Player && audition.is_none();
        if std::mem::replace(&mut self.player_clock.leads, player_leads) != player_leads {
            self.player_clock.forget();
        }
        if player_leads {
            let was_rolling = last_transport.is_some_and(|(rolling, _)| rolling);
            // Stop in the DAW stops the band. Record does not throw out one that is already playing.
            if rolling != was_rolling && (was_rolling || self.clock.motion != Motion::WithPlayer) {
                self.panel.panicked &= was_rolling || !was_panicked;
                self.rewind(None, program);
                self.player_clock.forget();
                self.clock.motion = Motion::Stopped;
            }
            return self.clock.leave_to_player(now, free_run.metre);
        }
        match self.clock.sync(now, &block.transport, free_run) {
            Some(Break::Start { beat }) if audition.is_none() => {
                self.panel.panicked &= !was_panicked;
                self.panel.path_restarts = true;
                self.rewind(rolling.then_some(beat), program);
                self.jump(now, beat, outlet);
            }
            Some(Break::Seek { beat }) => {
                self.rewind(Some(beat), program);
                self.jump(now, beat, outlet);
            }
            Some(Break::Start { beat } | Break::Wrap { beat }) => self.jump(now, beat, outlet),
            Some(Break::Stop) => outlet.release(self.clock.time_at(now), |_| true),
            None if self.clock.motion == Motion::Stopped && !stands_still => self.rewind(None, program),
            None => {}
        }
    }

    fn follow_controls(&mut self, now: u64, host: &Controls, requests: &Requests, program: &Program) {
        let before = *self.controls();
        self.panel.follow_host(host, self.mover, program.preset());
        for &control in HOLDING.iter().flat_map(|holding| holding.0).filter(|_| self.mover == Mover::Hand) {
            if before[control] != self.panel.controls[control] {
                self.band.note_touch(control);
            }
        }
        if requests.touched_chords {
            self.panel.touch_chords(program.preset());
        }
        for (control, value) in requests.touches() {
            self.panel.touch(control, value, Mover::Hand, program.preset());
            self.band.note_touch(control);
            self.host_deadline = Some(now + self.clock.samples_in(HOST_ECHO_SECONDS));
        }
        if self.host_deadline.take_if(|deadline| now >= *deadline).is_some() {
            self.panel.stop_waiting_for_host();
        }
    }

    /// Undoes all that the song has set and all that was heard of it.
    fn rewind(&mut self, start_beat: Option<f64>, program: &Program) {
        self.panel.rewind(program.preset());
        self.following.rewind();
        self.steering.rewind();
        self.band.rewind(&self.panel.controls, start_beat);
        self.labels = Labels::default();
        self.starting = true;
        self.rewound = true;
    }

    fn jump(&mut self, now: u64, beat: f64, outlet: &mut Outlet) {
        self.band.hush(self.clock.time_at(now), outlet);
        outlet.outputs.recorder.align(self.clock.beat_at(now), beat, None, &self.clock);
        self.clock.move_to(now, beat);
        self.next_step = ((beat + SAME_BEAT) / STEP_BEATS).floor() as i64;
        self.band.enter_at(beat);
        self.entering = true;
    }

    /// Comes in on the player's bar line, from the top of the song. What was heard of them so far stays.
    fn join_player(&mut self, now: u64, bpm: f64, outlet: &mut Outlet) {
        outlet.outputs.recorder.close_wait(self.clock.beat_at(now));
        self.clock.start_with_player(now, bpm);
        self.jump(now, 0.0, outlet);
        self.band.enter_at(-EARLY_BEATS);
        (self.starting, self.panel.path_restarts) = (true, true);
    }

    fn follow_buttons(&mut self, was_panicked: bool, outlet: &mut Outlet) {
        self.panel.pressed.take().inspect(|&button| self.player_clock.press(button));
        if self.panel.panicked && !was_panicked {
            // A key whose note-off never came would go on transposing.
            self.following.release_keys();
            outlet.outputs.synth.release_all();
        }
    }

    pub fn receive(&mut self, now: u64, message: Message, program: &Program, outlet: &mut Outlet) {
        let mover = if self.is_rolling() { Mover::Song } else { Mover::Hand };
        match message {
            Message::NoteOn { .. } if self.recording.is_on => {
                // With nothing to play along to, the first note is the downbeat.
                if !self.recording.has_notes && self.clock.motion == Motion::Stopped {
                    self.jump(now, self.clock.origin_for(self.clock.metre), outlet);
                }
            }
            Message::NoteOn { channel, pitch, .. }
                if channel != DRUM_CHANNEL
                    && self.panel.follow_scene_note(pitch, mover, program.preset()) => {}
            Message::NoteOn { .. } => {
                self.player_clock.receive(message);
                self.steering.matching.receive(now, message);
                self.following.receive(now, message, &self.panel.controls);
            }
            Message::Cc { number, value, .. } if number < Message::FIRST_MODE_CC => {
                self.seen.last_cc = number;
                self.seen.ccs_received = self.seen.ccs_received.wrapping_add(1);
                let was_panicked = self.panel.panicked;
                if let Some(control) = self.panel.follow_cc(number, value, program.preset()) {
                    self.band.note_touch(control);
                }
                self.follow_buttons(was_panicked, outlet);
                self.following.receive(now, message, &self.panel.controls);
            }
            _ => self.following.receive(now, message, &self.panel.controls),
        }
        let role = program.preset().motifs.as_ref().and_then(|map| map.lone_role()).unwrap_or(Role::Chords);
        self.recording.receive(self.clock.time_at(now), message, role, outlet);
    }

    pub fn is_rolling(&self) -> bool {
        self.last_transport.is_some_and(|(rolling, _)| rolling)
    }

    pub fn hear(&mut self, now: u64, heard: &Heard, program: &Program, outlet: &mut Outlet) {
        if let Heard::Accent(accent) = heard {
            return self.player_clock.hear(now, accent, self.clock.metre, &self.panel.controls);
        }
        self.steering.hear(now, heard, program);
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
        wanted
            && self.clock.motion != Motion::Stopped
            && !self.panel.is_muted()
            && self.panel.cue != Cue::Silence
    }

    /// Sends all that is due `now`, and returns the next sample at which anything is.
    pub fn play_due(&mut self, now: u64, program: &Program, outlet: &mut Outlet) -> u64 {
        if let Some(bpm) = self.player_clock.entry(now, &self.clock) {
            self.join_player(now, bpm, outlet);
        }
        if !self.sends_motifs() {
            self.band.hush(self.clock.time_at(now), outlet);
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
            let note = self.band.next_note().filter(|&(_, beat)| beat < step);
            let due = self.clock.sample_at(note.map_or(step, |(_, beat)| beat));
            if due > now {
                let ends = outlet.held().map(|note| note.end_sample(&self.clock));
                let others = [next_tick, wrap(&self.clock), self.player_clock.next_due(&self.clock)];
                return ends.chain(others).fold(due, u64::min).max(now + 1);
            }
            match note {
                Some((role, beat)) => {
                    let time = self.clock.exact_time(now, beat);
                    self.band.send_next(role, time, &self.panel.controls, program, outlet);
                }
                None => self.step(now, step, program, outlet),
            }
        }
    }

    fn step(&mut self, now: u64, beat: f64, program: &Program, outlet: &mut Outlet) {
        self.next_step += 1;
        if self.player_clock.pace(now, beat, &mut self.clock, &self.panel.controls) {
            outlet.outputs.recorder.recount(beat, &self.clock);
            self.band.unsettle();
        }
        let step = self.clock.step_at(beat);
        self.following.step(now, step, &self.clock, &self.panel.controls);
        let starting = std::mem::take(&mut self.starting);
        let entering = std::mem::take(&mut self.entering) | self.follow_chain(step, starting, program);
        let stopped = self.clock.motion == Motion::Stopped;

        if step.on_bar || starting || stopped {
            self.panel.recall_waiting_scene(program.preset());
        }
        self.steering.step(now, step, &self.clock, &mut self.panel, program);
        let controls = &self.panel.controls;
        let lands = match controls.quantise() {
            Quantise::Step => true,
            Quantise::Beat => step.on_pulse,
            Quantise::Bar => step.on_bar,
        };
        if lands || entering || stopped {
            let tuning = self.following.tuning(controls, program);
            self.band.land(&self.panel, &self.steering.course, tuning, !stopped, program.preset());
        }
        if entering || stopped {
            self.band.unsettle();
        }
        let audition = self.audition.and_then(|node| program.spot_of(node));
        let chord_changed = self.band.step(step, audition, program, &self.clock);
        let time = Time { beat, ..self.clock.exact_time(now, beat) };
        if self.sends_motifs() {
            self.band.play(time, chord_changed, program, &self.clock, outlet);
        } else {
            self.band.hush(time, outlet);
            self.band.rest();
        }
        outlet.outputs.recorder.align(beat, beat, self.loop_bar(beat, program), &self.clock);
    }

    /// Says whether the chain has moved on. It is switched on and off at a bar line.
    fn follow_chain(&mut self, step: Step, starting: bool, program: &Program) -> bool {
        let preset = program.preset();
        let metre = preset.motifs.as_ref().map(|map| map.metre()).unwrap_or_default();
        let bar = ((step.beat + SLACK_BEATS - self.clock.origin_for(metre)) / metre.beats_per_bar()).floor();
        let is_moving = self.clock.motion != Motion::Stopped && self.audition.is_none();
        let cue = if is_moving {
            Cue::at(bar as i64, &preset.chain, self.controls().chain_mode())
        } else {
            Cue::Off
        };
        let is_switched = cue == Cue::Off || self.panel.cue == Cue::Off;
        let moves_on = cue != self.panel.cue && (!is_switched || step.on_bar || starting || !is_moving);
        if moves_on {
            self.panel.follow_cue(cue, preset);
        }
        moves_on
    }

    /// The map that is being played, and how far into its loop `beat` lies.
    fn place_in_loop<'a>(&self, beat: f64, program: &'a Program) -> Option<(&'a MotifMap, f64)> {
        let map = self.band.phrase.map(program).filter(|_| self.sends_motifs())?;
        Some((map, (beat - self.band.phrase.origin(map.metre(), &self.clock)).rem_euclid(map.beats())))
    }

    fn loop_bar(&self, beat: f64, program: &Program) -> Option<LoopBar> {
        let (map, into_loop) = self.place_in_loop(beat + SLACK_BEATS, program)?;
        let bar_beats =
            Some(map.metre().beats_per_bar()).filter(|&own| own == self.clock.metre.beats_per_bar())?;
        Some(LoopBar { index: (into_loop / bar_beats) as u8, count: map.bars() as u8 })
    }

    pub fn status(&self, now: u64, program: &Program, outputs: &Outputs) -> Status {
        let beat = self.clock.beat_at(now);
        let motif_beat = self.place_in_loop(beat, program).map(|(_, into_loop)| into_loop);
        let loop_start =
            motif_beat.map_or(0.0, |into_loop| ((beat - into_loop) / STEP_BEATS).round() * STEP_BEATS);
        let metre = self.band.phrase.map(program).map(|map| map.metre()).unwrap_or_default();
        let first_bar = motif_beat.map_or(self.band.phrase.first_bar, |_| {
            ((loop_start - self.clock.origin_for(metre)) / metre.beats_per_bar()).round()
        });
        Status {
            motion: self.clock.motion,
            bpm: self.clock.bpm,
            count: self.player_clock.leads.then(|| self.player_clock.count(now, &self.clock)),
            motif_beat,
            overrides: self.panel.overrides,
            course: self.steering.course,
            phrase: self.band.phrase,
            pass: self.band.pass(loop_start, first_bar),
            on_path: self.panel.on_path(),
            next_scene: self.panel.next_scene(),
            panicked: self.panel.panicked,
            tonality: self.following.tonality(self.band.harmony, self.band.phrase.tuning),
            cue: self.panel.cue,
            notes_played: outputs.notes_played,
            notes_sent: outputs.notes_sent,
            ..self.seen
        }
    }
}
