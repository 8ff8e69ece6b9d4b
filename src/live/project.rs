//! The standalone's project, which is saved as it changes so that a crash loses nothing.
//!
//! Each copy of the program that is running has a folder of its own.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::choices::Choices;
use crate::controls::{Control, Controls};
use crate::files::{self, FileError};
use crate::preset::{Memory, Preset};
use crate::window::Shape;

/// The maps are apart from the rest, since they may be large and a knob should not rewrite them.
const MAPS: &str = "maps.tonotope";
const SETTINGS: &str = "settings.json";

/// All but the maps.
#[derive(Serialize, Deserialize)]
pub struct Settings {
    controls: BTreeMap<String, f32>,
    memory: String,
    pub window: Shape,
    pub devices: Choices,
}

impl Settings {
    pub fn new(controls: &Controls, memory: &Memory, window: Shape, devices: Choices) -> Self {
        let by_id = Control::ALL.iter().map(|&control| (control.spec().id.to_owned(), controls[control]));
        Self { controls: by_id.collect(), memory: memory.to_json(), window, devices }
    }

    pub fn controls(&self) -> Controls {
        Controls::from_fn(|control| {
            self.controls.get(control.spec().id).copied().unwrap_or(control.spec().default)
        })
    }
}

pub struct Saved {
    pub preset: Preset,
    pub memory: Memory,
    pub settings: Settings,
}

pub struct Project {
    /// From 1.
    pub number: usize,
    folder: PathBuf,
    /// The system lets go of it when the program ends, however it does.
    _lock: File,
    /// As they were last written.
    edits: Option<u64>,
    settings: String,
}

impl Project {
    /// Takes the first folder in `parent` that no other copy has. One that cannot be read is left as it is, and
    /// handed to `passed_over`.
    pub fn open(
        parent: &Path,
        mut passed_over: impl FnMut(FileError),
    ) -> Result<(Self, Option<Saved>), FileError> {
        let mut number = 0;
        loop {
            number += 1;
            let folder = parent.join(format!("Standalone {number}"));
            let lock = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join("lock")));
            let lock = lock.map_err(|error| FileError::new(&folder, error))?;
            match lock.try_lock().map(|()| read(&folder)) {
                Ok(Ok(saved)) => {
                    files::remove_old_drafts(&folder);
                    let edits = saved.as_ref().map(|_| 0);
                    return Ok((Self { number, folder, _lock: lock, edits, settings: String::new() }, saved));
                }
                Ok(Err(error)) => passed_over(error),
                Err(TryLockError::WouldBlock) => {}
                Err(TryLockError::Error(error)) => return Err(FileError::new(&folder, error)),
            }
        }
    }

    /// Writes what has changed. `edits` counts the changes to the preset.
    pub fn save(
        &mut self,
        edits: u64,
        preset: impl FnOnce() -> Vec<u8>,
        settings: &Settings,
    ) -> Result<(), FileError> {
        let (batch, settings) =
            (files::Batch::default(), serde_json::to_string_pretty(settings).unwrap_or_default());
        if self.edits != Some(edits) {
            batch.write(&self.folder.join(MAPS), |file| file.write_all(&preset()))?;
        }
        if self.settings != settings {
            batch.write(&self.folder.join(SETTINGS), |file| file.write_all(settings.as_bytes()))?;
        }
        batch.commit()?;
        self.edits = Some(edits);
        self.settings = settings;
        Ok(())
    }
}

fn read(folder: &Path) -> Result<Option<Saved>, FileError> {
    let (maps, path) = (folder.join(MAPS), folder.join(SETTINGS));
    if !maps.exists() && !path.exists() {
        return Ok(None);
    }
    let preset = Preset::load(&maps)?;
    let settings: Settings = serde_json::from_slice(&files::read_at_most(&path, 1)?)
        .map_err(|error| FileError::new(&path, error))?;
    let memory = Memory::from_json(&settings.memory).map_err(|error| FileError::new(&path, error))?;
    Ok(Some(Saved { preset, memory, settings }))
}
