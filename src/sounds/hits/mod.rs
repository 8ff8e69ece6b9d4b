//! The classifier of hits: one name a hit, from templates of its first milliseconds.

mod classifier;
mod example;
mod tracker;
mod weighting;

pub use classifier::HitClassifier;
pub use example::HitExample;
pub use tracker::HitTracker;
pub use weighting::Weighting;
