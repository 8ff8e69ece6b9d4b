//! How far a long job has come, for whoever watches it from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use atomic_float::AtomicF32;
use crossbeam::queue::ArrayQueue;
use rayon::prelude::*;

use super::Som;

/// The watcher gave up on the job.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// A handle that a job and its watcher share; clones report to the same watcher.
#[derive(Clone)]
pub struct Progress {
    shared: Arc<Shared>,
    start: f32,
    span: f32,
}

struct Shared {
    done: AtomicF32,
    cancelled: AtomicBool,
    /// The newest picture of the map in training, if the watcher draws it.
    unfolding: Option<ArrayQueue<Som>>,
}

impl Default for Progress {
    fn default() -> Self {
        Self::new(None)
    }
}

impl Progress {
    fn new(unfolding: Option<ArrayQueue<Som>>) -> Self {
        let shared = Shared { done: AtomicF32::new(0.0), cancelled: AtomicBool::new(false), unfolding };
        Self { shared: Arc::new(shared), start: 0.0, span: 1.0 }
    }

    /// For a watcher that draws the map while it trains.
    pub fn with_pictures() -> Self {
        Self::new(Some(ArrayQueue::new(1)))
    }

    /// The handle for a stage that covers `from..to` of this job.
    pub fn stage(&self, from: f32, to: f32) -> Self {
        Self {
            shared: self.shared.clone(),
            start: self.start + from * self.span,
            span: (to - from) * self.span,
        }
    }

    /// Runs `job` on every item, on all threads, each item as an equal stage. Results keep their order.
    pub fn over<T: Sync, R: Send>(&self, items: &[T], job: impl Fn(&T, &Self) -> R + Sync) -> Vec<R> {
        let finished = AtomicUsize::new(0);
        let share = |done: usize| done as f32 / items.len() as f32;
        let run = |item| {
            let done = finished.load(Relaxed);
            let result = job(item, &self.stage(share(done), share(done + 1)));
            finished.fetch_add(1, Relaxed);
            result
        };
        items.par_iter().map(run).collect()
    }

    /// Called by the job with the share that it has done, from 0 to 1.
    pub fn report(&self, done: f32) -> Result<(), Cancelled> {
        self.shared.done.fetch_max(self.start + done * self.span, Relaxed);
        if self.shared.cancelled.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    /// Called by training after an epoch; `picture` runs only if someone draws it.
    pub fn show(&self, picture: impl FnOnce() -> Som) {
        if let Some(unfolding) = &self.shared.unfolding {
            unfolding.force_push(picture());
        }
    }

    pub fn done(&self) -> f32 {
        self.shared.done.load(Relaxed)
    }

    pub fn take_picture(&self) -> Option<Som> {
        self.shared.unfolding.as_ref()?.pop()
    }

    pub fn cancel(&self) {
        self.shared.cancelled.store(true, Relaxed);
    }
}
