//! Reading and safely replacing files.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use super::FileError;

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
