//! Analyses kept on disk, one small file a track, so that an interrupted run loses nothing.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::UNIX_EPOCH;

use siphasher::sip::SipHasher13;

use super::Analysis;
use crate::files::FileError;

/// Raise this with any change to what an analysis measures.
const REVISION: u32 = 4;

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
        let name = file.as_os_str().as_encoded_bytes();
        let stamp = stamp(&metadata);
        // One seal over stamp and content shows a changed file and a half-written entry alike.
        let sealed =
            |json: &str| format!("{}\n{json}", digest(&[name, stamp.as_bytes(), json.as_bytes()].concat()));
        let entry = self.folder.join(digest(name));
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

/// What changes when the file or its analysis does.
fn stamp(file: &Metadata) -> String {
    let [modified_ns, created_ns] = [file.modified(), file.created()].map(|time| {
        time.map_or(0, |time| {
            time.duration_since(UNIX_EPOCH).unwrap_or_else(|before| before.duration()).as_nanos()
        })
    });
    format!("{REVISION} {} {} {modified_ns} {created_ns}", env!("CARGO_PKG_VERSION"), file.len())
}

fn digest(bytes: &[u8]) -> String {
    format!("{:016x}", SipHasher13::new().hash(bytes))
}
