//! The saved document and its version.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::files::{self, FileError};
use crate::motifs::MotifMap;
use crate::sounds::SoundMap;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Preset {
    pub name: String,
    pub sounds: Option<Arc<SoundMap>>,
    pub motifs: Option<Arc<MotifMap>>,
}

impl Preset {
    pub fn load(path: &Path) -> Result<Self, FileError> {
        let bytes = files::read_at_most(path, 64)?;
        serde_json::from_reader(std::io::BufReader::new(flate2::read::GzDecoder::new(&bytes[..])))
            .map_err(|error| FileError::new(path, error))
    }

    /// The preset that training into `path` builds on: the one there, or an empty one.
    pub fn load_or_new(path: &Path) -> Result<Self, FileError> {
        if path.exists() { Self::load(path) } else { Ok(Self { name: files::stem(path), ..Self::default() }) }
    }

    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        files::write_atomically(path, |file| {
            let mut packed = flate2::write::GzEncoder::new(file, flate2::Compression::fast());
            std::io::Write::write_all(&mut packed, &serde_json::to_vec(self)?)?;
            packed.try_finish()
        })
    }

    pub fn with_sounds(self, sounds: Option<Arc<SoundMap>>) -> Self {
        Self { sounds, ..self }
    }

    pub fn with_motifs(self, motifs: Option<Arc<MotifMap>>) -> Self {
        Self { motifs, ..self }
    }
}
