//! One pass of the loop as it is heard, for Keep.

use super::backing::Position;
use super::{Phrase, Tuning};
use crate::engine::Program;
use crate::motifs::Note;
use crate::music::{Role, STEP_BEATS};

/// Enough to work out, off the audio thread, what the pass that is playing holds.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Pass {
    /// Before Variation.
    pub phrase: Phrase,
    pub start_beat: f64,
    /// Counted from the top of the song, as a progression's bars are.
    pub first_bar: f64,
    pub(super) seed: u64,
}

impl Pass {
    /// A part's notes under the holds, Density and Variation. Key, chords, octaves, Swing and the level are left out,
    /// since they will act on a source that is made of these notes as they do on the phrase.
    pub fn notes(&self, role: Role, program: &Program) -> Vec<Note> {
        let mut phrase = Phrase { tuning: Tuning::default(), swing: 0.0, velocity_gain: 1.0, ..self.phrase };
        phrase.parts[role as usize].semitones = 0;
        let position = Position { takes_typed: false, ..Position::at(phrase.first_bar) };
        let Some(map) = phrase.map(program) else { return Vec::new() };
        let pulse_of = |beat: f64| {
            let into_pulse = beat % map.metre().beats_per_bar() % map.metre().pulse_beats();
            ((self.start_beat + beat - into_pulse) / STEP_BEATS).round() as i64
        };
        let mut pulses: Vec<i64> =
            (0..(map.beats() / STEP_BEATS) as usize).map(|step| pulse_of(step as f64 * STEP_BEATS)).collect();
        pulses.dedup();
        let mut notes: Vec<Note> = Vec::new();
        for pulse in pulses {
            let varied = phrase.varied(pulse, self.seed).notes_at(role, program, position);
            for note in varied.into_iter().filter(|note| pulse_of(note.beat) == pulse) {
                // As in the sequencer, a note that Density adds ends the one before it in its voice.
                for earlier in
                    notes.iter_mut().filter(|earlier| earlier.lane == note.lane && !note.is_written())
                {
                    if earlier.beat < note.beat {
                        earlier.length = earlier.length.min(note.beat - earlier.beat);
                    }
                }
                notes.push(note);
            }
        }
        notes
    }
}
