//! Runs an instance's jobs, one after another, on a thread that ends when they do.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::{self, JoinHandle};

use super::Direction;
use super::document::{Notice, Session, Shared, State};
use super::job::{Failure, Job, Outcome, Subject};
use super::queue::Watched;
use crate::controls::{Controls, Settings};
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
            Ok(thread) => {
                state.queue.thread = Some(thread);
                state.queue.attended = true;
            }
            Err(error) => {
                state.queue.cancel_last();
                state.tell(Notice::problem("Training could not start", error));
            }
        }
    }

    /// Undoes or redoes one edit, and returns the controls to move with it. While a job is in hand, that
    /// is the last edit: Undo gives it up, and there is nothing to redo.
    pub fn travel(&self, direction: Direction, controls: &Controls) -> Settings {
        let mut state = self.0.state();
        if state.queue.is_busy() {
            if direction == Direction::Undo {
                state.queue.cancel_last();
            }
        } else if let Some(settings) = self.0.travel(&mut state, direction, controls) {
            return settings;
        } else if let Some(job) = state.queue.set_aside.pop_if(|_| direction == Direction::Redo) {
            drop(state);
            self.run(job);
        }
        Settings::new()
    }

    /// The title of the edit that [`Self::travel`] would undo or redo.
    pub fn next_step(&self, direction: Direction) -> Option<String> {
        let state = self.0.state();
        let (queue, edit) = (&state.queue, state.history.next(direction).map(|step| &step.title));
        let in_hand = queue.waiting.back().map(|job| &job.title).or(queue.running().map(|job| &job.title));
        match direction {
            Direction::Undo => in_hand.or(edit).cloned(),
            Direction::Redo if in_hand.is_some() => None,
            Direction::Redo => edit.or(queue.set_aside.last().map(|job| &job.title)).cloned(),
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
        self.0.state().queue.cancel_first();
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
    while let Some(job) = state.queue.waiting.pop_front() {
        let (program, progress, title) =
            (state.program.clone(), Progress::with_pictures(), job.title.clone());
        state.queue.latest = Some(Watched {
            title: title.clone(),
            subject: job.subject,
            live_copy: job.live_copy(),
            progress: progress.clone(),
            wanted: true,
        });
        drop(state);
        let outcome = on_own_pool(|| job.run(program.preset(), &progress, &|map| shared.play_early(map)));

        state = shared.state();
        if let Some(job) = state.queue.latest.as_mut().filter(|job| job.wanted) {
            job.wanted = false;
            let live_copy = job.live_copy.take();
            if let Err(error) =
                unless_it_panics(|| outcome.map(|outcome| finish(shared, &mut state, &title, outcome)))
            {
                let retry =
                    if live_copy.is_some() { "\nWhat you played is not lost: Redo tries again." } else { "" };
                state.tell(Notice::problem(
                    format!("{title}: nothing was changed"),
                    format!("{error}{retry}"),
                ));
                state.queue.set_aside.extend(live_copy);
            }
        }
        shared.stop_playing_early(&mut state);
        shared.job_ended.notify_all();
    }
    state.queue.attended = false;
}

fn finish(
    shared: &Shared,
    state: &mut State,
    title: &str,
    Outcome { change, moves, left_out, report }: Outcome,
) {
    let mended = shared.commit(state, title, Settings::new(), change);
    state.moves = moves;
    let what = if left_out.is_empty() { title.to_owned() } else { format!("{title}: some was left out") };
    let why = [left_out, mended].concat();
    if !why.is_empty() {
        state.tell(Notice::problem(what, [why, report].concat().join("\n")));
    } else if let Some((what, details)) = report.split_first() {
        state.tell(Notice::Report { what: what.clone(), details: details.join("\n") });
    }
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
