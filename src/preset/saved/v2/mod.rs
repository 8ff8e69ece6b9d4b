//! Format 2. Motifs have roles and chords, scenes keep the maps that they were stored on, and a project keeps its memory.

mod memory;
mod motifs;
mod preset;
mod tonal;

pub use memory::Memory;
pub use preset::Preset;
