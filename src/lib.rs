//! Tonotope names what it hears and morphs motifs, on self-organising maps.
//!
//! Modules are listed from the top layer down, and import only from layers below their own. They are
//! public where a program, `xtask` or a test calls them.

#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "standalone")]
pub mod live;
#[cfg(feature = "plugin")]
pub mod plugin;

#[cfg(feature = "plugin")]
pub mod window;

#[cfg(feature = "plugin")]
pub mod editor;

pub mod session;

pub mod engine;

pub mod preset;

pub mod controls;

pub mod motifs;
pub mod sounds;

#[cfg(feature = "cli")]
pub mod library;
#[cfg(feature = "cli")]
pub mod timbre;

pub mod files;
pub mod hearing;
pub mod tonal;

pub mod music;
pub mod som;
pub mod stats;
