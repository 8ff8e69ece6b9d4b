//! Finds where hits begin. Runs on the audio thread; imports the filter bank and its bands.
//!
//! The `detector` thresholds the `rise` of the bands, less what the `predictor` says was ringing. The pulse of the
//! `recent_hits` lowers its threshold, the `waveform` lets a louder hit through its debounce, and the `search` places the onset.

mod detector;
mod predictor;
mod recent_hits;
mod rise;
mod search;
mod tail;
mod waveform;

pub use detector::{Onset, Onsets};
