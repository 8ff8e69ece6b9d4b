//! A piece of work on a map, and what comes of it.

use std::error::Error;
use std::fmt::Display;
use std::sync::Arc;

use crate::controls::Settings;
use crate::preset::Preset;
use crate::som::Progress;
use crate::sounds::SoundMap;

pub(super) type Failure = Box<dyn Error + Send + Sync>;
type Once = dyn FnOnce(&Preset, &Progress) -> Result<Outcome, Failure> + Send;
type Again = dyn Fn(&Preset, &Progress, PlayEarly) -> Result<Outcome, Failure> + Send + Sync;
/// Has the engine listen by this map until the job ends. The document never holds it.
pub(super) type PlayEarly<'a> = &'a dyn Fn(SoundMap);

/// Returns what the musician should be told.
type Change = dyn FnOnce(&mut Preset) -> Vec<String> + Send;

/// The part of the preset that a job changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Sounds,
    Motifs,
    Chords,
}

pub struct Job {
    /// What the musician asked for, as Undo names it.
    pub(super) title: String,
    pub(super) subject: Subject,
    task: Task,
}

enum Task {
    Once(Box<Once>),
    /// It holds something that was played live and is in no file, so it can be run again.
    Live(Arc<Again>),
}

/// A finished job. Its change is made to the preset as it stands by then, so edits made meanwhile stay.
pub struct Outcome {
    pub(super) change: Box<Change>,
    /// The controls that the editor is to move with it.
    pub(super) moves: Settings,
    /// What could not be used, and why.
    pub(super) left_out: Vec<String>,
    /// What files were taken for: a headline, and then the details.
    pub(super) report: Vec<String>,
}

impl Job {
    /// `task` gets the preset as the jobs before it have left it.
    pub fn new(
        title: impl Into<String>,
        subject: Subject,
        task: impl FnOnce(&Preset, &Progress) -> Result<Outcome, Failure> + Send + 'static,
    ) -> Self {
        Self { title: title.into(), subject, task: Task::Once(Box::new(task)) }
    }

    /// A job on something that was played live.
    pub(super) fn live(
        title: impl Into<String>,
        subject: Subject,
        task: impl Fn(&Preset, &Progress) -> Result<Outcome, Failure> + Send + Sync + 'static,
    ) -> Self {
        Self::live_in_stages(title, subject, move |preset, progress, _| task(preset, progress))
    }

    /// The same, for one that has something to be heard by before it is done.
    pub(super) fn live_in_stages(
        title: impl Into<String>,
        subject: Subject,
        task: impl Fn(&Preset, &Progress, PlayEarly) -> Result<Outcome, Failure> + Send + Sync + 'static,
    ) -> Self {
        Self { title: title.into(), subject, task: Task::Live(Arc::new(task)) }
    }

    /// Another job like this one, if it holds something that was played live.
    pub(super) fn live_copy(&self) -> Option<Self> {
        let Task::Live(task) = &self.task else { return None };
        Some(Self { title: self.title.clone(), subject: self.subject, task: Task::Live(task.clone()) })
    }

    pub(super) fn run(
        self,
        preset: &Preset,
        progress: &Progress,
        early: PlayEarly,
    ) -> Result<Outcome, Failure> {
        match self.task {
            Task::Once(task) => task(preset, progress),
            Task::Live(task) => task(preset, progress, early),
        }
    }
}

impl Outcome {
    pub fn new(change: impl FnOnce(&mut Preset) + Send + 'static) -> Self {
        Self::telling(|preset| {
            change(preset);
            Vec::new()
        })
    }

    /// `change` returns what the musician should be told of it.
    pub(super) fn telling(change: impl FnOnce(&mut Preset) -> Vec<String> + Send + 'static) -> Self {
        Self { change: Box::new(change), moves: Settings::new(), left_out: Vec::new(), report: Vec::new() }
    }

    /// Makes `first` ahead of its own change.
    pub(super) fn after(self, first: impl FnOnce(&mut Preset) + Send + 'static) -> Self {
        let change = Box::new(move |preset: &mut Preset| {
            first(preset);
            (self.change)(preset)
        });
        Self { change, ..self }
    }

    pub(super) fn leaving_out(self, left_out: &[impl Display]) -> Self {
        Self { left_out: listed(left_out), ..self }
    }
}

/// A failure, with the files whose loss may have caused it.
pub(super) fn explained(error: impl Display, left_out: &[impl Display]) -> Failure {
    [vec![error.to_string()], listed(left_out)].concat().join("\n").into()
}

fn listed(items: &[impl Display]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}
