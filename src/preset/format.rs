//! A preset as bytes: gzipped JSON that begins with its format version.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use super::{Link, Preset, Route, Scene};

/// Raise this, and migrate in `from_bytes`, whenever a saved field changes its meaning or a new one
/// would be lost in an older release.
pub const FORMAT_VERSION: u32 = 1;
/// For the file and for its unpacked text; factory presets are about a hundredth of this.
pub(super) const LIMIT_MB: u64 = 128;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum PresetError {
    #[error("not a Tonotope preset")]
    Foreign,
    #[error("damaged ({0}); restore it from a backup")]
    Damaged(String),
    #[error("saved in format {0} by a newer Tonotope; this one reads up to {FORMAT_VERSION}, so update it")]
    Newer(u32),
    #[error("larger than the limit of {LIMIT_MB} MB")]
    TooLarge,
}

#[derive(Serialize, Deserialize)]
struct Document<P> {
    tonotope: u32,
    preset: P,
}

#[derive(Deserialize)]
struct Header {
    tonotope: u32,
}

impl Preset {
    pub fn to_bytes(&self) -> Vec<u8> {
        let pack = || {
            let mut packed = GzEncoder::new(Vec::new(), Compression::new(2));
            packed.write_all(&serde_json::to_vec(&Document { tonotope: FORMAT_VERSION, preset: self })?)?;
            packed.finish()
        };
        pack().expect("a preset is plain data, and memory takes any write")
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, PresetError> {
        let text = unpack(bytes)?;
        match serde_json::from_slice::<Document<Self>>(&text) {
            Ok(Document { tonotope: FORMAT_VERSION, preset }) => preset.checked(),
            other => Err(match (serde_json::from_slice(&text), other) {
                (Ok(Header { tonotope }), _) if tonotope > FORMAT_VERSION => PresetError::Newer(tonotope),
                (Ok(_), Err(error)) => PresetError::Damaged(error.to_string()),
                _ => PresetError::Foreign,
            }),
        }
    }

    /// The maps check themselves as they are read.
    fn checked(self) -> Result<Self, PresetError> {
        let on_the_map = |place: &[f32; 2]| place.iter().all(|side| (0.0..=1.0).contains(side));
        let route_fits = match &self.path {
            Some(Route::Drawn(points)) => points.len() <= Route::MAX_POINTS && points.iter().all(on_the_map),
            Some(Route::Sources(names)) => names.len() <= Route::MAX_SOURCES,
            None => true,
        };
        let links_fit =
            self.links.len() <= Link::MAX && self.links.iter().all(|link| on_the_map(&link.place));
        let scenes_fit = self
            .scenes
            .iter()
            .flatten()
            .flat_map(|scene| scene.settings.keys())
            .all(|c| Scene::CONTROLS.contains(c));
        match [(route_fits, "path"), (links_fit, "links"), (scenes_fit, "scenes")]
            .iter()
            .find(|(fits, _)| !fits)
        {
            Some((_, part)) => Err(PresetError::Damaged(format!("{part} out of range"))),
            None => Ok(self),
        }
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
        Err(error) => Err(PresetError::Damaged(error.to_string())),
    }
}
