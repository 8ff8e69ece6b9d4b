//! The classifier of flow: a name for as long as something sounds, from its pooled spectra.
//! Trained off the audio thread, and read on it. Imports the files that it shares with `hits`.

mod bounds;
mod classifier;
mod example;
mod tracker;

pub use bounds::Bounds;
pub use classifier::FlowClassifier;
pub use example::FlowExample;
pub use tracker::FlowTracker;
