//! Finds where hits begin. Runs on the audio thread; imports the filter bank and its bands.
//!
//! The `detector` thresholds the `rise` of the bands, less what the `predictor` says was ringing. The `pulse` of the
//! last hits lowers its threshold, the `waveform` lets a louder hit through its debounce, and the `search` places the onset.

mod detector;
mod predictor;
mod pulse;
mod rise;
mod search;
mod tail;
mod waveform;

pub use detector::{Onset, Onsets};
