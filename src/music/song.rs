//! A piece of music as tracks, tempos, metres and key signatures.

use std::ops::Range;

use super::{Metre, MidiNote};

#[derive(Debug, Clone, PartialEq)]
pub struct Song {
    /// One for each track and channel that has notes.
    pub tracks: Vec<Track>,
    /// The beat of each change and the new tempo in BPM, from beat 0 on.
    pub tempos: Vec<(f64, f64)>,
    /// The beat of each change and the new metre, from beat 0 on.
    pub metres: Vec<(f64, Metre)>,
    pub key_signatures: Vec<(f64, KeySignature)>,
    /// The time of each of `tempos`.
    tempo_seconds: Vec<f64>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Track {
    /// The track's name, which may be empty.
    pub name: String,
    /// On channel 10, or on one that a GS, XG or GM2 message gave to a drum kit.
    pub drums: bool,
    /// From the start of the song (of the pattern, in a type 2 file) to the end of the track.
    pub beats: Range<f64>,
    /// Sorted by beat and pitch. The sustain pedal is part of their lengths.
    pub notes: Vec<MidiNote>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct KeySignature {
    /// Flats count below zero.
    pub sharps: i8,
    pub minor: bool,
}

impl Song {
    /// `tempos` and `metres` each begin at beat 0.
    pub fn new(
        tracks: Vec<Track>,
        tempos: Vec<(f64, f64)>,
        metres: Vec<(f64, Metre)>,
        key_signatures: Vec<(f64, KeySignature)>,
    ) -> Self {
        let mut tempo_seconds = vec![0.0];
        for (index, pair) in tempos.windows(2).enumerate() {
            tempo_seconds.push(tempo_seconds[index] + (pair[1].0 - pair[0].0) * 60.0 / pair[0].1);
        }
        Self { tracks, tempos, metres, key_signatures, tempo_seconds }
    }

    /// The notes of every track, one track after another.
    pub fn notes(&self) -> impl Iterator<Item = &MidiNote> {
        self.tracks.iter().flat_map(|track| &track.notes)
    }

    pub fn seconds_at(&self, beat: f64) -> f64 {
        let change = self.tempos.partition_point(|&(from, _)| from <= beat).saturating_sub(1);
        let (from, bpm) = self.tempos[change];
        self.tempo_seconds[change] + (beat - from) * 60.0 / bpm
    }
}
