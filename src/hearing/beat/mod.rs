//! The beat and the bar line of live playing. Runs on the audio thread, and allocates only when built.
//! Imports the bands and `music`.
//!
//! Audio and MIDI both become strokes. Many guesses at the beat follow those, each with its own tempo and
//! its own memory of the bar. The one that foresees them best, and makes the most usual bar of them, leads.

mod accents;
mod count_in;
mod grid;
mod guess;
mod hints;
mod notes;
mod observations;
mod pattern;
mod pulse;
mod rivals;
mod search;
mod stroke;
mod style;
mod tables;
mod tracker;

pub use accents::{Accent, Accents};
pub use hints::Hints;
pub use tracker::{BeatTracker, Belief};
