//! Composes the motifs between the sources. Never on the audio thread.
//!
//! `pattern` writes the sources as tokens, `layout` places them, `blend` gives each node its shares and
//! a first draft, `relax` smooths each `draft` under the rules of `style`, and `render` and `density`
//! turn tokens back into notes.

mod blend;
mod density;
mod draft;
mod layout;
mod morph;
mod pattern;
mod relax;
mod render;
mod style;
mod token;
mod training;

pub use morph::morph;
pub use training::{Trained, train};
