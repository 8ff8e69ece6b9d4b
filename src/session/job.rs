//! A piece of work on a map, and what comes of it.

use std::error::Error;
use std::fmt::Display;

use crate::files::{Found, find_all, midi};
use crate::preset::Preset;
use crate::som::Progress;
use crate::tonal::ChordNet;

/// A message lists this many files, and counts the rest.
const LISTED: usize = 3;

pub(super) type Failure = Box<dyn Error + Send + Sync>;
type Task = dyn FnOnce(&Preset, &Progress) -> Result<Outcome, Failure> + Send;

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
    /// It holds something that was played live, and is in no file.
    pub(super) irreplaceable: bool,
    pub(super) task: Box<Task>,
}

/// A finished job. Its change is made to the preset as it stands by then, so edits made meanwhile stay.
pub struct Outcome {
    pub(super) change: Box<dyn FnOnce(&mut Preset) + Send>,
    /// What could not be used, and why.
    pub(super) left_out: Vec<String>,
}

impl Job {
    /// `task` gets the preset as the jobs before it have left it.
    pub fn new(
        title: impl Into<String>,
        subject: Subject,
        task: impl FnOnce(&Preset, &Progress) -> Result<Outcome, Failure> + Send + 'static,
    ) -> Self {
        Self { title: title.into(), subject, irreplaceable: false, task: Box::new(task) }
    }

    pub(super) fn irreplaceable(self) -> Self {
        Self { irreplaceable: true, ..self }
    }

    /// Trains the network that expects the next chord on these MIDI files and folders.
    pub fn learn_chords(paths: Vec<std::path::PathBuf>) -> Self {
        Self::new("Learn chords", Subject::Chords, move |_, progress| {
            let Found { files, skipped: mut unread } = find_all(&paths, midi::EXTENSIONS, "MIDI")?;
            let mut songs = Vec::new();
            for (index, file) in files.iter().enumerate() {
                progress.report(index as f32 / files.len() as f32 / 2.0)?;
                midi::read(file).map_or_else(|error| unread.push(error), |song| songs.push(song));
            }
            let chords = ChordNet::of_songs(&songs).map_err(|error| explained(error, &unread))?;
            Ok(Outcome::new(|preset| preset.chords = Some(chords.into())).leaving_out(&unread))
        })
    }
}

impl Outcome {
    pub fn new(change: impl FnOnce(&mut Preset) + Send + 'static) -> Self {
        Self { change: Box::new(change), left_out: Vec::new() }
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
    let rest = (items.len() > LISTED).then(|| format!("and {} more", items.len() - LISTED));
    items.iter().take(LISTED).map(ToString::to_string).chain(rest).collect()
}
