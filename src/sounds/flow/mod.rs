//! The classifier of flow: a name for as long as something sounds, from its pooled spectra.

mod bounds;
mod classifier;
mod example;
mod tracker;

pub use bounds::Bounds;
pub use classifier::FlowClassifier;
pub use example::FlowExample;
pub use tracker::FlowTracker;
