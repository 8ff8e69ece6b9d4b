//! The context units of the sequential network: what it remembers of the piece so far.

use crate::tonal::{Triad, fade};

// What remains of a memory at each change of chord: about two chords, about twenty, and the last few
// times that one chord came round.
const RECENT_KEPT: f32 = 0.5;
const FAMILIAR_KEPT: f32 = 0.95;
const FOLLOWED_KEPT: f32 = 0.7;

#[derive(Debug, Clone, Default)]
pub struct History {
    pub(crate) current: Option<Triad>,
    pub(crate) previous: Option<Triad>,
    /// The chords before `previous`, fading fast.
    pub(crate) recent: [f32; 24],
    /// All chords, fading slowly: this stands in for the key.
    pub(crate) familiar: [f32; 24],
    /// What has followed each chord in this piece.
    pub(crate) followed: [[f32; 24]; 24],
    /// What followed each pair of chords the last time.
    pub(crate) followed_pair: [[Option<Triad>; 24]; 24],
}

impl History {
    /// Whether `chord` is among the last five.
    pub(crate) fn is_fresh(&self, chord: Triad) -> bool {
        [self.current, self.previous].contains(&Some(chord)) || self.recent[chord.unit()] > 0.1
    }

    /// Moves on to `chord`. Striking the same chord again is no move.
    pub fn push(&mut self, chord: Triad) {
        if self.current == Some(chord) {
            return;
        }
        let remember = |units: &mut [f32; 24], chord: Triad, kept: f32| {
            *units = units.map(|unit| fade(unit, kept));
            units[chord.unit()] += 1.0 - kept;
        };
        if let Some(current) = self.current {
            remember(&mut self.followed[current.unit()], chord, FOLLOWED_KEPT);
            if let Some(previous) = self.previous {
                remember(&mut self.recent, previous, RECENT_KEPT);
                self.followed_pair[previous.unit()][current.unit()] = Some(chord);
            }
        }
        remember(&mut self.familiar, chord, FAMILIAR_KEPT);
        self.previous = self.current.replace(chord);
    }
}
