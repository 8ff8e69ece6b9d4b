//! The saved document and its version: maps, and what is laid over them.
//!
//! Built and saved off the audio thread, which only reads it. Imports `controls`, the maps and the layers below.

pub mod factory;
mod format;
mod performance;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::controls::{Control, Controls, Settings};
use crate::files::{self, FileError};
use crate::motifs::MotifMap;
use crate::sounds::SoundMap;
use crate::tonal::ChordNet;

pub use format::{FORMAT_VERSION, PresetError};
pub use performance::{Link, Route, SCENES, Scene};

pub const EXTENSION: &str = "tonotope";

/// Everything that is saved. Cheap to clone, since the maps are shared and immutable.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Preset {
    pub name: String,
    pub sounds: Option<Arc<SoundMap>>,
    pub motifs: Option<Arc<MotifMap>>,
    pub links: Vec<Link>,
    pub path: Option<Route>,
    pub scenes: [Option<Scene>; SCENES],
    /// The controls that loading this preset sets.
    pub settings: Settings,
    /// MIDI learn: the control that each CC number moves.
    pub learnt: BTreeMap<u8, Control>,
    /// The chord network, if it was trained on the musician's own songs.
    pub chords: Option<Arc<ChordNet>>,
}

impl Preset {
    pub fn load(path: &Path) -> Result<Self, FileError> {
        Self::from_bytes(&files::read_at_most(path, format::LIMIT_MB)?)
            .map_err(|error| FileError::new(path, error))
    }

    /// The preset that training into `path` builds on: the one there, or an empty one.
    pub fn load_or_new(path: &Path) -> Result<Self, FileError> {
        match path.metadata() {
            Ok(file) if file.len() > 0 => Self::load(path),
            _ => Ok(Self { name: files::stem(path), ..Self::default() }),
        }
    }

    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        files::write_atomically(path, |file| file.write_all(&self.to_bytes()))
    }

    pub fn with_sounds(self, sounds: Option<Arc<SoundMap>>) -> Self {
        Self { sounds, ..self }
    }

    pub fn with_motifs(self, motifs: Option<Arc<MotifMap>>) -> Self {
        Self { motifs, ..self }
    }

    /// Takes the halves that `other` has. Scenes, the path and links are places on a motif map, so
    /// they come and go with it.
    pub fn combined_with(mut self, other: Self) -> Self {
        if other.motifs.is_some() {
            (self.motifs, self.scenes, self.path, self.links) =
                (other.motifs, other.scenes, other.path, other.links);
        }
        self.sounds = other.sounds.or(self.sounds);
        self.chords = other.chords.or(self.chords);
        self.settings.extend(other.settings);
        self.learnt.extend(other.learnt);
        Self { name: other.name, ..self }
    }

    /// The default controls, with this preset's settings over them.
    pub fn controls(&self) -> Controls {
        Controls::from_fn(|control| self.settings.get(&control).copied().unwrap_or(control.spec().default))
    }
}
