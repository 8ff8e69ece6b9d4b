//! Analyses kept on disk, one small file a track, so that an interrupted run loses nothing.

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::Analysis;
use crate::files::FileError;

/// Raise this with any change to what an analysis measures.
const REVISION: u32 = 1;

pub struct Cache {
    folder: PathBuf,
    failure: OnceLock<FileError>,
}

impl Cache {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, failure: OnceLock::new() }
    }

    /// Why some analysis could not be kept. The results are right all the same.
    pub fn failure(&self) -> Option<&FileError> {
        self.failure.get()
    }

    /// The kept analysis if the file at this canonical path is unchanged, or else a new one.
    pub(super) fn get_or(
        &self,
        file: &Path,
        analyse: impl FnOnce() -> Result<Analysis, FileError>,
    ) -> Result<Analysis, FileError> {
        let Ok(metadata) = fs::metadata(file) else { return analyse() };
        let stamp = (
            REVISION,
            env!("CARGO_PKG_VERSION"),
            file,
            metadata.len(),
            metadata.modified().ok(),
            metadata.created().ok(),
        );
        // One seal over stamp and content shows a changed file and a half-written entry alike.
        let sealed = |json: &str| format!("{}\n{json}", digest((stamp, json)));
        let entry = self.folder.join(digest(file));
        if let Ok(kept) = fs::read_to_string(&entry)
            && let Some((_, json)) = kept.split_once('\n')
            && kept == sealed(json)
            && let Ok(analysis) = serde_json::from_str(json)
        {
            return Ok(analysis);
        }
        let analysis = analyse()?;
        let json = serde_json::to_string(&analysis).expect("plain numbers");
        if let Err(error) = fs::create_dir_all(&self.folder).and_then(|()| fs::write(&entry, sealed(&json))) {
            self.failure.get_or_init(|| FileError::new(&self.folder, error));
        }
        Ok(analysis)
    }
}

fn digest(value: impl Hash) -> String {
    format!("{:016x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(value))
}
