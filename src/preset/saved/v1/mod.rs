//! Format 1, released with 0.1.0. Each type is made `From` the one that is played, and is checked on
//! the way back.

pub mod controls;
mod examples;
pub mod motifs;
pub mod preset;
pub mod som;
pub mod sounds;
pub mod tonal;

pub use preset::Preset;
