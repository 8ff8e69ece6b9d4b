//! Presets as the JSON that they are saved as.

use std::io::{Read, Write};

use serde_json::Value;
use tonotope::preset::{Preset, PresetError};

pub fn unpacked(bytes: &[u8]) -> Value {
    let mut text = Vec::new();
    flate2::read::GzDecoder::new(bytes).read_to_end(&mut text).unwrap();
    serde_json::from_slice(&text).unwrap()
}

pub fn packed(text: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(text).unwrap();
    packer.finish().unwrap()
}

pub fn opened(document: &Value) -> Result<Preset, PresetError> {
    Preset::from_bytes(&packed(document.to_string().as_bytes()))
}
