//! Motif maps: the musician's clips pinned on a lattice, with new motifs composed between them.
//!
//! Everything is built off the audio thread, which only looks motifs up. Imports `files`, `tonal`
//! and the layers below.

mod clips;
mod compose;
mod fitting;
mod following;
mod map;
mod motif;
mod options;

pub use clips::{Clip, Corrections, Decision, Reading, read, read_all, read_progression};
pub use compose::{Trained, morph, train};
pub use fitting::fitted;
pub use following::Moment;
pub(crate) use map::Contents;
pub use map::{MotifMap, Source};
pub use motif::{Motif, Note};
pub use options::{LeftOut, MOST_BARS, Metric, MotifError, Options};
