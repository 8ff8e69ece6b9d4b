//! The progression that keeps coming round, and its next chord before that can be heard.
//!
//! One chord is noted for each strong beat. Every length of round has a score, which grows while the chords
//! are those of one round before.

use super::{Chord, strongest};

/// In strong beats: sixteen bars of 4/4.
const LONGEST_ROUND: usize = 32;
const SHORTEST_ROUND: usize = 2;
/// A round is believed once this share of it has come again, and at least so many strong beats.
const REPEATED_SHARE: f32 = 0.75;
const LEAST_REPEATED: f32 = 3.0;
/// What another chord leaves of a score. One slip does not undo an old round, but two bars of them do.
const KEPT_PER_SLIP: f32 = 0.5;
/// What counts of the score of a round that has had a different chord here each time.
const DOUBTFUL_SHARE: f32 = 0.2;
const HIGHEST_SCORE: f32 = 48.0;

#[derive(Debug, Clone)]
pub(super) struct Rounds {
    /// The newest first.
    chords: [Option<Chord>; 3 * LONGEST_ROUND],
    /// By the length of the round, less one.
    scores: [f32; LONGEST_ROUND],
}

impl Default for Rounds {
    fn default() -> Self {
        Self { chords: [None; 3 * LONGEST_ROUND], scores: [0.0; LONGEST_ROUND] }
    }
}

fn agree(one: Option<Chord>, other: Option<Chord>) -> bool {
    one.is_some() && one.map(Chord::triad) == other.map(Chord::triad)
}

impl Rounds {
    /// Takes the chord that a strong beat turned out to have.
    pub fn push(&mut self, chord: Option<Chord>) {
        for (score, &before) in self.scores.iter_mut().zip(&self.chords) {
            *score = if agree(chord, before) {
                (*score + 1.0).min(HIGHEST_SCORE)
            } else {
                (*score * KEPT_PER_SLIP).floor()
            };
        }
        self.chords.rotate_right(1);
        self.chords[0] = chord;
    }

    /// The chord of the next strong beat, if the player is in a round.
    pub fn next(&self) -> Option<Chord> {
        strongest((SHORTEST_ROUND..=LONGEST_ROUND).filter_map(|length| self.next_in(length)))
    }

    /// The next chord in a round of this length, and its score.
    fn next_in(&self, length: usize) -> Option<(Chord, f32)> {
        let score = self.scores[length - 1];
        if score < LEAST_REPEATED.max(REPEATED_SHARE * length as f32)
            || !agree(self.chords[0], self.chords[length])
        {
            return None;
        }
        match [1, 2, 3].map(|rounds| self.chords[rounds * length - 1]) {
            [last, second, _] if second.is_none() || agree(last, second) => Some((last?, score)),
            // A chord that has only once taken another's place was likely a slip.
            [_, second, third] if agree(second, third) => Some((second?, score)),
            [last, ..] => Some((last?, DOUBTFUL_SHARE * score)),
        }
    }
}
