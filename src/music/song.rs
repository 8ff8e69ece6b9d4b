//! A piece of music as tracks, tempos, metres and key signatures.

use std::ops::Range;

use super::{Message, Metre, MidiNote};

#[derive(Debug, Clone, PartialEq)]
pub struct Song {
    /// One for each track and channel that has notes.
    pub tracks: Vec<Track>,
    /// The beat of each change and the new tempo in BPM, from beat 0 on.
    pub tempos: Vec<(f64, f64)>,
    /// The beat of each change and the new metre, from beat 0 on.
    pub metres: Vec<(f64, Metre)>,
    pub key_signatures: Vec<(f64, KeySignature)>,
    /// The CCs that are not part of the notes, track by track.
    pub controls: Vec<(f64, Message)>,
    /// The time of each of `tempos`.
    tempo_seconds: Vec<f64>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Track {
    /// The track's name, which may be empty.
    pub name: String,
    /// On channel 10, or on one that a GS, XG or GM2 message gave to a drum kit.
    pub drums: bool,
    /// The General MIDI program of its first note, counted from 0, if the file sets one.
    pub program: Option<u8>,
    /// Which of the file's tracks it is on, which may hold several channels.
    pub number: usize,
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
        Self { tracks, tempos, metres, key_signatures, controls: Vec::new(), tempo_seconds }
    }

    /// The notes of every track, one track after another.
    pub fn notes(&self) -> impl Iterator<Item = &MidiNote> {
        self.tracks.iter().flat_map(|track| &track.notes)
    }

    /// Where the last track or note ends.
    pub fn end_beat(&self) -> f64 {
        let ends = self.notes().map(|note| note.beat + note.length);
        ends.chain(self.tracks.iter().map(|track| track.beats.end)).fold(0.0, f64::max)
    }

    /// As a sequencer would send it: in order of time, and within a beat note-offs, CCs and then note-ons.
    pub fn messages(&self) -> Vec<(f64, Message)> {
        let offs = self.notes().map(|&MidiNote { beat, length, pitch, channel, .. }| {
            (beat + length, Message::NoteOff { channel, pitch })
        });
        let ons = self.notes().map(|&MidiNote { beat, pitch, velocity, channel, .. }| {
            (beat, Message::NoteOn { channel, pitch, velocity })
        });
        let mut messages: Vec<_> = offs.chain(self.controls.iter().copied()).chain(ons).collect();
        // A start and a length add up to the next start only nearly.
        messages.sort_by_key(|&(beat, _)| (beat * 1e9).round() as i64);
        messages
    }

    /// Every bar line, and the middle of every bar that has one, without end. Each says which it is.
    pub fn strong_beats(&self) -> impl Iterator<Item = (f64, bool)> {
        let ends = self.metres.iter().skip(1).map(|&(beat, _)| beat).chain([f64::INFINITY]);
        self.metres.iter().zip(ends).flat_map(|(&(start, metre), end)| {
            let beats = (0..u32::MAX).map(move |index| f64::from(index) * metre.strong_beats_apart());
            beats
                .map(move |beat| (start + beat, beat % metre.beats_per_bar() == 0.0))
                .take_while(move |&(beat, _)| beat < end)
        })
    }

    pub fn beat_at(&self, seconds: f64) -> f64 {
        let change = self.tempo_seconds.partition_point(|&from| from <= seconds).saturating_sub(1);
        let (from, bpm) = self.tempos[change];
        from + (seconds - self.tempo_seconds[change]) * bpm / 60.0
    }

    pub fn seconds_at(&self, beat: f64) -> f64 {
        let change = self.tempos.partition_point(|&(from, _)| from <= beat).saturating_sub(1);
        let (from, bpm) = self.tempos[change];
        self.tempo_seconds[change] + (beat - from) * 60.0 / bpm
    }
}
