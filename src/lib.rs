//! Tonotope names what it hears and morphs motifs, on self-organising maps.
//!
//! Modules are listed from the top layer down, and import only from layers below their own.

pub mod cli;
#[cfg(feature = "plugin")]
pub mod plugin;

#[cfg(feature = "plugin")]
pub mod editor;

pub mod trainer;

pub mod engine;

pub mod preset;

pub mod library;
pub mod motifs;
pub mod sounds;

pub mod files;
pub mod hearing;
pub mod tonal;

pub mod som;
pub mod stats;
