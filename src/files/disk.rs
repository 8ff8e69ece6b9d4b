//! Reading and safely replacing files.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::FileError;

const DRAFT_PREFIX: &str = ".tonotope";

/// Every draft of this process that is on disk.
static DRAFTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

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

/// Writes one file as a [`Batch`], so that a failure leaves an existing file as it was.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<(), FileError> {
    let batch = Batch::default();
    batch.write(path, write)?;
    batch.commit()
}

/// Files that are written together or not at all. Each is a hidden draft until [`Batch::commit`]
/// renames them; dropping the batch removes them.
#[derive(Default)]
pub struct Batch {
    drafts: Mutex<Vec<Draft>>,
    obsolete: Mutex<Vec<PathBuf>>,
}

struct Draft {
    path: PathBuf,
    target: PathBuf,
}

impl Batch {
    /// A [`FileError`] that `write` wraps in `io::Error::other` comes back as it is.
    pub fn write(
        &self,
        path: &Path,
        write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
    ) -> Result<(), FileError> {
        self.write_via(folder_of(&resolved(path)), path, write)
    }

    /// As [`Batch::write`] with the draft in `folder`, for a file whose own folder is made at the commit.
    pub fn write_via(
        &self,
        folder: &Path,
        path: &Path,
        write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
    ) -> Result<(), FileError> {
        let draft = || -> io::Result<Draft> {
            let existing = fs::metadata(path).ok();
            if existing.as_ref().is_some_and(|file| !file.is_file() || file.permissions().readonly()) {
                return Err(io::Error::other("is read-only or not a plain file"));
            }
            if !folder.is_dir() {
                return Err(io::Error::other("its folder does not exist"));
            }
            let (file, draft) = Draft::create(folder, resolved(path))?;
            let mut writer = BufWriter::with_capacity(1 << 16, &file);
            write(&mut writer)?;
            writer.flush()?;
            if let Some(existing) = existing {
                file.set_permissions(existing.permissions())?;
                // Only a replaced file has anything to lose in a power cut.
                file.sync_all()?;
            }
            Ok(draft)
        };
        let draft =
            draft().map_err(|error| error.downcast().unwrap_or_else(|error| FileError::new(path, error)))?;
        locked(&self.drafts).push(draft);
        Ok(())
    }

    /// Removes a file, or a folder with all that it holds, at the start of the commit.
    pub fn remove(&self, path: &Path) {
        locked(&self.obsolete).push(path.to_owned());
    }

    pub fn commit(self) -> Result<(), FileError> {
        // An interruption waits until all the files are in place.
        let _on_disk = locked(&DRAFTS);
        for path in locked(&self.obsolete).iter().filter(|path| path.exists()) {
            let removed = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
            removed.map_err(|error| FileError::new(path, error))?;
        }
        for Draft { path, target } in locked(&self.drafts).iter() {
            let renamed = fs::create_dir_all(folder_of(target)).and_then(|()| fs::rename(path, target));
            renamed.map_err(|error| FileError::new(target, error))?;
        }
        Ok(())
    }
}

impl Draft {
    fn create(folder: &Path, target: PathBuf) -> io::Result<(File, Self)> {
        let mut on_disk = locked(&DRAFTS);
        let made =
            tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, |name| File::create_new(name))?;
        let (file, path) = made.keep()?;
        on_disk.insert(path.clone());
        Ok((file, Self { path, target }))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let mut on_disk = locked(&DRAFTS);
        // It is gone already if it was committed.
        _ = fs::remove_file(&self.path);
        on_disk.remove(&self.path);
    }
}

/// Removes every draft, and lets none be begun or committed while `exit` ends the process.
#[cfg(feature = "cli")]
pub fn discard_drafts(exit: impl FnOnce()) {
    let on_disk = locked(&DRAFTS);
    on_disk.iter().for_each(|path| _ = fs::remove_file(path));
    exit();
}

/// Removes the drafts that a crash left in a folder which no other program writes to.
pub fn remove_old_drafts(folder: &Path) {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    for draft in files.filter(|file| file.file_name().to_string_lossy().starts_with(DRAFT_PREFIX)) {
        _ = fs::remove_file(draft.path());
    }
}

/// The folder that holds `path`, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where a write to `path` lands, through any links, whether or not a file is there yet.
pub fn resolved(path: &Path) -> PathBuf {
    let in_its_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_its_folder).unwrap_or_else(|| path.to_owned())
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
