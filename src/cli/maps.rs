//! A MAP on the command line: one to read, and one to train into.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;

use super::report::say;
use crate::files::{self, Batch};
use crate::preset::{Preset, factory};
use crate::som::Lattice;
use crate::sounds::{Listen, SoundMap, TrainError};

/// The file, or else the factory preset of that name.
pub(super) fn load(map: &Path) -> Result<Preset> {
    match map.to_str().and_then(factory::find) {
        Some(factory) if !map.is_file() => Ok(factory.preset()),
        None if !map.exists() => {
            bail!(
                "{}: no such file, and no factory preset of that name\n\n{}",
                map.display(),
                factory_names()
            )
        }
        _ => Ok(Preset::load(map)?),
    }
}

pub(super) fn load_sounds(map: &Path) -> Result<Arc<SoundMap>> {
    load(map)?.sounds.with_context(|| {
        format!("{}: holds no sound map; make one with `tonotope train sounds`", map.display())
    })
}

pub(super) fn factory_names() -> String {
    let ids =
        |presets: &[factory::Factory]| presets.iter().map(|preset| preset.id).collect::<Vec<_>>().join(", ");
    format!("Motif presets: {}\nSound presets: {}", ids(factory::MOTIFS), ids(factory::SOUNDS))
}

#[derive(Clone, Copy)]
pub(super) enum Half {
    Sounds,
    Motifs,
}

impl Half {
    fn bytes(self, preset: &Preset) -> Vec<u8> {
        match self {
            Self::Sounds => Preset::default().with_sounds(preset.sounds.clone()).to_bytes(),
            Self::Motifs => Preset::default().with_motifs(preset.motifs.clone()).to_bytes(),
        }
    }
}

/// A preset of which one half is being trained.
pub(super) struct Training<'a> {
    path: &'a Path,
    half: Half,
    /// As it was when training began; empty for a new file.
    pub before: Preset,
}

impl<'a> Training<'a> {
    pub fn begin(path: &'a Path, half: Half) -> Result<Self> {
        Ok(Self { path, half, before: Preset::load_or_new(path)? })
    }

    /// What the sound map is to listen for, if `wanted` or the map that is added to says.
    pub fn listen(&self, added_to: Option<&SoundMap>, wanted: Option<Listen>) -> Result<Option<Listen>> {
        let Some(own) = added_to.map(SoundMap::listen) else { return Ok(wanted) };
        ensure!(
            wanted.is_none_or(|wanted| wanted == own),
            "{}: listens for {}; leave out --listen to add to it, or start its sounds afresh with --replace",
            self.path.display(),
            own.to_possible_value().unwrap_or_default().get_name()
        );
        Ok(Some(own))
    }

    /// Makes the `change` to the file as it is now, so that another training of its other half is kept,
    /// and commits it with the rest of the `batch`. The change returns what the musician should be told.
    pub fn save(&self, batch: Batch, change: impl FnOnce(&mut Preset) -> Vec<String>) -> Result<()> {
        let file = self.path.display();
        // The folder is locked, since the file is replaced or not there yet. Where a folder cannot be
        // locked, only two trainings that end at the same moment miss each other.
        let _lock =
            File::open(files::folder_of(&files::resolved(self.path))).inspect(|folder| _ = folder.lock());
        let mut preset = Preset::load_or_new(self.path)?;
        ensure!(
            self.half.bytes(&preset) == self.half.bytes(&self.before),
            "{file}: was trained by something else meanwhile, and is kept as it is; run this command again"
        );
        let told = change(&mut preset);
        let bytes = preset.to_bytes();
        Preset::from_bytes(&bytes).with_context(|| {
            format!("{file}: is kept as it is, since the new preset could not be read back")
        })?;
        batch.write(self.path, |file| file.write_all(&bytes))?;
        batch.commit()?;
        told.iter().for_each(|message| say(format!("warning: {message}")));
        Ok(())
    }
}

/// Training would refuse it too, but only after all the listening.
pub(super) fn check_size(lattice: Lattice, listen: Listen) -> Result<(), TrainError> {
    let (nodes, most) = (lattice.check()?.node_count(), listen.most_nodes());
    if nodes > most { Err(TrainError::Size { sounds: 1, most, nodes }) } else { Ok(()) }
}
