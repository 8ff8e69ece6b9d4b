//! Motif maps.

#[derive(serde::Serialize, serde::Deserialize)]
pub struct MotifMap;
