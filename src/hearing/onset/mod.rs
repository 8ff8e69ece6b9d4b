//! Finds where hits begin. Runs on the audio thread; imports the filter bank and its bands.

mod detector;
mod predictor;
mod pulse;
mod rise;
mod search;
mod tail;
mod waveform;

pub use detector::{Onset, Onsets};
