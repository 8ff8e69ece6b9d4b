//! Composes the motifs between the sources. Never on the audio thread.
//!
//! `pattern` writes each source as strikes in half-beat cells, and `form` finds the cells that repeat.
//! `layout` places the sources, and `blend` gives each node its shares of them. A node takes its key,
//! chords and form from the leading source. Its `draft` says whose rhythm each cell has, and `relax`
//! evens the drafts out. `render` then times the notes, `line` and `chords` pitch them, and `density`
//! ranks them.

mod blend;
mod chords;
mod density;
mod draft;
mod form;
mod layout;
mod line;
mod morph;
mod pattern;
mod placed;
mod relax;
mod render;
mod training;

pub use morph::morph;
pub use training::{Trained, train};
