//! Taking from the live input: a sound that is taught, or a motif that is recorded.

use std::sync::Arc;

use super::{Job, Notice, Session};
use crate::engine::TapePosition;
use crate::music::Take;
use crate::sounds::{Example, Listen};

/// A lesson that is forgotten while it runs stops growing here, far above what a map keeps.
const MOST_EXAMPLES: usize = 20_000;

/// While it lives, the engine passes on what it hears. Dropping it trains the map on that, so a lesson
/// is not lost when the editor closes.
pub struct Lesson {
    session: Arc<Session>,
    name: Option<String>,
    listen: Listen,
    replaces: bool,
    examples: Vec<Example>,
    cancelled: bool,
}

impl Lesson {
    /// Without a name, what is played is sorted into timbres. `listen` counts only for a new map. If
    /// it `replaces`, the sound forgets what it was taught before.
    pub fn begin(session: &Arc<Session>, name: Option<String>, listen: Listen, replaces: bool) -> Self {
        let listen = session.program().preset().sounds.as_ref().map_or(listen, |map| map.listen());
        session.remote().examples().for_each(drop);
        session.remote().teach(Some(listen));
        Self { session: session.clone(), name, listen, replaces, examples: Vec::new(), cancelled: false }
    }

    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub fn listen(&self) -> Listen {
        self.listen
    }

    /// Collects what was heard since the last call, and counts all of it.
    pub fn count(&mut self) -> usize {
        self.examples.extend(self.session.remote().examples());
        self.examples.truncate(MOST_EXAMPLES);
        self.examples.len()
    }

    pub fn cancel(mut self) {
        self.cancelled = true;
    }
}

impl Drop for Lesson {
    fn drop(&mut self) {
        self.session.remote().teach(None);
        if self.cancelled {
            return;
        }
        if self.count() == 0 {
            let why = "Check that audio reaches Tonotope, and that its meter passes the threshold.";
            return self.session.tell(Notice::problem("Nothing was heard", why));
        }
        let examples = std::mem::take(&mut self.examples);
        self.session.run(Job::teach(self.name.take(), self.listen, examples, self.replaces));
    }
}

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
