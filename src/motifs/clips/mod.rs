//! Reading music: MIDI files as clips, and which of them a map holds. Never on the audio thread.

mod choice;
mod clip;
mod drums;
mod reading;

pub(super) use choice::Choice;
pub(super) use clip::Outline;
pub use clip::{Clip, ClipNote, Kind};
pub use reading::read_clips;
