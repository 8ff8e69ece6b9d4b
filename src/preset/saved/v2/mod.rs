//! Format 2. Scenes keep the maps that they were stored on, and a project keeps its memory.

mod memory;
mod preset;

pub use memory::Memory;
pub use preset::Preset;
