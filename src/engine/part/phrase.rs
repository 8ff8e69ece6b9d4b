//! The motif that is playing, under the controls that shape it.

use std::sync::Arc;

use super::Tuning;
use super::backing::{Backing, BarChart};
use crate::engine::program::Program;
use crate::motifs::{Moment, Motif, MotifMap, Note};
use crate::music::{Kind, Metre, STEP_BEATS};
use crate::preset::Spot;
use crate::som::Place;
use crate::tonal::{Chart, ChordScale, Harmony};

/// What the last change that landed has asked for. Small, so that the editor can be shown it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Phrase {
    pub spot: Spot,
    /// The spot before Variation, whose key and chords a straying beat keeps.
    pub(crate) home: Spot,
    pub(crate) rhythm_lock: Option<Spot>,
    pub(crate) pitch_lock: Option<Spot>,
    pub(crate) density: f32,
    pub(crate) added_density: f32,
    pub(crate) variation: f32,
    pub(crate) velocity_gain: f32,
    pub(crate) swing: f32,
    pub(crate) tuning: Tuning,
}

/// Where in the song a pass of the loop is played.
#[derive(Clone, Copy)]
pub(super) struct Position<'a> {
    /// The bar on which it begins.
    pub first_bar: f64,
    /// The bar that is under way, whose chords are settled.
    pub settled: Option<&'a BarChart>,
    /// Whether the musician's progression counts.
    pub takes_typed: bool,
}

impl Default for Phrase {
    fn default() -> Self {
        Self::at(Spot::at([0.5; 2]))
    }
}

/// At full Variation a beat strays up to this share of the map's width.
const STRAY_REACH: f32 = 0.35;

impl Phrase {
    /// The motif at `spot`, with every control at its default.
    pub fn at(spot: Spot) -> Self {
        Self {
            spot,
            home: spot,
            rhythm_lock: None,
            pitch_lock: None,
            density: 0.5,
            added_density: 0.0,
            variation: 0.0,
            velocity_gain: 1.0,
            swing: 0.0,
            tuning: Tuning::default(),
        }
    }

    /// The notes that are sent in the pass that begins on `first_bar` of the song.
    pub fn notes(&self, program: &Program, first_bar: f64) -> Vec<Note> {
        self.notes_at(program, Position { first_bar, settled: None, takes_typed: true })
    }

    pub(super) fn notes_at(&self, program: &Program, position: Position) -> Vec<Note> {
        let notes = self.rhythm(program).map_or(&[][..], Motif::notes);
        notes.iter().filter_map(|note| self.shape(note, note.grid_beat, program, position)).collect()
    }

    /// The same controls at another place on its map.
    pub fn moved_to(self, place: Place) -> Self {
        Self { spot: self.spot.moved_to(place), home: self.spot.moved_to(place), ..self }
    }

    pub fn is_following(&self) -> bool {
        self.tuning.heard.is_some_and(|heard| heard.chord.is_some())
    }

    /// What is played over at this beat of the pass that begins on `first_bar`, in the key that it sounds in.
    pub fn chord_at(&self, beat: f64, program: &Program, first_bar: f64) -> Option<ChordScale> {
        let position = Position { first_bar, settled: None, takes_typed: true };
        let (Backing { over, is_typed }, key) =
            (self.backing(beat, program, position)?, self.harmony(beat, program, position)?.key);
        let from = self.tuning.origin(over.key, self.map(program)?.key());
        let over = if is_typed { ChordScale { key, ..over } } else { over.carried(from, key) };
        Some(ChordScale { chord: over.chord.transposed(self.tuning.semitones.into()), ..over })
    }

    /// This phrase on one beat of the song, which always strays the same way.
    pub(crate) fn varied(mut self, beat: i64, seed: u64) -> Self {
        let mut dice = fastrand::Rng::with_seed(beat as u64 ^ seed.rotate_left(32));
        if dice.f32() < self.variation {
            let reach = STRAY_REACH * (1.0 + self.variation) / 2.0;
            self.spot =
                self.spot.moved_to(self.spot.place.map(|side| side + reach * (2.0 * dice.f32() - 1.0)));
        }
        self
    }

    /// The map whose loop is played.
    pub fn map<'a>(&self, program: &'a Program) -> Option<&'a Arc<MotifMap>> {
        program.map_at(self.rhythm_lock.unwrap_or(self.spot))
    }

    /// The motif whose onsets are played.
    pub(super) fn rhythm<'a>(&self, program: &'a Program) -> Option<&'a Motif> {
        program.motif(self.rhythm_lock.unwrap_or(self.spot))
    }

    /// The motif whose key and chords hold where the musician gives none.
    pub fn leading<'a>(&self, program: &'a Program) -> Option<&'a Motif> {
        program.motif(self.pitch_lock.unwrap_or(self.home))
    }

    /// The musician's progression, or else that of the place, and whether it is the first.
    pub(super) fn chart<'a>(&self, program: &'a Program, takes_typed: bool) -> Option<(&'a Chart, bool)> {
        let typed = program.chart.as_ref().filter(|_| takes_typed).map(|chart| (chart, true));
        typed.or_else(|| Some((self.leading(program)?.chart(), false)))
    }

    /// What is played over at this beat of the pass, before the Key control.
    fn backing(&self, beat: f64, program: &Program, position: Position) -> Option<Backing> {
        if let Some(Harmony { key, chord: Some(chord), .. }) = self.tuning.heard {
            return Some(Backing { over: ChordScale { key, chord }, is_typed: true });
        }
        let bar = position.first_bar + beat / self.map(program)?.metre().beats_per_bar();
        let unsettled = || {
            self.chart(program, position.takes_typed)
                .map(|(chart, is_typed)| Backing { over: chart.at(bar), is_typed })
        };
        position.settled.and_then(|settled| settled.at(bar)).or_else(unsettled)
    }

    /// The key in which this beat of the pass sounds, and its chord if the musician has given one.
    pub(super) fn harmony(&self, beat: f64, program: &Program, position: Position) -> Option<Harmony> {
        let Backing { over, is_typed } = self.backing(beat, program, position)?;
        let own = if is_typed { over.key } else { self.tuning.origin(over.key, self.map(program)?.key()) };
        let key = self.tuning.key_for(self.tuning.heard.map_or(own, |heard| heard.key));
        Some(Harmony {
            key,
            chord: is_typed.then_some(over.chord),
            expected: self.tuning.heard.and_then(|heard| heard.expected),
        })
    }

    /// Whether the chord of `over` begins on this beat of the pass, and which is due after it.
    fn moment(
        &self,
        beat: f64,
        over: ChordScale,
        metre: Metre,
        program: &Program,
        position: Position,
    ) -> Moment {
        let chord_at = |beat: f64| {
            Some(self.backing(beat, program, position)?.over.chord).filter(|&chord| chord != over.chord)
        };
        let next_pulse = beat - beat % metre.pulse_beats() + metre.pulse_beats();
        let expected = self
            .tuning
            .heard
            .and_then(|heard| heard.expected)
            .filter(|_| next_pulse % metre.beats_per_bar() == 0.0);
        let next_bass = expected.map(|triad| triad.root).or(chord_at(next_pulse).map(|chord| chord.bass));
        Moment { over, is_change: chord_at(beat - STEP_BEATS).is_some(), next_bass }
    }

    /// The pitch of a `note` of `motif` that sounds on this beat of the pass.
    fn pitch(
        &self,
        (motif, note): (&Motif, &Note),
        beat: f64,
        program: &Program,
        position: Position,
    ) -> Option<u8> {
        let (map, Backing { over, is_typed }) = (self.map(program)?, self.backing(beat, program, position)?);
        let metre = map.metre();
        let moved_onto =
            |over| motif.pitch_at(note, metre, self.moment(beat, over, metre, program, position));
        // A note that is held or lent across a change is as written too, wherever its own chords are played.
        let is_as_written = motif.chart().at(beat / metre.beats_per_bar()) == over;
        if is_typed {
            let over = ChordScale { key: self.tuning.key_for(over.key), ..over };
            return Some(if is_as_written { note.pitch } else { moved_onto(over) });
        }
        let (pitch, key) = match map.keeps_harmonies_apart() && !is_as_written {
            true => (moved_onto(over), over.key),
            false => (note.pitch, motif.chart().key),
        };
        let from = self.tuning.origin(key, map.key());
        Some(match self.tuning.heard {
            Some(heard) => key.carry_tune(pitch, self.tuning.key_for(heard.key)),
            None => from.carry(pitch, self.tuning.key_for(from)),
        })
    }

    /// A note of [`Self::rhythm`] as it is sent on this `beat` of the pass, unless Density drops it.
    pub(super) fn shape(
        &self,
        note: &Note,
        beat: f64,
        program: &Program,
        position: Position,
    ) -> Option<Note> {
        let density = (self.density + self.added_density).max(0.0);
        let map = self.map(program).filter(|_| note.density <= density)?;
        if note.is_keyswitch() {
            return Some(*note);
        }
        let mut shaped = *note;
        shaped.velocity = (f32::from(note.velocity) * self.velocity_gain).round().clamp(1.0, 127.0) as u8;
        if map.kind() == Kind::Pitched {
            let locked = program
                .motif(self.pitch_lock.unwrap_or(self.spot))
                .filter(|_| self.rhythm_lock != self.pitch_lock);
            let lent = locked.and_then(|pitches| Some((pitches, sounding_at(pitches, note)?)));
            let (motif, lender) = lent.or(self.rhythm(program).map(|rhythm| (rhythm, note)))?;
            shaped.pitch = self.tuning.transposed(self.pitch((motif, lender), beat, program, position)?);
            shaped.microtone = lender.microtone;
        }
        // Triplets have their own lilt.
        if self.swing > 0.0 && (note.grid_beat * 4.0).fract() == 0.0 {
            shaped.beat = self.swung(note.beat);
            shaped.length = self.swung(note.beat + note.length) - shaped.beat;
        }
        Some(shaped)
    }

    /// Stretches the first sixteenth of each pair, at most to a dotted one.
    fn swung(&self, beat: f64) -> f64 {
        let into_pair = beat.rem_euclid(0.5);
        beat + f64::from(self.swing) * 0.5 * into_pair.min(0.5 - into_pair)
    }
}

/// The written note that `motif` last began in `note`'s lane, looking back round the loop.
fn sounding_at<'a>(motif: &'a Motif, note: &Note) -> Option<&'a Note> {
    let in_lane = motif.written().filter(|other| other.lane == note.lane);
    let recency = |other: &Note| (other.grid_beat <= note.grid_beat, other.grid_beat.to_bits());
    in_lane.max_by_key(|other| recency(other))
}
