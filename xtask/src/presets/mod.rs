//! The factory presets, made from motifs written here and from recordings whose licences allow it.

pub mod beatbox;
mod drums;
mod motifs;
mod notation;
mod sounds;

use std::path::PathBuf;

use anyhow::Context;

/// Regenerate the factory presets
#[derive(clap::Args)]
pub struct Presets {
    /// Only this half [default: both]
    half: Option<Half>,
    /// The folder of the data sets that docs/sounds.md credits, which the sound maps need
    #[arg(long)]
    data: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Half {
    Motifs,
    Sounds,
}

impl Presets {
    pub fn run(self) -> anyhow::Result<()> {
        if self.half != Some(Half::Sounds) {
            motifs::write()?;
        }
        if self.half != Some(Half::Motifs) {
            sounds::write(&self.data.context("the sound maps are taught from recordings: give --data")?)?;
        }
        Ok(())
    }
}
