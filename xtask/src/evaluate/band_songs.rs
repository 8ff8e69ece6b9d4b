//! The multi-track songs of the RWC Music Database, in two halves.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use tonotope::files::{find, midi};
use tonotope::music::Song;

/// Every other song by name.
#[derive(Clone, Copy, PartialEq)]
pub enum Half {
    Tuning,
    HeldOut,
}

impl Half {
    pub const BOTH: [Self; 2] = [Self::Tuning, Self::HeldOut];
}

impl fmt::Display for Half {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(if *self == Self::Tuning { "songs that chose the constants" } else { "held-out songs" })
    }
}

pub struct Songs(pub Vec<(PathBuf, Song)>);

impl Songs {
    pub fn read(data: &Path, half: Half) -> Result<Self> {
        Self::from_folder(&data.join("band-songs"), half)
    }

    /// The drummers of the Groove MIDI Dataset.
    pub fn grooves(data: &Path, half: Half) -> Result<Self> {
        Self::from_folder(&data.join("midi-grooves"), half)
    }

    fn from_folder(folder: &Path, half: Half) -> Result<Self> {
        let files = find(folder, midi::EXTENSIONS)?.files;
        let read = |file: PathBuf| Ok(midi::read(&file).map(|song| (file, song))?);
        Ok(Self(files.into_iter().skip(half as usize).step_by(2).map(read).collect::<Result<_>>()?))
    }
}
