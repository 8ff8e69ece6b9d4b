//! Reading music: MIDI files as sections of clips. Never on the audio thread.
//!
//! A [`Reading`] decides what one file holds, from its `parts`, their `roles`, its `names`, its `tempo`
//! and the `bars` of each `passage`, and which of its `tracks` play. `folders` lets the files beside it settle what is in doubt.

mod bars;
mod clip;
mod excerpt;
mod folders;
mod hints;
mod keyswitches;
mod names;
mod parts;
mod passage;
mod reading;
mod rereading;
mod roles;
mod section;
mod tempo;
mod tracks;

pub use clip::Clip;
pub(super) use clip::Outline;
pub use excerpt::{ClipFile, Excerpt};
pub use folders::{read, read_all, read_progression};
pub use hints::Corrections;
pub use reading::{Decision, Reading};
pub(super) use roles::role_of_notes;
pub use section::Section;
pub(crate) use section::{Lineup, Origin};
pub use tracks::{PartChoice, TrackUse};
