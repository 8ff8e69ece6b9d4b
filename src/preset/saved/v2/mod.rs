//! Format 2. A node is a band with its chords, scenes keep the maps that they were stored on and form a chain,
//! a sound map keeps its examples' audio, and a project keeps its memory.

mod memory;
mod motifs;
mod preset;
mod sounds;
mod tonal;

pub use memory::Memory;
pub use preset::Preset;
