//! Where the puck is. The hand, the path or Match sets its centre, and the live sound pulls it from there.

mod links;
mod manner;
mod matching;
mod puck;

pub use puck::Course;
pub(super) use puck::Steering;
