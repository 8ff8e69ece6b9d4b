//! One line of music: the phrase that its map gives, and the sequencer that sends it on its channel.
//! Runs on the audio thread.

mod backing;
mod hold;
mod line;
mod pass;
mod phrase;
mod sequencer;
mod tuning;

pub(super) use line::Part;
pub use pass::Pass;
pub use phrase::Phrase;
pub(super) use tuning::Tuning;
