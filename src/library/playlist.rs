//! M3U playlists, and the addresses by which they and the page find the audio.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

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
        let address = plain.map_or_else(|| file_url(&path), str::to_owned);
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

/// The URL of `file` from a page in `folder`: relative if it can be, so that both can move together.
pub fn link(folder: &Path, file: &Path) -> String {
    let [folder, file] = [folder, file].map(|path| path.canonicalize().unwrap_or_else(|_| path.to_owned()));
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return file_url(&file);
    }
    let up = folder.components().skip(shared).map(|_| "..".to_owned());
    up.chain(file.iter().skip(shared).map(escaped)).collect::<Vec<_>>().join("/")
}

fn file_url(path: &Path) -> String {
    let part = |component| match component {
        Component::RootDir => String::new(),
        Component::Prefix(drive) => {
            let drive = drive.as_os_str().to_string_lossy().replace(r"\\?\UNC", r"\").replace(r"\\?\", "");
            format!("/{}", drive.replace('\\', "/"))
        }
        name => format!("/{}", escaped(name.as_os_str())),
    };
    format!("file://{}", path.components().map(part).collect::<String>())
}

fn escaped(name: &OsStr) -> String {
    let escape = |&byte: &u8| match byte {
        b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'-' | b'.' | b'_' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    name.as_encoded_bytes().iter().map(escape).collect()
}
