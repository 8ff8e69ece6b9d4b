//! What the band is playing, under the controls that shape it: its place, its key and its chords.

use std::sync::Arc;

use super::Tuning;
use super::backing::{Backing, Laid, Position};
use crate::controls::Control;
use crate::engine::program::Program;
use crate::engine::time::Clock;
use crate::motifs::{Band, MotifMap};
use crate::music::{Metre, Role};
use crate::preset::{Held, Holds, Spot};
use crate::som::Place;
use crate::tonal::{ChordScale, Harmony};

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
    /// By role.
    pub(crate) parts: [PartPhrase; Role::ALL.len()],
    /// The place whose chords a held part keeps, and the others with it.
    pub(crate) held_harmony: Option<Spot>,
    /// The scene whose progression counts.
    pub(crate) chords_scene: Option<usize>,
    /// The bar of the song from which the loop is counted: the top, or where the chain's scene began.
    pub(crate) first_bar: f64,
}

/// What one part does apart from the rest.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) struct PartPhrase {
    pub held: Option<Held>,
    pub is_muted: bool,
    pub semitones: i16,
}

impl Default for Phrase {
    fn default() -> Self {
        Self::at(Spot::at([0.5; 2]))
    }
}

/// At full Variation a beat strays up to this share of the map's width.
const STRAY_REACH: f32 = 0.35;

impl Phrase {
    /// The band at `spot`, with every control at its default.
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
            parts: Default::default(),
            held_harmony: None,
            chords_scene: None,
            first_bar: 0.0,
        }
    }

    /// The same controls at another place on its map.
    pub fn moved_to(self, place: Place) -> Self {
        Self { spot: self.spot.moved_to(place), home: self.spot.moved_to(place), ..self }
    }

    /// What the parts hold, for a scene to keep.
    pub fn part_holds(&self) -> Holds {
        let ([drums, bass, chords, lead], spot) = (self.parts.map(|part| part.held), self.held_harmony);
        let holds =
            [None, None, None, drums, bass, chords, lead, spot.map(|spot| Held { spot, added_density: 0.0 })];
        holds.map(|held| held.map(|held| Held { spot: Spot::at(held.spot.place), ..held }))
    }

    /// Freeze, the locks, and the state of each part that is held.
    pub fn holding(&self) -> impl Iterator<Item = Control> {
        let held = Role::ALL.into_iter().filter(|&role| self.parts[role as usize].held.is_some());
        [Control::Freeze, Control::RhythmLock, Control::PitchLock]
            .into_iter()
            .chain(held.map(Control::state_of))
    }

    pub fn is_muted(&self, role: Role) -> bool {
        self.parts[role as usize].is_muted
    }

    pub fn is_following(&self) -> bool {
        self.tuning.heard.is_some_and(|heard| heard.chord.is_some())
    }

    /// What is played over at this beat of the pass that begins on `first_bar`, in the key that it sounds in.
    pub fn chord_at(&self, beat: f64, program: &Program, first_bar: f64) -> Option<ChordScale> {
        let position = Position::at(first_bar);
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

    /// The beat on which a loop in `metre` began.
    pub(crate) fn origin(&self, metre: Metre, clock: &Clock) -> f64 {
        clock.origin_for(metre) + self.first_bar * metre.beats_per_bar()
    }

    /// The band whose key and chords hold where the musician gives none.
    pub fn leading<'a>(&self, program: &'a Program) -> Option<&'a Band> {
        program.band(self.pitch_lock.or(self.held_harmony).unwrap_or(self.home))
    }

    /// The musician's progression, or else that of the place. A scene's begins with the scene in a chain.
    pub(super) fn chart<'a>(&self, program: &'a Program, takes_typed: bool) -> Option<Laid<'a>> {
        let typed =
            program.chart_under(self.chords_scene).filter(|_| takes_typed).map(|(chart, is_scenes)| Laid {
                chart,
                first_bar: if is_scenes { self.first_bar } else { 0.0 },
                is_typed: true,
            });
        typed.or_else(|| {
            Some(Laid { chart: self.leading(program)?.chart(), first_bar: self.first_bar, is_typed: false })
        })
    }

    /// What is played over at this beat of the pass, before the Key control.
    pub(super) fn backing(&self, beat: f64, program: &Program, position: Position) -> Option<Backing> {
        if let Some(Harmony { key, chord: Some(chord), .. }) = self.tuning.heard {
            return Some(Backing { over: ChordScale { key, chord }, is_typed: true });
        }
        let bar = position.first_bar + beat / self.map(program)?.metre().beats_per_bar();
        let unsettled = || Some(self.chart(program, position.takes_typed)?.at(bar));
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
}
