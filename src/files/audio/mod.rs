//! Audio files in and out, always as mono. Never on the audio thread; imports `files` only.

mod buffer;
mod encoded;
mod header;
mod load;
mod m4a;
mod reader;
mod unused;
mod wav;
mod writer;

pub use buffer::Audio;
pub use load::{read, read_middle};
pub use reader::AudioReader;
pub use unused::Unused;
pub use writer::{preview_wav, stream_wav, write_wav};

/// The endings by which audio is picked out of a folder. A file's content decides how it is read.
pub const EXTENSIONS: &[&str] = &["wav", "wave", "aif", "aiff", "aifc", "flac", "mp3", "ogg", "oga", "m4a"];
