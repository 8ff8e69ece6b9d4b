//! Quality on public data, one file or folder an area.

mod band_songs;
mod beats;
mod chords;
mod harmony;
mod library;
mod listening;
mod motifs;
mod space;
mod stage;
mod steering;

use std::path::PathBuf;

/// Measure quality on the data sets that docs/figures.md lists
#[derive(clap::Args)]
pub struct Evaluate {
    /// The folder that holds the data sets
    data: PathBuf,
    /// Only these areas [default: all]
    areas: Vec<Area>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Area {
    Listening,
    Motifs,
    Harmony,
    Chords,
    Beats,
    Steering,
    Space,
    Library,
}

impl Evaluate {
    pub fn run(self) -> anyhow::Result<()> {
        anyhow::ensure!(self.data.is_dir(), "{}: no such folder", self.data.display());
        let all = <Area as clap::ValueEnum>::value_variants();
        for area in if self.areas.is_empty() { all } else { &self.areas } {
            match area {
                Area::Listening => listening::run(&self.data)?,
                Area::Motifs => motifs::run(&self.data)?,
                Area::Harmony => harmony::run(&self.data)?,
                Area::Chords => chords::run(&self.data)?,
                Area::Beats => beats::run(&self.data)?,
                Area::Steering => steering::run(&self.data)?,
                Area::Space => space::run(&self.data)?,
                Area::Library => library::run(&self.data)?,
            }
        }
        Ok(())
    }
}
