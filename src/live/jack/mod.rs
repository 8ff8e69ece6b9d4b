//! JACK: a client with two inputs, two outputs, and a MIDI port each way.

mod callback;
mod client;
mod wires;

pub use client::{Jack, connect};
pub use wires::offered;
