//! Audio, MIDI and tables in and out. Never on the audio thread; imports nothing above `som`.

pub mod audio;

mod disk;
pub mod listing;
pub mod midi;
pub mod table;

use std::path::{Path, PathBuf};

pub use disk::{find, find_some, has_extension, read_at_most, stem, write_atomically};

/// A file that could not be used, and why.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FileError {
    pub path: PathBuf,
    pub cause: String,
}

impl FileError {
    pub fn new(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self { path: path.to_owned(), cause: cause.to_string() }
    }
}
