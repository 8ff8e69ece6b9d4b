//! The editor as a musician uses it, on the real engine and session, judged by the MIDI that comes out.
#![cfg(feature = "plugin")]

mod band;
mod duet;
mod files;
mod gestures;
mod layout;
#[path = "../common/material.rs"]
mod material;
mod notes;
mod pages;
mod presets;
mod rig;
mod sources;
mod tour;
mod uses;
