//! `tonotope similar`: ranks a collection against one track.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::ensure;
use serde_json::json;

use crate::cli::Options;
use crate::cli::collection::{Collection, listed};
use crate::cli::report::table;
use crate::files::audio::AudioReader;
use crate::library::FeatureSpace;

/// Rank a collection by how much each track sounds like one
#[derive(clap::Args)]
pub struct Similar {
    /// The track or sample to match
    audio: PathBuf,
    /// Files and folders to search
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How many to list
    #[arg(long, default_value = "10", value_name = "N")]
    count: NonZeroUsize,
    #[command(flatten)]
    collection: Collection,
}

impl Similar {
    pub(crate) fn run(self, options: &Options) -> anyhow::Result<()> {
        // A mistyped name should not have to wait for the whole collection.
        AudioReader::open(&self.audio)?;
        let library = self.collection.scan(&[std::slice::from_ref(&self.audio), &self.paths].concat())?;
        if let Some(error) = library.skipped.iter().find(|error| error.path == self.audio) {
            return Err(error.clone().into());
        }
        ensure!(library.tracks.len() > 1, "{}: holds no other audio that can be read", listed(&self.paths));
        let nearest = FeatureSpace::new(&library.tracks, self.collection.features).nearest(0);
        let matches = nearest.iter().take(self.count.get()).map(|&(track, distance)| {
            let track = &library.tracks[track];
            (track.path.to_string_lossy(), distance, track.analysis.tempo_bpm().map(|bpm| bpm.round() as u32))
        });
        let tracks = matches
            .clone()
            .map(|(file, distance, bpm)| json!({"file": file, "distance": distance, "tempo_bpm": bpm}));
        let document = json!({"query": self.audio.to_string_lossy(), "tracks": tracks.collect::<Vec<_>>()});
        Ok(options.report(&document, || {
            let rows = matches.map(|(file, distance, bpm)| {
                vec![
                    format!("{distance:.2}"),
                    bpm.map(|bpm| bpm.to_string()).unwrap_or_default(),
                    file.into(),
                ]
            });
            table(&["Distance", "BPM", "File"], rows)
        })?)
    }
}
