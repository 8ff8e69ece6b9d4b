//! All the songs in some files and folders.

use std::path::PathBuf;

use super::reader::read;
use crate::files::{FileError, Found, find_all};
use crate::music::Song;
use crate::som::Progress;

pub const EXTENSIONS: &[&str] = &["mid", "midi", "smf", "kar", "rmi"];

/// The songs, and what could not be read in the folders. A file that was named must be readable.
pub fn read_all(paths: &[PathBuf], progress: &Progress) -> Result<(Vec<Song>, Vec<FileError>), FileError> {
    let Found { files, mut skipped } = find_all(paths, EXTENSIONS, "MIDI")?;
    let mut songs = Vec::new();
    for (done, file) in files.iter().enumerate() {
        progress
            .report(done as f32 / files.len() as f32)
            .map_err(|cancelled| FileError::new(file, cancelled))?;
        match read(file) {
            Ok(song) => songs.push(song),
            Err(error) if error.is_of_a_file_in(paths) => return Err(error),
            Err(error) => skipped.push(error),
        }
    }
    Ok((songs, skipped))
}
