//! Reading MIDI files and folders, each file in the light of those beside it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::hints::{Corrections, Neighbours};
use super::{Decision, Reading};
use crate::files::{self, FileError, Found, midi};
use crate::motifs::options::MOST_BARS;
use crate::music::Song;
use crate::som::Progress;
use crate::tonal::{Key, Progression};

/// About a thousand songs, of which a map holds a few dozen bars.
const MOST_NOTES_READ: usize = 2_000_000;
/// Clips are in one key if it holds this share of all their notes.
const ONE_KEY_SHARE: f32 = 0.97;

/// The files that could be read, and those that could not. One that was named and cannot is an error.
pub fn read_all(
    paths: &[PathBuf],
    corrections: &Corrections,
    progress: &Progress,
) -> Result<(Vec<Reading>, Vec<FileError>), FileError> {
    let Found { files, mut skipped } = files::find_all(paths, midi::EXTENSIONS, "MIDI")?;
    let (mut songs, mut notes) = (Vec::new(), 0);
    for (done, file) in files.iter().enumerate() {
        progress
            .report(done as f32 / files.len() as f32)
            .map_err(|cancelled| FileError::new(file, cancelled))?;
        match midi::read(file) {
            Ok(song) if song.tracks.is_empty() => skipped.push(FileError::new(file, "has no notes")),
            Ok(song) => {
                notes += song.notes().count();
                songs.push((file.as_path(), song));
            }
            Err(error) if error.is_of_a_file_in(paths) => return Err(error),
            Err(error) => skipped.push(error),
        }
        if notes > MOST_NOTES_READ {
            let cause = format!("brings the notes past the limit of {MOST_NOTES_READ}; choose fewer files");
            return Err(FileError::new(file, cause));
        }
    }
    if songs.is_empty() {
        return Err(skipped.swap_remove(0));
    }
    let folders = songs.par_chunk_by(|a, b| a.0.parent() == b.0.parent());
    Ok((folders.flat_map(|folder| read_together(folder, corrections)).collect(), skipped))
}

/// One file, with no regard for those beside it.
pub fn read(file: &Path, corrections: &Corrections) -> Result<Reading, FileError> {
    Ok(Reading::new(&files::stem(file), &midi::read(file)?, corrections))
}

/// The chords of one MIDI file, or of as much of it as repeats.
pub fn read_progression(file: &Path) -> Result<Progression, FileError> {
    let progression = read(file, &Corrections::default())?.progression();
    Ok(progression
        .ok_or_else(|| FileError::new(file, "has no pitched notes to take chords from"))?
        .shortest())
}

fn read_together(songs: &[(&Path, Song)], corrections: &Corrections) -> Vec<Reading> {
    let folder =
        std::path::absolute(songs[0].0).ok().and_then(|file| Some(file.parent()?.file_name()?.to_owned()));
    let folder_name = folder.unwrap_or_default().to_string_lossy().into_owned();
    let read = |(file, song): &(&Path, Song), neighbours: &Neighbours| {
        let mut reading = Reading::beside(&files::stem(file), song, corrections, neighbours);
        reading.path = Some(file.to_path_buf());
        reading
    };
    let alone = Neighbours { folder_name, ..Neighbours::default() };
    let mut readings: Vec<Reading> = songs.par_iter().map(|song| read(song, &alone)).collect();

    let is_clip = |reading: &Reading| reading.bars() <= 2 * MOST_BARS;
    let clips: Vec<&Reading> = readings.iter().filter(|reading| is_clip(reading)).collect();
    if clips.len() > 1 {
        let decisions: Vec<Decision> = clips.iter().map(|clip| clip.decision()).collect();
        let neighbours = Neighbours {
            role: majority(decisions.iter().filter(|clip| clip.roles.len() == 1).map(|clip| clip.roles[0])),
            bars: majority(decisions.iter().map(|clip| clip.bars)),
            key: shared_key(&clips),
            ..alone
        };
        let again = readings.par_iter_mut().zip(songs).filter(|(reading, _)| is_clip(reading));
        again.for_each(|(reading, song)| *reading = read(song, &neighbours));
    }
    readings
}

/// What more than half have.
fn majority<T: Ord>(votes: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::new();
    votes.for_each(|vote| *counts.entry(vote).or_insert(0) += 1);
    let all: usize = counts.values().sum();
    counts.into_iter().find(|&(_, count)| 2 * count > all).map(|(vote, _)| vote)
}

fn shared_key(clips: &[&Reading]) -> Option<Key> {
    let notes: Vec<_> = clips.iter().flat_map(|clip| clip.tones()).collect();
    let key = Key::of_loop(notes.iter().map(|note| (note.pitch, note.length)));
    let inside = notes.iter().filter(|note| key.contains(note.pitch)).count();
    (inside as f32 >= ONE_KEY_SHARE * notes.len() as f32 && inside > 0).then_some(key)
}
