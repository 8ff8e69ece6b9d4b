//! The one self-organising map: lattices, search, training and quality.
//!
//! Search runs on any thread and never allocates; training runs off the audio thread.
//! Imports `stats` only.

mod progress;

pub use progress::{Cancelled, Progress};

pub struct Som;
