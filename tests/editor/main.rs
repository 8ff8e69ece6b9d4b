//! The editor as a musician uses it, on the real engine and session, judged by the MIDI that comes out.
#![cfg(feature = "plugin")]

mod band;
mod duet;
mod gestures;
mod layout;
#[path = "../common/material.rs"]
mod material;
mod presets;
mod rig;
mod tour;
mod uses;
