//! The types that are saved, one folder a format version, apart from those that are played.
//!
//! A released version's types never change. A new version reuses those that stay the same, takes
//! over the conversions of the others, and is made `From` the version before it.

mod v1;
mod v2;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use v2 as newest;

use super::{Memory, Preset, PresetError};

/// Raise this whenever a saved field changes its meaning, or a new one would be lost in an older release.
pub const FORMAT_VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Document<P> {
    tonotope: u32,
    preset: P,
}

#[derive(Deserialize)]
struct Header {
    tonotope: u32,
}

pub(super) fn to_json(preset: &Preset) -> Vec<u8> {
    let document = Document { tonotope: FORMAT_VERSION, preset: newest::Preset::from(preset) };
    serde_json::to_vec(&document).expect("a preset is plain data")
}

pub(super) fn from_json(text: &[u8]) -> Result<Preset, PresetError> {
    // Most are of the newest format, and are then read only once.
    let saved = match serde_json::from_slice(text) {
        Ok(Document { tonotope: FORMAT_VERSION, preset }) => preset,
        _ => by_version(text)?,
    };
    let preset = Preset::try_from(saved)?;
    match preset.part_out_of_range() {
        Some(part) => Err(PresetError::Damaged(format!("{part} out of range"))),
        None => Ok(preset),
    }
}

fn by_version(text: &[u8]) -> Result<newest::Preset, PresetError> {
    let Header { tonotope: version } = serde_json::from_slice(text).map_err(|_| PresetError::Foreign)?;
    match version {
        0 => Err(PresetError::Foreign),
        1 => parse::<v1::Preset>(text)?.try_into(),
        2 => parse::<v2::Preset>(text),
        _ => Err(PresetError::Newer(version)),
    }
}

/// A project keeps its memory beside its preset, and in that preset's format.
impl Memory {
    pub fn to_json(&self) -> String {
        serde_json::to_string(&newest::Memory::from(self)).expect("a memory is plain data")
    }

    pub fn from_json(text: &str) -> Result<Self, PresetError> {
        serde_json::from_str::<newest::Memory>(text).map_err(PresetError::damaged)?.try_into()
    }
}

fn parse<P: DeserializeOwned>(text: &[u8]) -> Result<P, PresetError> {
    Ok(serde_json::from_slice::<Document<P>>(text).map_err(PresetError::damaged)?.preset)
}
