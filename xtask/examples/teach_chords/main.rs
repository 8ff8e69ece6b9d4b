//! Teaches the network that hears triads in audio, on made-up songs, and writes its weights into the source:
//! `cargo run --release --package xtask --example teach_chords`.

mod changes;
mod frames;
mod layer;
mod learning;
mod parts;
mod songs;

use std::fs::File;
use std::io::BufReader;
use std::sync::Arc;

use anyhow::{Context, Result};
use rayon::prelude::*;
use rustysynth::SoundFont;

/// By Frank Wen, under the MIT licence.
const FONT: &str = "/usr/share/sounds/sf2/FluidR3_GM.sf2";
const SONGS: u64 = 4500;
const LESSONS: usize = 24_000;

fn main() -> Result<()> {
    let file = File::open(FONT).with_context(|| format!("{FONT}: install Debian's fluid-soundfont-gm"))?;
    let font = Arc::new(SoundFont::new(&mut BufReader::new(file))?);
    let heard = (0..SONGS).into_par_iter().map(|seed| Ok(frames::of(&songs::Song::new(&font, seed)?)));
    let songs = heard.collect::<Result<Vec<_>>>()?;
    let bytes: Vec<_> = learning::learn(&songs, LESSONS).into_iter().flat_map(f32::to_le_bytes).collect();
    Ok(std::fs::write(xtask::root().join("src/tonal/networks/triad_net.bin"), bytes)?)
}
