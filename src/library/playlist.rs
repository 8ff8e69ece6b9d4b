//! The M3U playlists that `cluster` writes.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use siphasher::sip::SipHasher13;

use super::{MOST_CLUSTERS, Track};
use crate::files::{self, Batch, FileError};

/// Only a file that starts like this is ever replaced or removed.
const HEADER: &str = "#EXTM3U\n# Written by tonotope cluster, which replaces it at its next run.\n";
/// This line follows, and tells whether the rest has been edited since.
const CHECKSUM: &str = "# Checksum: ";

/// The playlists beside a page: `NAME-01.m3u` and so on.
pub struct Playlists {
    page: PathBuf,
}

impl Playlists {
    pub fn beside(page: &Path) -> Self {
        Self { page: page.to_owned() }
    }

    pub fn path(&self, cluster: usize) -> PathBuf {
        let mut name = self.page.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{:02}.m3u", cluster + 1));
        self.page.with_file_name(name)
    }

    /// Whether [`Playlists::save`] wrote this file, and nobody has edited it.
    pub fn is_ours(playlist: &Path) -> bool {
        let text =
            playlist.is_file().then(|| fs::read_to_string(playlist).ok()).flatten().unwrap_or_default();
        let Some(rest) = text.strip_prefix(HEADER) else { return false };
        let checked = rest.strip_prefix(CHECKSUM).and_then(|rest| rest.split_once('\n'));
        checked.is_none_or(|(stated, entries)| stated == checksum(entries))
    }

    /// Writes each titled list of tracks, and removes those left over from a run with more clusters.
    pub fn save(&self, batch: &Batch, lists: &[(String, Vec<&Track>)]) -> Result<(), FileError> {
        for (cluster, (title, tracks)) in lists.iter().enumerate() {
            batch.write(&self.path(cluster), |file| {
                let entries = entries(title, tracks)?;
                write!(file, "{HEADER}{CHECKSUM}{}\n{entries}", checksum(&entries))
            })?;
        }
        let unused = (lists.len()..MOST_CLUSTERS).map(|cluster| self.path(cluster));
        unused.filter(|path| Self::is_ours(path)).for_each(|path| batch.remove(&path));
        Ok(())
    }
}

fn entries(title: &str, tracks: &[&Track]) -> io::Result<String> {
    let mut text = format!("#PLAYLIST:{title}\n");
    for track in tracks {
        let name = files::stem(&track.path).replace(breaks_line, " ");
        let path = std::path::absolute(&track.path)?;
        let plain = path.to_str().filter(|text| !text.contains(breaks_line));
        let address = plain.map_or_else(|| files::file_url(&path), str::to_owned);
        text += &format!("#EXTINF:{},{name}\n{address}\n", track.analysis.seconds.ceil());
    }
    Ok(text)
}

fn checksum(text: &str) -> String {
    format!("{:016x}", SipHasher13::new().hash(text.as_bytes()))
}

fn breaks_line(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}')
}
