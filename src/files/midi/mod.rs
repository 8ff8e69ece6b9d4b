//! Standard MIDI files in and out.

mod events;
mod reader;
mod writer;

pub use events::MidiError;
pub use reader::{bytes_of, read};

pub const EXTENSIONS: &[&str] = &["mid", "midi", "smf", "kar", "rmi"];
