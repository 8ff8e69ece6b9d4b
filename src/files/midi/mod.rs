//! Standard MIDI files in and out. Never on the audio thread; imports `files` and `music`.

mod events;
mod reader;
mod writer;

pub use events::MidiError;
pub use reader::{bytes_of, read};

pub const EXTENSIONS: &[&str] = &["mid", "midi", "smf", "kar", "rmi"];
