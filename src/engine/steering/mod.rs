//! Where the puck is. The hand, the path or Match sets its centre, and the live sound pulls it from there.
//! Runs on the audio thread. Imports `time`, the panel and the program.

mod expression;
mod links;
mod matching;
mod puck;

pub use puck::Course;
pub(super) use puck::Steering;
