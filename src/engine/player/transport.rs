//! Starts, stops and seeks, by the host or by the player, and the controls that come with each block.

use super::Player;

use crate::controls::{ClockSource, Control, Controls, HOST_ECHO_SECONDS};
use crate::engine::Transport;
use crate::engine::output::{Labels, Outlet};
use crate::engine::panel::{Mover, Panel};
use crate::engine::remote::Requests;
use crate::engine::time::{Break, FreeRun, Motion, SAME_BEAT};
use crate::engine::{Block, Program};
use crate::music::{EARLY_BEATS, STEP_BEATS};
use crate::preset::{HOLDING, Memory};

impl Player {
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
    pub(super) fn rewind(&mut self, start_beat: Option<f64>, program: &Program) {
        self.panel.rewind(program.preset());
        self.following.rewind();
        self.steering.rewind();
        self.band.rewind(&self.panel.controls, start_beat);
        self.labels = Labels::default();
        self.starting = true;
        self.rewound = true;
    }

    pub(super) fn jump(&mut self, now: u64, beat: f64, outlet: &mut Outlet) {
        self.band.hush(self.clock.time_at(now), outlet);
        outlet.outputs.recorder.align(self.clock.beat_at(now), beat, None, &self.clock);
        self.clock.move_to(now, beat);
        self.next_step = ((beat + SAME_BEAT) / STEP_BEATS).floor() as i64;
        self.band.enter_at(beat);
        self.entering = true;
    }

    /// Comes in on the player's bar line, from the top of the song. What was heard of them so far stays.
    pub(super) fn join_player(&mut self, now: u64, bpm: f64, outlet: &mut Outlet) {
        outlet.outputs.recorder.close_wait(self.clock.beat_at(now));
        self.clock.start_with_player(now, bpm);
        self.jump(now, 0.0, outlet);
        self.band.enter_at(-EARLY_BEATS);
        self.starting = true;
        self.panel.path_restarts = true;
    }

    pub(super) fn follow_buttons(&mut self, was_panicked: bool, outlet: &mut Outlet) {
        self.panel.pressed.take().inspect(|&button| self.player_clock.press(button));
        if self.panel.panicked && !was_panicked {
            // A key whose note-off never came would go on transposing.
            self.following.release_keys();
            outlet.outputs.synth.release_all();
        }
    }
}
