//! The page of a timbre space. It holds its sounds, so it can be sent on alone.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::frame::{MOST_SAMPLES, Page, embedded, folders};
use crate::files::Batch;
use crate::files::audio::Unused;
use crate::som::Progress;
use crate::stats::Merge;
use crate::timbre::{Space, read_sound};

/// A sound whose share of the page is under this many seconds gives up treble before it gives up length.
const SHORT_S: usize = 3;
const FULL_RATE_HZ: u32 = 48_000;
const LOW_RATE_HZ: u32 = 22_050;
/// A sound that is cut short fades over this many samples.
const FADE_SAMPLES: usize = 512;

#[derive(Serialize)]
struct Data<'a> {
    sounds: Vec<Sound<'a>>,
    merges: &'a [Merge],
    /// The trained sounds in the order of the tree's leaves, cut into the groups that share a colour.
    groups: Vec<Vec<usize>>,
    /// From each sound to those before it, in hundredths of a node spacing.
    distances: Vec<Vec<u16>>,
}

#[derive(Serialize)]
struct Sound<'a> {
    name: &'a str,
    folder: String,
    src: String,
    place: Vec<f32>,
}

pub fn save(
    batch: &Batch,
    path: &Path,
    space: &Space,
    files: &[PathBuf],
    names: &[String],
    summary: &str,
    progress: &Progress,
) -> Result<(), Unused> {
    let previews = progress.over(files, |file, _| preview(file, MOST_SAMPLES / files.len()));
    let mut sounds = Vec::new();
    for (index, (src, folder)) in previews.into_iter().zip(folders(files.iter())).enumerate() {
        sounds.push(Sound {
            name: &names[index],
            folder,
            src: src?,
            place: space.places.row(index).to_vec(),
        });
    }
    let row =
        |sound| (0..sound).map(|other| (100.0 * space.distances[[sound, other]]).round() as u16).collect();
    let data = &Data {
        sounds,
        merges: space.tree.merges(),
        groups: space.tree.cut(space.trained().isqrt().clamp(2, 8)),
        distances: (0..files.len()).map(row).collect(),
    };
    let (style, script) = (include_str!("space.css"), include_str!("space.js"));
    Ok(Page { title: "Timbre space", summary, style, script, data }.save(batch, path)?)
}

fn preview(file: &Path, most_samples: usize) -> Result<String, Unused> {
    let mut sound = read_sound(file)?;
    let cramped = sound.samples.len() > most_samples && most_samples < SHORT_S * FULL_RATE_HZ as usize;
    let rate = sound.sample_rate.min(if cramped { LOW_RATE_HZ } else { FULL_RATE_HZ });
    sound.samples.truncate(most_samples * sound.sample_rate as usize / rate as usize);
    let mut sound = sound.resampled(rate);
    let fade = FADE_SAMPLES.min(sound.samples.len() / 8);
    sound
        .samples
        .iter_mut()
        .rev()
        .take(fade)
        .enumerate()
        .for_each(|(n, sample)| *sample *= n as f32 / fade as f32);
    Ok(embedded(&sound))
}
