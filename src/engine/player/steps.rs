//! Plays step by step, and tells where it is.

use super::Player;

use crate::controls::Quantise;
use crate::engine::output::{LoopBar, Outlet, Outputs};
use crate::engine::time::{Clock, Motion, SLACK_BEATS, Step, Time};
use crate::engine::{Cue, Program, Status};
use crate::motifs::MotifMap;
use crate::music::STEP_BEATS;

impl Player {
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
