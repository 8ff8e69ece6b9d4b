//! Finding, reading and safely replacing files.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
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

/// Reads a whole file, unless it is larger than `limit_mb`.
pub fn read_at_most(path: &Path, limit_mb: u64) -> Result<Vec<u8>, FileError> {
    let limit = limit_mb << 20;
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| match file.metadata()?.len() {
        size if size > limit => Ok(size),
        _ => Ok(file.take(limit + 1).read_to_end(&mut bytes)? as u64),
    });
    match read.map_err(|error| FileError::new(path, error))? {
        size if size > limit => Err(FileError::new(path, format!("larger than the limit of {limit_mb} MB"))),
        _ => Ok(bytes),
    }
}

/// Writes beside `path` and then renames, so that a failure leaves an existing file as it was.
///
/// A [`FileError`] that `write` wraps in `io::Error::other` comes back as it is.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<(), FileError> {
    let replace = || -> io::Result<()> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let existing = fs::metadata(&target).ok();
        if existing.as_ref().is_some_and(|file| !file.is_file() || file.permissions().readonly()) {
            return Err(io::Error::other("is read-only or not a plain file"));
        }
        let folder = target.parent().unwrap_or(Path::new("."));
        let draft =
            tempfile::Builder::new().prefix(".tonotope").make_in(folder, |name| File::create_new(name))?;
        let mut writer = BufWriter::with_capacity(1 << 16, draft.as_file());
        write(&mut writer)?;
        writer.flush()?;
        drop(writer);
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions())?;
            // Only a replaced file has anything to lose in a power cut.
            draft.as_file().sync_all()?;
        }
        draft.persist(target)?;
        Ok(())
    };
    replace().map_err(|error| error.downcast().unwrap_or_else(|error| FileError::new(path, error)))
}
