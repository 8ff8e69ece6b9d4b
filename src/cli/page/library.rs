//! The page that `cluster` writes: the growing map, the clusters, and links to the audio.

use std::io::Write;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::{Value, json};

use super::Page;
use crate::files::{self, Batch, FileError, audio, folder_of};
use crate::library::{Characters, Clusters, Library, Playlists, Track, link};
use crate::som::{GrowingMap, Unit};

/// Chromium and Firefox play no AIFF, so those tracks are heard through a short preview.
const UNPLAYABLE: [&str; 3] = ["aif", "aiff", "aifc"];
const PREVIEW_S: f64 = 8.0;
const PREVIEW_RATE: u32 = 22_050;

pub(in crate::cli) struct LibraryPage<'a> {
    pub library: &'a Library,
    pub clusters: &'a Clusters,
    pub map: &'a GrowingMap,
    pub playlists: &'a Playlists,
}

/// Hidden, so that a page kept inside the collection does not add its previews to it.
pub(in crate::cli) fn previews_of(page: &Path) -> PathBuf {
    page.with_file_name(format!(".{}.tonotope-previews", files::stem(page)))
}

impl LibraryPage<'_> {
    pub fn save(&self, batch: &Batch, path: &Path, title: &str, summary: &str) -> Result<(), FileError> {
        let folder = folder_of(path).canonicalize().map_err(|error| FileError::new(path, error))?;
        let previews = files::resolved(&previews_of(path));
        batch.remove(&previews);
        let track = |(index, track): (usize, &Track)| {
            let (file, start_s) = playable(batch, &folder, track, previews.join(format!("{index}.wav")))?;
            Ok(json!({
                "name": files::stem(&track.path), "folder": track.folder, "cluster": self.clusters.labels[index],
                "src": link(&folder, &file), "start": start_s,
                "seconds": track.analysis.seconds, "bpm": track.analysis.tempo_bpm().map(f32::round),
            }))
        };
        let tracks: Result<Vec<Value>, FileError> =
            self.library.tracks.par_iter().enumerate().map(track).collect();
        let characters = Characters::new(&self.library.tracks);
        let clusters = self.clusters.members.iter().enumerate().map(|(cluster, tracks)| {
            let playlist = folder.join(self.playlists.path(cluster).file_name().unwrap_or_default());
            json!({"character": characters.of(tracks), "tracks": tracks, "playlist": link(&folder, &playlist)})
        });
        let data = json!({"tracks": tracks?, "clusters": clusters.collect::<Vec<_>>(), "map": drawn(self.map, &characters)});
        Page {
            title,
            summary,
            style: include_str!("library.css"),
            script: include_str!("library.js"),
            data: &data,
        }
        .save(batch, path)
    }
}

/// The file that a browser plays for `track`, and where to start in it.
fn playable(
    batch: &Batch,
    folder: &Path,
    track: &Track,
    preview: PathBuf,
) -> Result<(PathBuf, f64), FileError> {
    let ending = track.path.extension().unwrap_or_default();
    if !UNPLAYABLE.iter().any(|known| ending.eq_ignore_ascii_case(known)) {
        return Ok((track.path.clone(), track.analysis.start_s));
    }
    let sound = audio::read_middle(&track.path, PREVIEW_S)?.audio.resampled(PREVIEW_RATE);
    batch.write_via(folder, &preview, |file| file.write_all(&audio::preview_wav(&sound)))?;
    Ok((preview, 0.0))
}

fn drawn(map: &GrowingMap, characters: &Characters) -> Value {
    let unit = |unit: &Unit| {
        let child = unit.child.as_ref().map(|child| drawn(child, characters));
        json!({"tracks": unit.rows, "character": characters.of(&unit.rows), "child": child})
    };
    json!({"width": map.lattice.width(), "units": map.units.iter().map(unit).collect::<Vec<_>>()})
}
