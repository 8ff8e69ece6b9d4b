//! Finding the files in folders.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::FileError;

/// The file itself, or the files below a folder that end in one of `extensions`, sorted by name.
///
/// Hidden files are passed over, and with them the `._x.wav` sidecars of macOS.
pub fn find(path: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, FileError> {
    if !fs::metadata(path).map_err(|error| FileError::new(path, error))?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let wanted = |file: &Path| has_extension(file, extensions);
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let mut found = Vec::new();
    for entry in
        entries.filter_entry(|e| e.depth() == 0 || !e.file_name().as_encoded_bytes().starts_with(b"."))
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() && wanted(entry.path()) => found.push(entry.into_path()),
            Ok(_) => {}
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => match error.path() {
                Some(folder) if folder.is_dir() => return Err(FileError::new(folder, &error)),
                // A dangling link: its reader names it, as for any other unreadable file.
                Some(link) if wanted(link) => found.push(link.to_owned()),
                _ => {}
            },
        }
    }
    Ok(found)
}

/// As [`find`], but a folder with none of this `kind`, such as "audio", is an error.
pub fn find_some(path: &Path, extensions: &[&str], kind: &str) -> Result<Vec<PathBuf>, FileError> {
    let found = find(path, extensions)?;
    if found.is_empty() { Err(FileError::new(path, format!("holds no {kind} files"))) } else { Ok(found) }
}

/// In any letter case.
pub fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|ending| extensions.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// The name by which a file's sound or motif is known.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
