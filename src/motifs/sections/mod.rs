//! From what was read to the sections of one map. Never on the audio thread.
//!
//! `choice` settles the metre, the loop and what there is room for. `songs` cuts a song into its distinct
//! sections, `loose` puts loose clips together, and `harmonise` moves them onto one progression.

mod choice;
mod harmonise;
mod loose;
mod songs;

pub(super) use choice::Choice;
pub(super) use harmonise::looped;
pub(super) use songs::cut;
