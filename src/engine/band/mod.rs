//! The parts as they play. The `ensemble` lands one `phrase` for them all, which gives each its `line`, and
//! a `sequencer` sends that on the part's channel. Runs on the audio thread. Imports `steering`, `time` and `output`.

mod backing;
mod ensemble;
mod hold;
mod line;
mod pass;
mod phrase;
mod sequencer;
mod tuning;

pub(super) use ensemble::Ensemble;
pub use pass::Pass;
pub use phrase::Phrase;
pub(super) use tuning::Tuning;
