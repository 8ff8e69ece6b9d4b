//! The preset that an instance plays, shared by its host, its editor and its worker.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::history::{self, Direction, History, Step};
use super::queue::Queue;
use crate::controls::{Control, Controls, Settings};
use crate::engine::{Engine, Program, Remote};
use crate::preset::{Preset, PresetError};

/// Many times what a live take needs to train, and still no hang for the host that is saving.
const LONGEST_SAVE_WAIT: Duration = Duration::from_secs(3);

/// Dropping it cancels its jobs and waits for their thread to end.
pub struct Session(pub(super) Arc<Shared>);

pub(super) struct Shared {
    remote: Remote,
    state: Mutex<State>,
    pub job_ended: Condvar,
}

pub(super) struct State {
    pub program: Arc<Program>,
    pub queue: Queue,
    history: History,
    edits: u64,
    notice: Option<Notice>,
}

/// Something to tell the musician. It waits for the editor to be opened.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Notice {
    Done(String),
    Problem { what: String, why: String },
}

impl Notice {
    pub fn problem(what: impl Into<String>, why: impl ToString) -> Self {
        Self::Problem { what: what.into(), why: why.to_string() }
    }
}

impl Shared {
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes one step that can be undone. `settings` are the controls as undoing puts them back.
    pub fn commit(
        &self,
        state: &mut State,
        title: &str,
        settings: Settings,
        change: impl FnOnce(&mut Preset),
    ) {
        let mut preset = state.program.preset().clone();
        change(&mut preset);
        let program = self.play(state, Arc::new(Program::new(preset)));
        state.history.record(Step { title: title.to_owned(), program, settings });
        state.edits += 1;
    }

    /// Returns the program that played until now.
    fn play(&self, state: &mut State, program: Arc<Program>) -> Arc<Program> {
        self.remote.hand_over(program.clone());
        std::mem::replace(&mut state.program, program)
    }
}

impl State {
    /// A problem stays until it is dismissed, or another follows.
    pub fn tell(&mut self, notice: Notice) {
        if !matches!((&self.notice, &notice), (Some(Notice::Problem { .. }), Notice::Done(_))) {
            self.notice = Some(notice);
        }
    }
}

impl Session {
    /// Makes the audio thread's half of an instance, and the rest.
    pub fn new(preset: Preset, sample_rate: f32) -> (Engine, Arc<Self>) {
        let program = Arc::new(Program::new(preset));
        let (engine, remote) = Engine::new(program.clone(), sample_rate);
        let state =
            State { program, queue: Queue::default(), history: History::default(), edits: 0, notice: None };
        (
            engine,
            Arc::new(Self(Arc::new(Shared { remote, state: Mutex::new(state), job_ended: Condvar::new() }))),
        )
    }

    pub fn remote(&self) -> &Remote {
        &self.0.remote
    }

    /// What is playing now.
    pub fn program(&self) -> Arc<Program> {
        self.0.state().program.clone()
    }

    /// What the host saves. A take that was played live and is still training is waited for.
    pub fn preset(&self) -> Preset {
        let pending = |state: &mut State| state.queue.holds_irreplaceable();
        let waited = self.0.job_ended.wait_timeout_while(self.0.state(), LONGEST_SAVE_WAIT, pending);
        waited.unwrap_or_else(PoisonError::into_inner).0.program.preset().clone()
    }

    /// How many changes the user has made.
    pub fn edits(&self) -> u64 {
        self.0.state().edits
    }

    /// Takes the host's saved state, in place of any work in hand. One that could not be read changes nothing.
    pub fn restore(&self, saved: Result<Preset, PresetError>) {
        let saved = saved.map(|preset| Arc::new(Program::new(preset)));
        let mut state = self.0.state();
        state.queue.abandon();
        state.notice = saved.as_ref().err().map(|error| {
            let why = format!("It is {error}. It stays in the project as it is until you edit a map here.");
            Notice::problem("The project's saved state was not loaded", why)
        });
        if let Ok(program) = saved {
            self.0.play(&mut state, program);
            state.history = History::default();
            Control::ALL.iter().for_each(|&control| self.remote().touch(control));
        }
    }

    /// An edit that needs no training, made at once.
    pub fn edit(&self, title: &str, change: impl FnOnce(&mut Preset)) {
        self.0.commit(&mut self.0.state(), title, Settings::new(), change);
    }

    /// An edit that replaces maps, and so ends the work on them. The caller moves the controls from
    /// `controls` to `settings`.
    pub(super) fn replace(
        &self,
        title: &str,
        settings: &Settings,
        controls: &Controls,
        change: impl FnOnce(&mut Preset),
    ) {
        let mut state = self.0.state();
        state.queue.abandon();
        self.0.commit(&mut state, title, history::present(settings, controls), change);
    }

    /// The title of the edit that [`Self::travel`] would undo or redo.
    pub fn next_step(&self, direction: Direction) -> Option<String> {
        Some(self.0.state().history.next(direction)?.title.clone())
    }

    /// Undoes or redoes one edit, and returns the controls to move with it. While a job is in hand,
    /// that is the last edit, and it is given up instead.
    pub fn travel(&self, direction: Direction, controls: &Controls) -> Settings {
        let mut state = self.0.state();
        if state.queue.abandon() && direction == Direction::Undo {
            return Settings::new();
        }
        let present = state.program.clone();
        let Some(step) = state.history.travel(direction, present, controls) else { return Settings::new() };
        self.0.play(&mut state, step.program);
        state.edits += 1;
        step.settings
    }

    pub fn notice(&self) -> Option<Notice> {
        self.0.state().notice.clone()
    }

    pub fn tell(&self, notice: Notice) {
        self.0.state().tell(notice);
    }

    pub fn dismiss_notice(&self) {
        self.0.state().notice = None;
    }
}
