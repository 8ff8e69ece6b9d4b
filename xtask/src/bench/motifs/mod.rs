//! Motif maps: training them, and what a session does with them. With a folder of songs, also on real music.

mod edits;
mod files;
mod training;

use std::path::Path;

use anyhow::Result;
use tonotope::motifs::{self, Corrections};
use tonotope::som::Progress;

pub fn run(songs: Option<&Path>) -> Result<()> {
    let Some(folder) = songs else {
        training::on_random_clips()?;
        edits::on_factory_bands()?;
        return files::run();
    };
    let (songs, _) = motifs::read_all(&[folder.to_owned()], &Corrections::default(), &Progress::default())?;
    training::on_clips_of(&songs)?;
    edits::on_bands_of(&songs)
}
