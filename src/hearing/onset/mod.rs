//! Finds where hits begin. Runs on the audio thread; imports the filter bank and its bands.

mod detector;
mod pulse;
mod rise;
mod search;
mod surprise;
mod waveform;

pub use detector::{ONE_STROKE, Onset, Onsets};
