//! Recording a motif from the MIDI input.

use std::sync::Arc;

use super::{Job, Notice, Session};
use crate::engine::TapePosition;
use crate::music::Take;

/// While it lives, the MIDI input is recorded. Dropping it adds what was played to the motif map.
pub struct Recorder {
    session: Arc<Session>,
    recording: Option<TapePosition>,
}

impl Recorder {
    pub fn begin(session: &Arc<Session>) -> Self {
        Self { session: session.clone(), recording: Some(session.remote().start_recording()) }
    }

    /// What was played so far.
    pub fn take(&self) -> Option<Take> {
        self.session.remote().recorded(self.recording?)
    }

    pub fn cancel(mut self) {
        self.recording = None;
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.session.remote().stop_recording();
        match self.take() {
            Some(take) => self.session.run(Job::add_take(take)),
            None if self.recording.is_none() => {}
            None => self.session.tell(Notice::problem(
                "Nothing was played",
                "Check that your keyboard reaches Tonotope's MIDI input.",
            )),
        }
    }
}
