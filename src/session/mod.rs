//! One instance's document and the work done on it: edits and their undoing, training, teaching.
//!
//! Any thread but the audio thread. Jobs run on a thread of the instance's own, which exists only
//! while there are any. Imports `engine` and the layers below.

mod chords;
mod clips;
mod document;
mod dropping;
mod export;
mod history;
mod job;
mod lesson;
mod motifs;
mod presets;
mod queue;
mod recorder;
mod sounds;
mod worker;

pub use clips::Correction;
pub use document::{Notice, Session};
pub use export::Export;
pub use history::Direction;
pub use job::{Job, Outcome, Subject};
pub use lesson::{Lesson, Purpose};
pub use presets::Shelf;
pub use recorder::Recorder;
pub use worker::Work;
