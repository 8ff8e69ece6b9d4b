//! One loop of notes, as the sequencer plays it.

use super::options::{LONGEST_NOTE_BEATS, MOST_NOTES_IN_CLIP};
use crate::music::MidiNote;

/// The Density at which a motif plays as written.
pub(super) const WRITTEN_DENSITY: f32 = 0.5;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Note {
    /// From 0 up to the loop's length, microtiming included. A note ahead of the downbeat wraps to
    /// the end.
    pub beat: f64,
    /// May ring past the loop's end.
    pub length: f64,
    pub pitch: u8,
    pub velocity: u8,
    /// The step that the note belongs to, without microtiming. It can equal the loop's length.
    pub grid_beat: f64,
    /// The voice counted from the bass, or the drum's note number. Below 128.
    pub lane: u8,
    /// In semitones; 0 except under the Euclidean metric.
    pub microtone: f32,
    /// The lowest Density at which the note sounds: written notes up to 0.5, extra ones above.
    pub density: f32,
}

impl Note {
    /// Whether it sounds at the default Density.
    pub fn is_written(&self) -> bool {
        self.density <= WRITTEN_DENSITY
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Motif {
    notes: Vec<Note>,
}

impl Motif {
    pub(crate) fn new(mut notes: Vec<Note>) -> Self {
        notes.sort_by(|a, b| a.beat.total_cmp(&b.beat).then(a.pitch.cmp(&b.pitch)));
        Self { notes }
    }

    /// Written and extra notes together, sorted by beat.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The notes that sound at the default Density.
    pub fn written(&self) -> impl Iterator<Item = &Note> + Clone {
        self.notes.iter().filter(|note| note.is_written())
    }

    /// Of the written notes; 0 if there are none.
    pub fn mean_pitch(&self) -> f32 {
        self.written().map(|note| f32::from(note.pitch)).sum::<f32>() / self.written().count().max(1) as f32
    }

    /// The written notes, moved to start at `first_beat`.
    pub fn midi_notes(&self, first_beat: f64, channel: u8) -> impl Iterator<Item = MidiNote> {
        self.written().map(move |&Note { beat, length, pitch, velocity, .. }| MidiNote {
            beat: first_beat + beat,
            length,
            pitch,
            velocity,
            channel,
        })
    }

    /// Whether the sequencer can play every note in a loop of this length.
    pub(super) fn fits(&self, beats: f64) -> bool {
        let fits = |note: &Note| {
            (0.0..beats).contains(&note.beat)
                && note.grid_beat <= beats
                && (note.grid_beat - note.beat).abs() <= crate::music::STEP_BEATS
                && (f64::MIN_POSITIVE..=LONGEST_NOTE_BEATS).contains(&note.length)
                && (note.pitch | note.velocity | note.lane) < 128
                && note.velocity > 0
                && note.microtone.abs() <= 1.0
                && note.density <= 1.0
        };
        self.notes.len() <= 4 * MOST_NOTES_IN_CLIP && self.notes.iter().all(fits)
    }
}
