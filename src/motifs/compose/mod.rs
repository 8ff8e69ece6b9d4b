//! Composes the band between the sources. Never on the audio thread.
//!
//! The `score` has each part of each source as a `pattern` of strikes in half-beat cells, whose `form` says
//! which cells repeat. `layout` places the sources, and `blend` gives each node its shares of them. A node
//! takes its key, chords, form and parts from the leading source. Under one `plan`, each part's `draft` says
//! whose rhythm a cell has, and `relax` evens the drafts out. The `notes` folder then makes them music.

mod blend;
mod draft;
mod form;
mod layout;
mod morph;
mod notes;
mod pattern;
mod plan;
mod relax;
mod score;
mod training;

pub use morph::morph;
pub use training::{Trained, is_in_one_key, train};
