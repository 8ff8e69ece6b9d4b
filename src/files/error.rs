//! A file that could not be used.

use std::path::{Path, PathBuf};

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

    /// Whether the user gave this very file, which then stops a training. One in a folder is skipped.
    pub fn is_of_a_file_in(&self, given: &[PathBuf]) -> bool {
        given.contains(&self.path) && !self.path.is_dir()
    }
}
