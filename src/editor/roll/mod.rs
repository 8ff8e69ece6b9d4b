//! The piano roll's panel: the parts, their notes and chords, and the MIDI that goes out or is dragged out.

mod capture;
mod chords;
mod export;
mod gesture;
mod notes;
mod overview;
mod panel;
mod parts;
mod ruling;

pub use panel::RollPanel;
