//! The page that `cluster` writes: the growing map, the clusters, and links to the audio.

use std::path::Path;

use serde_json::{Value, json};

use super::frame::{Page, folders};
use super::preview::previews;
use crate::files::{self, Batch, FileError, folder_of};
use crate::library::{Characters, Clusters, Library, Track};
use crate::som::{GrowingMap, Unit};

pub(in crate::cli) struct LibraryPage<'a> {
    pub library: &'a Library,
    pub clusters: &'a Clusters,
    pub map: &'a GrowingMap,
}

impl LibraryPage<'_> {
    pub fn save(&self, batch: &Batch, path: &Path, title: &str, summary: &str) -> Result<(), FileError> {
        let folder = folder_of(path).canonicalize().map_err(|error| FileError::new(path, error))?;
        let (name, tracks) = (files::stem(path), &self.library.tracks);
        let previews = previews(batch, tracks, &folder, &name)?;
        let folders = folders(tracks.iter().map(|track| &track.path));
        let track = |(index, track): (usize, &Track)| {
            let preview = &previews[index];
            json!({
                "name": files::stem(&track.path), "folder": folders[index], "cluster": self.clusters.labels[index],
                "file": files::relative_url(&folder, &track.path), "preview": preview,
                "start": if preview.is_some() { 0.0 } else { track.analysis.start_s },
                "seconds": track.analysis.seconds, "bpm": track.analysis.tempo_bpm().map(f32::round),
            })
        };
        let characters = Characters::new(tracks);
        let cluster = |tracks: &Vec<usize>| json!({"character": characters.of(tracks), "tracks": tracks});
        let data = &json!({
            "name": name,
            "tracks": tracks.iter().enumerate().map(track).collect::<Vec<_>>(),
            "clusters": self.clusters.members.iter().map(cluster).collect::<Vec<_>>(),
            "map": drawn(self.map, &characters),
        });
        let (style, script) = (include_str!("library.css"), include_str!("library.js"));
        Page { title, summary, style, script, data }.save(batch, path)
    }
}

fn drawn(map: &GrowingMap, characters: &Characters) -> Value {
    let unit = |unit: &Unit| {
        let child = unit.child.as_ref().map(|child| drawn(child, characters));
        json!({"tracks": unit.rows, "character": characters.of(&unit.rows), "child": child})
    };
    json!({"width": map.lattice.width(), "units": map.units.iter().map(unit).collect::<Vec<_>>()})
}
