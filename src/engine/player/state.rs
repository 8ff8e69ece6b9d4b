//! All that the engine plays by, and whether it may send.

use std::sync::Arc;

use crate::controls::{Controls, Output};
use crate::engine::band::Ensemble;
use crate::engine::following::Following;
use crate::engine::output::{Labels, Outlet};
use crate::engine::panel::{Mover, Panel};
use crate::engine::recording::Recording;
use crate::engine::steering::Steering;
use crate::engine::time::{Clock, Motion, PlayerClock};
use crate::engine::{Cue, Program, Status};

pub(crate) struct Player {
    pub clock: Clock,
    pub player_clock: PlayerClock,
    pub(super) panel: Panel,
    pub following: Following,
    pub(super) steering: Steering,
    pub band: Ensemble,
    pub(super) labels: Labels,
    /// In sixteenths from the top of the song.
    pub(super) next_step: i64,
    /// The next step takes every change, whatever Quantise says.
    pub(super) entering: bool,
    /// The next step is the first of a start or a seek, and takes a scene without waiting for the bar.
    pub(super) starting: bool,
    /// The ears are to forget the sound that came before a start or a seek.
    pub rewound: bool,
    /// Who moves the host's controls in this block.
    pub(super) mover: Mover,
    /// Whether the host rolled in the last block, and where it was.
    pub(super) last_transport: Option<(bool, Option<f64>)>,
    /// The sample by which the host should have reported the editor's last move.
    pub(super) host_deadline: Option<u64>,
    pub(super) audition: Option<usize>,
    pub(super) recording: Recording,
    /// The parts of the status that only the editor needs.
    pub(super) seen: Status,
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

    pub fn is_rolling(&self) -> bool {
        self.last_transport.is_some_and(|(rolling, _)| rolling)
    }

    pub(super) fn sends_labels(&self, program: &Program) -> bool {
        let wanted = self.controls().output() != Output::Motifs || program.preset().motifs.is_none();
        wanted && !self.panel.is_muted()
    }

    pub(super) fn sends_motifs(&self) -> bool {
        let wanted = self.controls().output() != Output::Labels || self.audition.is_some();
        wanted
            && self.clock.motion != Motion::Stopped
            && !self.panel.is_muted()
            && self.panel.cue != Cue::Silence
    }
}
