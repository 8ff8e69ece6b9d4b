//! Recordings and rendered MIDI, each with its true beats.

use std::path::Path;

use anyhow::{Context, Result};
use fastrand::Rng;
use tonotope::files::audio;
use tonotope::files::find;
use tonotope::music::{EARLY_BEATS, Metre, Song, Track};

use super::human::{self, Played};
use crate::evaluate::band_songs::Songs;
use crate::evaluate::stage::Input;
use crate::soundfont::{Bank, Patch};

pub struct Case {
    pub input: Input,
    /// The second of each beat, and whether it is a bar line.
    pub beats: Vec<(f64, bool)>,
    pub bpm: f64,
}

/// One for each table of beats in the folder `beats`. `recording` gives the path in `data` for a table's name.
pub fn recorded(data: &Path, beats: &str, recording: impl Fn(&str) -> String) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for table in find(&data.join(beats), &["tsv"])?.files {
        let Some(name) = table.file_name().and_then(|name| name.to_str()?.strip_suffix(".beats.tsv")) else {
            continue;
        };
        let beat = |line: &str| {
            let mut fields = line.split_whitespace();
            Some((fields.next()?.parse().ok()?, fields.next() == Some("1")))
        };
        let beats: Option<Vec<(f64, bool)>> = std::fs::read_to_string(&table)?.lines().map(beat).collect();
        let beats = beats.filter(|beats| beats.len() > 1).with_context(|| format!("{name}: no beats"))?;
        let bpm = 60.0 * (beats.len() - 1) as f64 / (beats[beats.len() - 1].0 - beats[0].0);
        cases.push(Case { input: Input::Audio(audio::read(&data.join(recording(name)))?), beats, bpm });
    }
    Ok(cases)
}

/// A track as it was played.
pub struct Part {
    played: Played,
    patch: Patch,
}

impl Part {
    pub fn by_ear(&self, bank: &Bank) -> Result<Case> {
        let seconds = self.played.notes.last().map_or(0.0, |note| note.start_s + 0.5);
        Ok(self.case(Input::Audio(bank.render(self.patch, &self.played.notes, seconds)?)))
    }

    pub fn by_midi(&self) -> Case {
        self.case(Input::Midi {
            notes: self.played.notes.clone(),
            is_drum: matches!(self.patch, Patch::Kit(_)),
        })
    }

    fn case(&self, input: Input) -> Case {
        Case { input, beats: self.played.beats.clone(), bpm: self.played.bpm }
    }
}

/// Of each song in 4/4, the busiest track that `is_wanted` and plays for long enough from the beat `from`.
pub fn parts(songs: &Songs, from: f64, is_wanted: fn(&Track) -> bool) -> Vec<Part> {
    let mut random = Rng::with_seed(from as u64);
    let part = |song: &Song| {
        let mut tracks: Vec<_> = song.tracks.iter().filter(|track| is_wanted(track)).cloned().collect();
        // A kit may be spread over several tracks.
        tracks.dedup_by(|more, kit| {
            if kit.drums {
                kit.notes.append(&mut more.notes);
                kit.notes.sort_by(|a, b| a.beat.total_cmp(&b.beat));
            }
            kit.drums
        });
        tracks.sort_by_key(|track| std::cmp::Reverse(track.notes.len()));
        tracks.into_iter().find_map(|track| {
            let patch = if track.drums { Patch::Kit(0) } else { Patch::Program(track.program.unwrap_or(0)) };
            Some(Part { played: human::play(song, &track, from, &mut random)?, patch })
        })
    };
    let is_common = |song: &&Song| song.metres.iter().all(|&(_, metre)| metre == Metre::COMMON);
    songs.0.iter().map(|(_, song)| song).filter(is_common).filter_map(part).collect()
}

pub fn is_drums(track: &Track) -> bool {
    track.drums
}

/// Whether it strikes two and a half notes or more at a time.
pub fn is_chords(track: &Track) -> bool {
    let strokes = track.notes.chunk_by(|a, b| b.beat - a.beat < EARLY_BEATS).count();
    !track.drums && 2 * track.notes.len() >= 5 * strokes
}
