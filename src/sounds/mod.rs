//! Sound maps.

#[derive(serde::Serialize, serde::Deserialize)]
pub struct SoundMap;
