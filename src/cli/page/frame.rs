//! What both pages share: one HTML file with a player, which needs no network.

use std::io::Write;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;

use crate::files::audio::{self, Audio};
use crate::files::{Batch, FileError};

/// Nothing may be loaded but sounds, and those only from this computer or the page's own server.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; media-src 'self' file: data:";

/// The sounds that one page holds, all together, which makes it 64 MB at most.
pub(super) const MOST_SAMPLES: usize = 24_000_000;

pub(super) struct Page<'a, Data> {
    pub title: &'a str,
    /// One line under the title.
    pub summary: &'a str,
    /// Follows `page.css`.
    pub style: &'static str,
    /// Follows `page.js`, and fills `<main>` from `DATA`.
    pub script: &'static str,
    pub data: &'a Data,
}

impl<Data: Serialize> Page<'_, Data> {
    pub fn save(&self, batch: &Batch, path: &Path) -> Result<(), FileError> {
        batch.write(path, |file| {
            write!(
                file,
                include_str!("page.html"),
                policy = POLICY,
                title = html_escape::encode_text(self.title),
                summary = html_escape::encode_text(self.summary),
                shared_style = include_str!("page.css"),
                style = self.style,
                // With no `<` left, no name can close the script element.
                data = serde_json::to_string(self.data)?.replace('<', "\\u003c"),
                shared_script = include_str!("page.js"),
                script = self.script,
            )
        })
    }
}

/// Each file's folder, from the one that holds them all. Searches look in it, and it tells namesakes apart.
pub(super) fn folders<'a>(files: impl Iterator<Item = &'a PathBuf>) -> Vec<String> {
    let folders: Vec<Vec<_>> = files.map(|file| file.parent().into_iter().flatten().collect()).collect();
    let in_common = |folder: &Vec<_>| folder.iter().zip(&folders[0]).take_while(|(a, b)| a == b).count();
    let shared = folders.iter().map(in_common).min().unwrap_or(0);
    let own = |folder: &Vec<_>| PathBuf::from_iter(&folder[shared..]).display().to_string();
    folders.iter().map(own).collect()
}

/// An address that holds the sound itself, for a page that travels without its files.
pub(super) fn embedded(sound: &Audio) -> String {
    format!("data:audio/wav;base64,{}", BASE64_STANDARD.encode(audio::preview_wav(sound)))
}
