//! The jobs that wait, and the one in hand.

use std::collections::VecDeque;
use std::thread::JoinHandle;

use super::job::{Job, Subject};
use crate::som::Progress;

#[derive(Default)]
pub(super) struct Queue {
    pub waiting: VecDeque<Job>,
    /// Kept after its job ends, since most jobs end before their picture is drawn.
    pub latest: Option<Watched>,
    /// The thread will look at `waiting` again.
    pub attended: bool,
    pub thread: Option<JoinHandle<()>>,
}

pub(super) struct Watched {
    pub title: String,
    pub subject: Subject,
    pub irreplaceable: bool,
    pub progress: Progress,
    /// It is running, and its outcome is wanted.
    pub wanted: bool,
}

impl Queue {
    pub fn running(&self) -> Option<&Watched> {
        self.latest.as_ref().filter(|job| job.wanted)
    }

    pub fn holds_irreplaceable(&self) -> bool {
        self.running().is_some_and(|job| job.irreplaceable)
            || self.waiting.iter().any(|job| job.irreplaceable)
    }

    /// Gives up every job, and says whether there was one.
    pub fn abandon(&mut self) -> bool {
        let waited = self.waiting.drain(..).count() > 0;
        self.cancel_running() || waited
    }

    pub fn cancel_running(&mut self) -> bool {
        self.latest.take_if(|job| job.wanted).inspect(|job| job.progress.cancel()).is_some()
    }
}
