//! The classifier of hits: a name for each drum of a stroke, from templates of its first milliseconds.
//! Trained off the audio thread, and read on it. Imports the files that it shares with `flow`.

mod classifier;
mod companions;
mod example;
mod gate;
mod kit;
mod labeller;
mod mixing;
mod tracker;
mod weighting;

pub use classifier::HitClassifier;
pub use example::HitExample;
pub use kit::Kit;
pub use tracker::{Hearing, HitTracker};
pub use weighting::Weighting;
