//! One folder's entries, read on a thread of their own, since a network drive may take seconds.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};

use super::{FileError, has_extension};

/// Not a folder: its listing is the drives.
pub const DRIVES: &str = "";

type Entries = Result<Vec<Entry>, FileError>;

#[derive(Debug, Clone)]
pub struct Entry {
    pub name: String,
    pub path: PathBuf,
    pub is_folder: bool,
}

/// Dropping it waits for its thread, which must not outlive a plugin that is unloaded.
pub struct Listing {
    entries: Arc<OnceLock<Entries>>,
    thread: Option<JoinHandle<()>>,
}

impl Listing {
    pub fn begin(folder: PathBuf, extensions: &'static [&'static str]) -> Self {
        let entries = Arc::new(OnceLock::new());
        let (slot, path) = (entries.clone(), folder.clone());
        let thread = thread::Builder::new().spawn(move || _ = slot.set(list(&path, extensions)));
        let thread = thread.map_err(|error| entries.set(Err(FileError::new(&folder, error)))).ok();
        Self { entries, thread }
    }

    /// The folders and then the files, by name and without hidden ones; none until they are read.
    pub fn entries(&self) -> Option<&Entries> {
        self.entries.get()
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        self.thread.take().map(JoinHandle::join);
    }
}

fn list(folder: &Path, extensions: &[&str]) -> Entries {
    if folder == Path::new(DRIVES) {
        return Ok(drives());
    }
    let entry = |found: std::fs::DirEntry| {
        let (name, path) = (found.file_name().to_string_lossy().into_owned(), found.path());
        Entry { name, is_folder: path.is_dir(), path }
    };
    let found = folder.read_dir().map_err(|error| FileError::new(folder, error))?.flatten().map(entry);
    let wanted = |entry: &Entry| {
        !entry.name.starts_with('.') && (entry.is_folder || has_extension(&entry.path, extensions))
    };
    let mut entries: Vec<Entry> = found.filter(wanted).collect();
    entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
    Ok(entries)
}

/// Windows' letters; elsewhere the root, and whatever is in the folders where drives are mounted.
fn drives() -> Vec<Entry> {
    let drive = |name: String| Entry { path: PathBuf::from(&name), name, is_folder: true };
    if cfg!(windows) {
        return ('A'..='Z')
            .map(|letter| drive(format!("{letter}:\\")))
            .filter(|drive| drive.path.is_dir())
            .collect();
    }
    let user = std::env::var("USER").unwrap_or_default();
    let mounts =
        ["/Volumes".to_owned(), format!("/media/{user}"), format!("/run/media/{user}"), "/mnt".to_owned()];
    let mounted = mounts.iter().flat_map(|folder| list(Path::new(folder), &[]).unwrap_or_default());
    std::iter::once(drive("/".to_owned())).chain(mounted).collect()
}
