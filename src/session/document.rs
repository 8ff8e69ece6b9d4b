//! The preset that an instance plays, shared by its host, its editor and its worker.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::history::{self, Direction, History, Step};
use super::queue::Queue;
use crate::controls::{Controls, Settings};
use crate::engine::{Engine, Program, Remote};
use crate::preset::{Memory, Preset, PresetError};
use crate::sounds::SoundMap;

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
    pub history: History,
    /// The controls that the last edit wants moved, until the editor takes them.
    pub moves: Settings,
    /// The engine has a sound map that the job in hand has yet to finish.
    plays_early: bool,
    edits: u64,
    notice: Option<Notice>,
}

/// Something to tell the musician. It waits for the editor to be opened.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Notice {
    Done(String),
    /// What the files of an import were taken for.
    Report {
        what: String,
        details: String,
    },
    Problem {
        what: String,
        why: String,
    },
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
    pub fn commit<T>(
        &self,
        state: &mut State,
        title: &str,
        settings: Settings,
        change: impl FnOnce(&mut Preset) -> T,
    ) -> T {
        let mut preset = state.program.preset().clone();
        let result = change(&mut preset);
        let program = self.play(state, Arc::new(state.program.followed_by(preset)));
        state.history.record(Step { title: title.to_owned(), program, settings });
        state.edits += 1;
        result
    }

    /// Undoes or redoes one edit, if there is one, and returns the controls to move with it.
    pub fn travel(&self, state: &mut State, direction: Direction, controls: &Controls) -> Option<Settings> {
        let step = state.history.travel(direction, state.program.clone(), controls)?;
        self.play(state, step.program);
        state.edits += 1;
        Some(step.settings)
    }

    /// Lets a sound be heard while its job goes on, unless that job has been given up.
    pub fn play_early(&self, sounds: SoundMap) {
        let mut state = self.state();
        if state.queue.running().is_some() {
            let preset = state.program.preset().clone().with_sounds(Some(Arc::new(sounds)));
            self.remote.hand_over(Arc::new(state.program.followed_by(preset)));
            state.plays_early = true;
        }
    }

    /// The engine goes back to the document, if a job has ended without changing it.
    pub fn stop_playing_early(&self, state: &mut State) {
        if std::mem::take(&mut state.plays_early) {
            self.remote.hand_over(state.program.clone());
        }
    }

    /// Returns the program that played until now.
    fn play(&self, state: &mut State, program: Arc<Program>) -> Arc<Program> {
        self.remote.hand_over(program.clone());
        state.plays_early = false;
        state.moves.clear();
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
    pub fn new(program: impl Into<Arc<Program>>, sample_rate: f32) -> (Engine, Arc<Self>) {
        let program: Arc<Program> = program.into();
        let (engine, remote) = Engine::new(program.clone(), sample_rate);
        let state = State {
            program,
            queue: Queue::default(),
            history: History::default(),
            moves: Settings::new(),
            plays_early: false,
            edits: 0,
            notice: None,
        };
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
        let pending = |state: &mut State| state.queue.holds_live_work();
        let waited = self.0.job_ended.wait_timeout_while(self.0.state(), LONGEST_SAVE_WAIT, pending);
        waited.unwrap_or_else(PoisonError::into_inner).0.program.preset().clone()
    }

    /// How many changes the user has made.
    pub fn edits(&self) -> u64 {
        self.0.state().edits
    }

    /// Takes the host's saved state with its parameters' values, in place of any work in hand. One that
    /// could not be read changes nothing.
    pub fn restore(&self, saved: Result<(Preset, Memory), PresetError>, host: Controls) {
        let saved = saved.map(|(preset, memory)| (Arc::new(self.program().followed_by(preset)), memory));
        let mut state = self.0.state();
        state.notice = saved.as_ref().err().map(|error| {
            let why = format!("It is {error}. It stays in the project as it is until you edit a map here.");
            Notice::problem("The project's saved state was not loaded", why)
        });
        if let Ok((program, memory)) = saved {
            state.queue.abandon();
            self.0.play(&mut state, program);
            state.history = History::default();
            self.remote().restore(memory, host);
        }
    }

    /// An edit that needs no training, made at once.
    pub fn edit(&self, title: &str, change: impl FnOnce(&mut Preset)) {
        self.0.commit(&mut self.0.state(), title, Settings::new(), change);
    }

    /// An edit that replaces maps, and so ends the work on them; what was played live goes onto the new
    /// ones. The caller moves the controls from `controls` to `settings`.
    pub(super) fn replace(
        &self,
        title: &str,
        settings: &Settings,
        controls: &Controls,
        change: impl FnOnce(&mut Preset),
    ) {
        let mut state = self.0.state();
        state.queue.restart_live_work();
        self.0.commit(&mut state, title, history::present(settings, controls), change);
    }

    /// The controls that a finished job wants moved from `controls`. Undo moves them back.
    pub fn take_moves(&self, controls: &Controls) -> Settings {
        let mut state = self.0.state();
        let moves = std::mem::take(&mut state.moves);
        state.history.add_to_last(history::present(&moves, controls));
        moves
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
