//! Finding the files in folders.

use std::ffi::OsStr;
use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::FileError;

#[derive(Debug, Default)]
pub struct Found {
    pub files: Vec<PathBuf>,
    /// What could not be looked into, which the user must be told of.
    pub skipped: Vec<FileError>,
}

/// The file itself, or the files below a folder that end in one of `extensions`, sorted by name.
///
/// Only a `path` that is not there is an error. Hidden files are passed over, and with them the
/// `._x.wav` sidecars of macOS.
pub fn find(path: &Path, extensions: &[&str]) -> Result<Found, FileError> {
    if !fs::metadata(path).map_err(|error| FileError::new(path, error))?.is_dir() {
        return Ok(Found { files: vec![path.to_owned()], skipped: Vec::new() });
    }
    let mut found = Found::default();
    if let Err(error) = found.search(path, extensions, &[]) {
        found.skipped.push(FileError::new(path, error));
    }
    Ok(found)
}

impl Found {
    /// Not by `WalkDir`, which on Windows does not say which folder it could not enter.
    fn search(&mut self, folder: &Path, extensions: &[&str], enclosing: &[PathBuf]) -> io::Result<()> {
        let real = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        // A link back to an enclosing folder hides nothing.
        if enclosing.contains(&real) {
            return Ok(());
        }
        let enclosing = [enclosing, &[real]].concat();
        let mut entries = folder.read_dir()?.collect::<io::Result<Vec<_>>>()?;
        entries.sort_by_cached_key(DirEntry::file_name);
        for entry in entries.iter().filter(|entry| !starts_with_dot(&entry.file_name())) {
            if let Err(error) = self.add(entry, extensions, &enclosing) {
                self.skipped.push(FileError::new(&entry.path(), error));
            }
        }
        Ok(())
    }

    fn add(&mut self, entry: &DirEntry, extensions: &[&str], enclosing: &[PathBuf]) -> io::Result<()> {
        let (path, kind) = (entry.path(), entry.file_type()?);
        let kind = if kind.is_symlink() { fs::metadata(&path)?.file_type() } else { kind };
        if kind.is_dir() {
            return self.search(&path, extensions, enclosing);
        }
        if has_extension(&path, extensions) {
            if !kind.is_file() {
                return Err(io::Error::other("is not a plain file"));
            }
            self.files.push(path);
        }
        Ok(())
    }
}

/// As [`find`], but a folder with no files of this `kind`, such as "audio", counts as skipped.
pub fn find_some(path: &Path, extensions: &[&str], kind: &str) -> Result<Found, FileError> {
    let mut found = find(path, extensions)?;
    if found.files.is_empty() && found.skipped.is_empty() {
        found.skipped.push(FileError::new(path, format!("holds no {kind} files")));
    }
    Ok(found)
}

/// As [`find_some`] for each of `paths`. If they hold no file at all, the first cause is the error.
pub fn find_all(paths: &[PathBuf], extensions: &[&str], kind: &str) -> Result<Found, FileError> {
    let mut all = Found::default();
    for path in paths {
        let found = find_some(path, extensions, kind)?;
        all.files.extend(found.files);
        all.skipped.extend(found.skipped);
    }
    match all.skipped.first() {
        Some(cause) if all.files.is_empty() => Err(cause.clone()),
        _ => Ok(all),
    }
}

/// Whether it is such a file, or a folder with one among its first entries. Quick, however large the folder.
pub fn seems_to_hold(path: &Path, extensions: &[&str]) -> bool {
    const MOST_ENTRIES: usize = 5000;
    let mut entries = WalkDir::new(path).follow_links(true).into_iter().take(MOST_ENTRIES).flatten();
    entries.any(|entry| has_extension(entry.path(), extensions))
}

fn starts_with_dot(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// In any letter case.
pub fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|ending| extensions.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// The name by which a file's sound or motif is known.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
