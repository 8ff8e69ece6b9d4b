//! From a draft to notes: `placed` times the strikes, `line` and `chords` pitch them, `render` plays them,
//! and `density` ranks them.

mod chords;
mod density;
mod line;
mod placed;
mod render;

pub(super) use density::{Entrance, with_densities};
pub(super) use render::{Rendering, Variation};
