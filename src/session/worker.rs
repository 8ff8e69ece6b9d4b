//! Runs an instance's jobs, one after another, on a thread that ends when they do.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::{self, JoinHandle};

use super::document::{Notice, Session, Shared};
use super::job::{Failure, Job, Outcome, Subject};
use super::queue::Watched;
use crate::controls::Settings;
use crate::som::{Progress, Som};

/// The job in hand.
#[derive(Debug, Clone, PartialEq)]
pub struct Work {
    pub title: String,
    pub subject: Subject,
    /// From 0 to 1.
    pub done: f32,
}

impl Session {
    /// Queues `job`. The maps as they are play on until it is done.
    pub fn run(&self, job: Job) {
        let mut state = self.0.state();
        state.queue.waiting.push_back(job);
        if state.queue.attended {
            return;
        }
        // A thread that no longer attends has taken the lock for the last time.
        state.queue.thread.take().map(JoinHandle::join);
        let shared = self.0.clone();
        match thread::Builder::new().name("tonotope-jobs".into()).spawn(move || attend(&shared)) {
            Ok(thread) => (state.queue.thread, state.queue.attended) = (Some(thread), true),
            Err(error) => {
                state.queue.abandon();
                state.tell(Notice::problem("Training could not start", error));
            }
        }
    }

    pub fn work(&self) -> Option<Work> {
        let queue = &self.0.state().queue;
        let running = queue.running().map(|job| (&job.title, job.subject, job.progress.done()));
        let (title, subject, done) =
            running.or(queue.waiting.front().map(|job| (&job.title, job.subject, 0.0)))?;
        Some(Work { title: title.clone(), subject, done })
    }

    /// The map as training last had it, once.
    pub fn take_picture(&self) -> Option<(Subject, Som)> {
        self.0.state().queue.latest.as_ref().and_then(|job| Some((job.subject, job.progress.take_picture()?)))
    }

    /// Gives up the job that [`Self::work`] names. Those behind it still run.
    pub fn cancel(&self) {
        let queue = &mut self.0.state().queue;
        if !queue.cancel_running() {
            queue.waiting.pop_front();
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let mut state = self.0.state();
        state.queue.abandon();
        let thread = state.queue.thread.take();
        drop(state);
        thread.map(JoinHandle::join);
    }
}

fn attend(shared: &Shared) {
    let mut state = shared.state();
    while let Some(Job { title, subject, irreplaceable, task }) = state.queue.waiting.pop_front() {
        let (program, progress) = (state.program.clone(), Progress::with_pictures());
        let watched = Watched {
            title: title.clone(),
            subject,
            irreplaceable,
            progress: progress.clone(),
            wanted: true,
        };
        state.queue.latest = Some(watched);
        drop(state);
        let outcome = on_own_pool(|| task(program.preset(), &progress));

        state = shared.state();
        if state.queue.latest.as_mut().is_some_and(|job| std::mem::take(&mut job.wanted)) {
            let commit = |Outcome { change, left_out }| {
                shared.commit(&mut state, &title, Settings::new(), change);
                Ok(left_out)
            };
            match unless_it_panics(|| outcome.and_then(commit)) {
                Ok(left_out) if left_out.is_empty() => {}
                Ok(left_out) => {
                    state.tell(Notice::problem(format!("{title}: some was left out"), left_out.join("\n")))
                }
                Err(error) => state.tell(Notice::problem(format!("{title}: nothing was changed"), error)),
            }
        }
        shared.job_ended.notify_all();
    }
    state.queue.attended = false;
}

/// Rayon's global pool would take every core from the host, and outlive the unloaded plugin.
fn on_own_pool<T: Send>(task: impl FnOnce() -> Result<T, Failure> + Send) -> Result<T, Failure> {
    let mut thread = None;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).spawn_handler(|member| {
        thread = Some(thread::Builder::new().name("tonotope-train".into()).spawn(|| member.run())?);
        Ok(())
    });
    let outcome = pool.build()?.install(|| unless_it_panics(task));
    thread.map(JoinHandle::join);
    outcome
}

fn unless_it_panics<T>(task: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(task)).unwrap_or_else(|panic| {
        let cause =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(format!("Tonotope met a fault of its own ({}); please report it", cause.unwrap_or("unknown"))
            .into())
    })
}
