//! Motif maps: the musician's sections pinned on a lattice, with a band's new motifs composed between them.
//!
//! Everything is built off the audio thread, which only looks motifs up. Imports `files`, `hearing`, `tonal`
//! and the layers below.

mod band;
mod clips;
mod compose;
mod fitting;
mod following;
mod map;
mod matching;
mod motif;
mod options;
mod sections;

pub use band::Band;
pub(crate) use clips::Lineup;
pub use clips::Section;
pub use clips::{
    Clip, ClipFile, Corrections, Decision, Excerpt, PartChoice, Reading, TrackUse, read, read_all,
    read_progression,
};
pub use compose::{Trained, is_in_one_key, morph, train};
pub use fitting::fitted;
pub use following::Moment;
pub(crate) use map::Contents;
pub use map::{MotifMap, Source};
pub use matching::{BarIndex, Matcher, Profile, Strike};
pub use motif::{Motif, Note};
pub use options::{LeftOut, MOST_BARS, MOST_LOOP_BARS, Metric, MotifError, Options};
