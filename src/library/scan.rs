//! Finding a collection's files and analysing them, on all threads.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::analysis::Analyser;
use super::{Analysis, Cache};
use crate::files::{self, FileError, audio};
use crate::som::{Cancelled, Progress};
use crate::stats::adjusted_rand_index;

/// More than the largest sample libraries hold, and takes about 1.3 GB.
const MOST_FILES: usize = 250_000;

#[derive(Debug, thiserror::Error)]
pub enum ScanError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{0} audio files are more than the limit of {MOST_FILES}; take one folder at a time")]
    TooMany(usize),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

pub struct Track {
    /// As it was given or found.
    pub path: PathBuf,
    /// The sub-folder that it lies in, which may name its genre. Nothing is clustered by it.
    pub folder: Option<String>,
    pub analysis: Analysis,
}

pub struct Library {
    /// In the order of the paths, each file once.
    pub tracks: Vec<Track>,
    pub skipped: Vec<FileError>,
}

impl Library {
    pub fn scan(paths: &[PathBuf], cache: Option<&Cache>, progress: &Progress) -> Result<Self, ScanError> {
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        let mut skipped = Vec::new();
        for path in paths {
            let below = files::find(path, audio::EXTENSIONS)?;
            skipped.extend(below.skipped);
            for file in below.files {
                let canonical = file.canonicalize().unwrap_or_else(|_| file.clone());
                if seen.insert(canonical.clone()) {
                    found.push((folder_of(&file, path, paths.len() > 1), file, canonical));
                }
            }
        }
        let (total, done) = (found.len(), AtomicUsize::new(0));
        if total > MOST_FILES {
            return Err(ScanError::TooMany(total));
        }
        let track = |analyser: &mut Option<Analyser>, (folder, path, canonical): (_, PathBuf, PathBuf)| {
            let mut analyse = || analyser.get_or_insert_with(Analyser::new).analyse(&path);
            let analysis = match cache {
                Some(cache) => cache.get_or(&canonical, analyse),
                None => analyse(),
            };
            progress.report((done.fetch_add(1, Relaxed) + 1) as f32 / total as f32)?;
            Ok(analysis.map(|analysis| Track { path, folder, analysis }))
        };
        let results: Result<Vec<_>, Cancelled> = found.into_par_iter().map_init(|| None, track).collect();
        let tracks = results?.into_iter().filter_map(|track| track.map_err(|error| skipped.push(error)).ok());
        Ok(Self { tracks: tracks.collect(), skipped })
    }

    /// The adjusted Rand index between the tracks' labels and their folders, if most tracks are in
    /// folders and there are several.
    pub fn agreement_with_folders(&self, labels: &[usize]) -> Option<f64> {
        let pairs =
            self.tracks.iter().zip(labels).filter_map(|(track, label)| Some((track.folder.as_ref()?, label)));
        let pairs: Vec<_> = pairs.collect();
        let are_sorted = 2 * pairs.len() > self.tracks.len() && pairs.iter().any(|pair| pair.0 != pairs[0].0);
        are_sorted.then(|| adjusted_rand_index(&pairs))
    }
}

/// The first folder below `root`; or for one root among several, the folder that the file is in.
fn folder_of(file: &Path, root: &Path, several_roots: bool) -> Option<String> {
    let below = file.strip_prefix(root).ok().and_then(|inner| inner.parent()?.iter().next());
    let own = || file.parent()?.file_name().filter(|_| several_roots);
    below.or_else(own).map(OsStr::to_string_lossy).map(String::from)
}
