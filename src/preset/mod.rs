//! The saved document and its version: maps, and what is laid over them.
//!
//! Built and saved off the audio thread, which only reads it. Imports `controls`, the maps and the layers below.

mod chain;
mod document;
mod error;
pub mod factory;
mod format;
mod memory;
mod mending;
mod performance;
mod saved;

pub use chain::{Chain, ChainError, Passage};
pub use document::Preset;
pub use error::PresetError;
pub use format::EXTENSION;
pub use memory::{HOLDING, Held, Holding, Holds, Lasting, Memory, Spot};
pub use performance::{Link, Route, SCENES, Scene, SceneChords};
pub use saved::FORMAT_VERSION;
