//! One part of a phrase: which notes it has, and their pitches over the phrase's chords.

use super::Phrase;
use super::backing::{Backing, Position};
use crate::engine::Program;
use crate::motifs::{Moment, Motif, MotifMap, Note};
use crate::music::{Role, playable};
use crate::tonal::ChordScale;

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub phrase: &'a Phrase,
    program: &'a Program,
    /// The map whose loop is played. A held part may be on an earlier one than the rest.
    pub map: &'a MotifMap,
    /// The motif whose onsets are played.
    pub rhythm: &'a Motif,
    /// Under a lock, the one whose pitches are.
    pitches: Option<&'a Motif>,
    density: f32,
}

impl Phrase {
    /// `None` where the part rests.
    pub(super) fn line<'a>(&'a self, role: Role, program: &'a Program) -> Option<Line<'a>> {
        let playing = |spot| Some(&program.band(spot)?[role]).filter(|motif| !motif.rests());
        let held = self.parts[role as usize].held;
        // Variation neither brings a part in nor leaves a hole in it.
        let strays = playing(self.home).and(playing(self.spot)).is_some();
        let own = held.map_or(if strays { self.spot } else { self.home }, |held| held.spot);
        let rhythm_spot = self.rhythm_lock.unwrap_or(own);
        Some(Line {
            phrase: self,
            program,
            map: program.map_at(rhythm_spot)?,
            rhythm: playing(rhythm_spot)?,
            pitches: playing(self.pitch_lock.unwrap_or(own)).filter(|_| self.rhythm_lock != self.pitch_lock),
            density: (self.density + held.map_or(self.added_density, |held| held.added_density)).max(0.0),
        })
    }

    /// The notes of a part, muted or not, in the pass that begins on `first_bar` of the song.
    pub fn notes(&self, role: Role, program: &Program, first_bar: f64) -> Vec<Note> {
        self.notes_at(role, program, Position::at(first_bar))
    }

    pub(super) fn notes_at(&self, role: Role, program: &Program, position: Position) -> Vec<Note> {
        let Some(line) = self.line(role, program) else { return Vec::new() };
        line.rhythm.notes().iter().filter_map(|note| line.shape(note, note.grid_beat, position)).collect()
    }
}

impl Line<'_> {
    /// A note of its rhythm as it is sent on this `beat` of the pass, unless Density drops it.
    pub fn shape(&self, note: &Note, beat: f64, position: Position) -> Option<Note> {
        let (phrase, role) = (self.phrase, self.rhythm.role());
        let mut shaped = Some(*note).filter(|note| note.density <= self.density)?;
        if note.is_keyswitch() {
            return Some(shaped);
        }
        shaped.velocity = (f32::from(note.velocity) * phrase.velocity_gain).round().clamp(1.0, 127.0) as u8;
        if role != Role::Drums {
            let lent = self.pitches.and_then(|pitches| Some((pitches, sounding_at(pitches, note)?)));
            let (motif, lender) = lent.unwrap_or((self.rhythm, note));
            let semitones = phrase.tuning.semitones + phrase.parts[role as usize].semitones;
            shaped.pitch =
                playable(i32::from(self.pitch(motif, lender, beat, position)?) + i32::from(semitones));
            shaped.microtone = lender.microtone;
        }
        // Triplets have their own lilt.
        if phrase.swing > 0.0 && (note.grid_beat * 4.0).fract() == 0.0 {
            shaped.beat = self.swung(note.beat);
            shaped.length = self.swung(note.beat + note.length) - shaped.beat;
        }
        Some(shaped)
    }

    /// The pitch of a `note` of `motif` that sounds on this beat of the pass.
    fn pitch(&self, motif: &Motif, note: &Note, beat: f64, position: Position) -> Option<u8> {
        let Backing { over, is_typed } = self.phrase.backing(beat, self.program, position)?;
        let (metre, tuning) = (self.map.metre(), &self.phrase.tuning);
        let moved_onto = |over| motif.pitch_at(note, metre, self.moment(beat, over, position));
        // A note that is held or lent across a change is as written too, wherever its own chords are played.
        let is_as_written = motif.chart().at(beat / metre.beats_per_bar()) == over;
        if is_typed {
            let over = ChordScale { key: tuning.key_for(over.key), ..over };
            return Some(if is_as_written { note.pitch } else { moved_onto(over) });
        }
        let (pitch, key) = match self.map.keeps_harmonies_apart() && !is_as_written {
            true => (moved_onto(over), over.key),
            false => (note.pitch, motif.chart().key),
        };
        let from = tuning.origin(key, self.phrase.map(self.program)?.key());
        Some(match tuning.heard {
            Some(heard) => key.carry_tune(pitch, tuning.key_for(heard.key)),
            None => from.carry(pitch, tuning.key_for(from)),
        })
    }

    /// Whether the chord of `over` begins on this beat of the pass, and which is due after it.
    fn moment(&self, beat: f64, over: ChordScale, position: Position) -> Moment {
        let other_at = |beat: f64| {
            Some(self.phrase.backing(beat, self.program, position)?.over.chord)
                .filter(|&chord| chord != over.chord)
        };
        let metre = self.map.metre();
        let moment = Moment::new(beat, over, metre, other_at);
        let ends_bar = metre.next_pulse(beat) % metre.beats_per_bar() == 0.0;
        let expected = self.phrase.tuning.heard.and_then(|heard| heard.expected).filter(|_| ends_bar);
        Moment { next_bass: expected.map(|triad| triad.root).or(moment.next_bass), ..moment }
    }

    /// Stretches the first sixteenth of each pair, at most to a dotted one.
    fn swung(&self, beat: f64) -> f64 {
        let into_pair = beat.rem_euclid(0.5);
        beat + f64::from(self.phrase.swing) * 0.5 * into_pair.min(0.5 - into_pair)
    }
}

/// The written note that `motif` last began in `note`'s lane, looking back round the loop.
fn sounding_at<'a>(motif: &'a Motif, note: &Note) -> Option<&'a Note> {
    let in_lane = motif.written().filter(|other| other.lane == note.lane);
    let recency = |other: &Note| (other.grid_beat <= note.grid_beat, other.grid_beat.to_bits());
    in_lane.max_by_key(|other| recency(other))
}
