//! The one self-organising map: lattices, search, training and quality.
//!
//! The search for one query runs on any thread and never allocates; training runs off the audio
//! thread. Imports `stats` only.

#[cfg(feature = "cli")]
mod growing;
mod index;
mod lanes;
mod lattice;
mod map;
mod neighbourhood;
mod progress;
mod search;
mod training;

#[cfg(feature = "cli")]
pub use growing::{GrowingMap, Growth, Unit};
pub use lanes::Match;
pub use lattice::{Lattice, LatticeError, Place};
pub use map::{Quality, Som};
pub use neighbourhood::Ruler;
pub use progress::{Cancelled, Progress};
pub use training::{Start, Training};
