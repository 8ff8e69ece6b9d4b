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
    /// Jobs on what was played live that were undone, were cancelled or failed. Redo runs the last.
    pub set_aside: Vec<Job>,
    /// The thread will look at `waiting` again.
    pub attended: bool,
    pub thread: Option<JoinHandle<()>>,
}

pub(super) struct Watched {
    pub title: String,
    pub subject: Subject,
    /// The job again, if it holds something that was played live.
    pub live_copy: Option<Job>,
    pub progress: Progress,
    /// It is running, and its outcome is wanted.
    pub wanted: bool,
}

impl Queue {
    pub fn running(&self) -> Option<&Watched> {
        self.latest.as_ref().filter(|job| job.wanted)
    }

    pub fn is_busy(&self) -> bool {
        self.running().is_some() || !self.waiting.is_empty()
    }

    pub fn holds_live_work(&self) -> bool {
        self.running().is_some_and(|job| job.live_copy.is_some())
            || self.waiting.iter().any(|job| job.live_copy().is_some())
    }

    /// Gives up every job but those on what was played live, which start again.
    pub fn restart_live_work(&mut self) {
        let running = self.stop_running();
        self.waiting = running.into_iter().chain(self.waiting.iter().filter_map(Job::live_copy)).collect();
    }

    /// Gives up every job.
    pub fn abandon(&mut self) {
        self.stop_running();
        self.waiting.clear();
        self.set_aside.clear();
    }

    pub fn cancel_first(&mut self) {
        let live = match self.running() {
            Some(_) => self.stop_running(),
            None => self.waiting.pop_front().and_then(|job| job.live_copy()),
        };
        self.set_aside.extend(live);
    }

    pub fn cancel_last(&mut self) {
        match self.waiting.pop_back() {
            Some(job) => self.set_aside.extend(job.live_copy()),
            None => self.cancel_first(),
        }
    }

    /// Returns the job's live copy.
    fn stop_running(&mut self) -> Option<Job> {
        let job = self.latest.take_if(|job| job.wanted)?;
        job.progress.cancel();
        job.live_copy
    }
}
