//! The editor as a musician uses it, on the real engine and trainer, judged by the MIDI that comes out.
#![cfg(feature = "plugin")]

mod layout;
mod manners;
#[path = "../common/material.rs"]
mod material;
mod presets;
mod rig;
mod tour;
mod uses;
