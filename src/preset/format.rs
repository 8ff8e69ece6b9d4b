//! A preset as bytes and as a file: gzipped JSON.

use std::io::{Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::error::LIMIT_MB;
use super::{Preset, PresetError, saved};
use crate::files::{self, FileError};

pub const EXTENSION: &str = "tonotope";

impl Preset {
    pub fn load(path: &Path) -> Result<Self, FileError> {
        Self::from_bytes(&files::read_at_most(path, LIMIT_MB)?).map_err(|error| FileError::new(path, error))
    }

    /// The preset that training into `path` builds on: the one there, or an empty one.
    pub fn load_or_new(path: &Path) -> Result<Self, FileError> {
        match path.metadata() {
            Ok(file) if file.len() > 0 => Self::load(path),
            _ => Ok(Self { name: files::stem(path), ..Self::default() }),
        }
    }

    /// A preset gets shared, so it leaves out the songs that its sources were cut from.
    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        let preset = self.clone().with_motifs(self.motifs.as_ref().map(|map| map.without_files().into()));
        files::write_atomically(path, |file| file.write_all(&preset.to_bytes()))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut packed = GzEncoder::new(Vec::new(), Compression::new(2));
        packed
            .write_all(&saved::to_json(self))
            .and_then(|()| packed.finish())
            .expect("memory takes any write")
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, PresetError> {
        saved::from_json(&unpack(bytes)?)
    }
}

/// Gzip's checksum is what notices a damaged file.
fn unpack(bytes: &[u8]) -> Result<Vec<u8>, PresetError> {
    let mut packed = GzDecoder::new(bytes);
    packed.header().ok_or(PresetError::Foreign)?;
    let mut text = Vec::new();
    match packed.by_ref().take((LIMIT_MB << 20) + 1).read_to_end(&mut text) {
        Ok(size) if size as u64 > LIMIT_MB << 20 => Err(PresetError::TooLarge),
        Ok(_) => Ok(text),
        Err(error) => Err(PresetError::damaged(error)),
    }
}
