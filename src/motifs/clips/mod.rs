//! Reading music: MIDI files as clips, and which of them a map holds. Never on the audio thread.
//!
//! A [`Reading`] decides what one file holds, from its `parts`, their `roles`, its `names`, its `tempo`
//! and its `bars`. `folders` lets the files beside it settle what is in doubt.

mod bars;
mod choice;
mod clip;
mod folders;
mod hints;
mod keyswitches;
mod names;
mod parts;
mod reading;
mod roles;
mod tempo;

pub(super) use choice::Choice;
pub use clip::Clip;
pub(super) use clip::Outline;
pub use folders::{read, read_all, read_progression};
pub use hints::Corrections;
pub use reading::{Decision, Reading};
pub(super) use roles::role_of_notes;
