//! What `cluster` and `similar` share: from paths to analysed tracks.

use std::path::PathBuf;

use super::report::{name_skipped, say, with_progress};
use crate::library::{Cache, FeatureSet, Library};

#[derive(clap::Args)]
pub(super) struct Collection {
    /// What tracks are compared by
    #[arg(long, value_enum, default_value_t = FeatureSet::Full)]
    pub features: FeatureSet,
    /// Analyse every file afresh, and keep nothing
    #[arg(long)]
    no_cache: bool,
}

impl Collection {
    /// Names each file that had to be skipped.
    pub fn scan(&self, paths: &[PathBuf]) -> anyhow::Result<Library> {
        let folder = dirs::cache_dir().filter(|_| !self.no_cache);
        let cache = folder.map(|folder| Cache::new(folder.join("tonotope").join("tracks")));
        let library = with_progress("Listening", |progress| Library::scan(paths, cache.as_ref(), progress))?;
        name_skipped(&library.skipped);
        if let Some(error) = cache.as_ref().and_then(Cache::failure) {
            say(format!("the next run will be no faster, since the cache cannot be written: {error}"));
        }
        Ok(library)
    }
}

/// The paths as one would read them out, for a title or a message.
pub(super) fn listed(paths: &[PathBuf]) -> String {
    match paths {
        [first, _, _, _, ..] => format!("{} and {} more", first.display(), paths.len() - 1),
        _ => paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", "),
    }
}
