//! The motif that is playing, under the controls that shape it.

use std::sync::Arc;

use super::Tuning;
use crate::engine::program::Program;
use crate::motifs::{Kind, Motif, MotifMap, Note};
use crate::music::Metre;
use crate::preset::Spot;
use crate::tonal::Accent;

/// What the last change that landed has asked for. Small, so that the editor can be shown it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Phrase {
    pub spot: Spot,
    pub(crate) rhythm_lock: Option<Spot>,
    pub(crate) pitch_lock: Option<Spot>,
    pub(crate) density: f32,
    pub(crate) added_density: f32,
    pub(crate) variation: f32,
    pub(crate) velocity_gain: f32,
    pub(crate) swing: f32,
    pub(crate) tuning: Tuning,
}

impl Default for Phrase {
    fn default() -> Self {
        Self {
            spot: Spot::at([0.5; 2]),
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
}

/// At full Variation a beat strays up to this share of the map's width.
const STRAY_REACH: f32 = 0.35;
/// A bar's last note leads into the next bar if it is no further from it than this.
const PICKUP_BEATS: f64 = 1.0;

impl Phrase {
    /// The notes of one pass, as they are sent.
    pub fn notes(&self, program: &Program) -> Vec<Note> {
        let notes = self.rhythm(program).map_or(&[][..], Motif::notes);
        notes.iter().filter_map(|note| self.shape(note, program)).collect()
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

    /// A note of [`Self::rhythm`] as it is sent, unless Density drops it.
    pub(crate) fn shape(&self, note: &Note, program: &Program) -> Option<Note> {
        let density = (self.density + self.added_density).max(0.0);
        let map = self.map(program).filter(|_| note.density <= density)?;
        let mut shaped = *note;
        shaped.velocity = (f32::from(note.velocity) * self.velocity_gain).round().clamp(1.0, 127.0) as u8;
        if map.kind() == Kind::Pitched {
            if self.rhythm_lock != self.pitch_lock
                && let Some(pitches) = program.motif(self.pitch_lock.unwrap_or(self.spot))
                && let Some(lender) = sounding_at(pitches, note)
            {
                shaped.pitch = lender.pitch;
                shaped.microtone = lender.microtone;
            }
            shaped.pitch =
                self.tuning.fit(shaped.pitch, map.key(), || self.accent(note, map.metre(), program));
        }
        // Triplets have their own lilt.
        if self.swing > 0.0 && (note.grid_beat * 4.0).fract() == 0.0 {
            shaped.beat = self.swung(note.beat);
            shaped.length = self.swung(note.beat + note.length) - shaped.beat;
        }
        Some(shaped)
    }

    fn accent(&self, note: &Note, metre: Metre, program: &Program) -> Accent {
        let bar = metre.beats_per_bar();
        let into_bar = note.grid_beat % bar;
        let half = if metre.numerator > 2 && metre.numerator.is_multiple_of(2) { bar / 2.0 } else { bar };
        let bar_end = note.grid_beat - into_bar + bar;
        let mut others = self.rhythm(program).into_iter().flat_map(Motif::written);
        // A chord that led with every voice would collapse onto two tones.
        let crowds = |other: &Note| other != note && (note.grid_beat..bar_end).contains(&other.grid_beat);
        if into_bar % half == 0.0 {
            Accent::Strong
        } else if bar - into_bar <= PICKUP_BEATS && !others.any(crowds) {
            Accent::Pickup
        } else {
            Accent::Weak
        }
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
