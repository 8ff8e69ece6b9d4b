//! Standard MIDI files in and out.

mod events;
mod folders;
mod reader;
mod writer;

pub use events::MidiError;
pub use folders::{EXTENSIONS, read_all};
pub use reader::read;
