//! The preset that an instance plays, shared by its host and its editor.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::engine::{Engine, Program, Remote};
use crate::preset::{Control, Preset, PresetError};

pub struct Session {
    remote: Remote,
    state: Mutex<State>,
}

struct State {
    program: Arc<Program>,
    edits: u64,
    refusal: Option<PresetError>,
}

impl Session {
    /// Makes the audio thread's half of an instance, and the rest.
    pub fn new(preset: Preset, sample_rate: f32) -> (Engine, Arc<Self>) {
        let program = Arc::new(Program::new(preset));
        let (engine, remote) = Engine::new(program.clone(), sample_rate);
        (engine, Arc::new(Self { remote, state: Mutex::new(State { program, edits: 0, refusal: None }) }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What the host saves.
    pub fn preset(&self) -> Preset {
        self.state().program.preset().clone()
    }

    /// How many changes the user has made.
    pub fn edits(&self) -> u64 {
        self.state().edits
    }

    /// Takes the host's saved state. One that could not be read changes nothing.
    pub fn restore(&self, saved: Result<Preset, PresetError>) {
        let saved = saved.map(|preset| Arc::new(Program::new(preset)));
        let mut state = self.state();
        state.refusal = saved.as_ref().err().cloned();
        if let Ok(program) = saved {
            state.program = program.clone();
            self.remote.hand_over(program);
            Control::ALL.iter().for_each(|&control| self.remote.touch(control));
        }
    }
}
