//! Motif maps: the musician's clips pinned on a lattice, with new motifs composed between them.
//!
//! Everything is built off the audio thread, which only looks motifs up. Imports `files`, `tonal`
//! and `som`.
//!
//! Training runs down this list: `choice` cuts and picks the clips, `pattern` writes them as tokens,
//! `layout` places them, `blend` gives each node its shares and a first draft, `relax` smooths each
//! `draft` under the rules of `style`, and `render` and `density` turn tokens back into notes.

mod blend;
mod choice;
mod clip;
mod density;
mod draft;
mod drums;
mod layout;
mod map;
mod morph;
mod motif;
mod options;
mod pattern;
mod reading;
mod relax;
mod render;
mod style;
mod token;
mod training;

pub use choice::LeftOut;
pub(crate) use clip::EARLY_BEATS;
pub use clip::{Clip, ClipNote, Kind};
pub use map::{MotifMap, Source};
pub use morph::morph;
pub use motif::{Motif, Note};
pub use options::{Metric, MotifError, Options};
pub use reading::read_clips;
pub use training::{Trained, train};

/// A sixteenth note, in beats: what one token stands for.
pub(crate) const STEP_BEATS: f64 = 0.25;
const STEPS_PER_BEAT: usize = 4;

/// The step that a beat is nearest to.
fn nearest_step(beat: f64) -> usize {
    (beat / STEP_BEATS).round() as usize
}
