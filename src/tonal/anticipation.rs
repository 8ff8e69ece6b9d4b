//! Plays a round's next chord on its beat, until the player can be heard.

use super::Chord;
use super::rounds::Rounds;

/// A chord that is named this shortly before a strong beat is the one that the player means for it.
const EARLY_S: f32 = 0.15;

/// How long after a beat its chord may be named.
#[derive(Debug, Clone, Copy)]
pub(super) struct Delay {
    /// Nearly always. A player who has not moved by then is staying.
    pub usual_s: f32,
    pub longest_s: f32,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Anticipation {
    rounds: Rounds,
    /// The round's chord for the last strong beat, while nothing has been heard for or against it.
    pub chord: Option<Chord>,
    /// The time since that beat, until its chord has been noted.
    waiting_s: Option<f32>,
    /// What is left of [`EARLY_S`].
    fresh_s: f32,
}

impl Anticipation {
    pub fn mark_strong_beat(&mut self, heard: Option<Chord>) {
        if self.waiting_s.replace(0.0).is_some() {
            self.rounds.push(heard);
        }
        let is_change = |next: &Chord| Some(next.triad()) != heard.map(Chord::triad);
        self.chord = self.rounds.next().filter(is_change).filter(|_| self.fresh_s <= 0.0);
    }

    /// The player has been heard to change chord.
    pub fn give_way(&mut self) {
        self.chord = None;
        self.fresh_s = EARLY_S;
    }

    pub fn elapse(&mut self, seconds: f32, heard: Option<Chord>, delay: Delay) {
        self.fresh_s = (self.fresh_s - seconds).max(0.0);
        let Some(waiting_s) = self.waiting_s.map(|waiting_s| waiting_s + seconds) else { return };
        self.chord = self.chord.filter(|_| waiting_s < delay.usual_s);
        self.waiting_s = (waiting_s < delay.longest_s).then_some(waiting_s);
        if self.waiting_s.is_none() {
            self.rounds.push(heard);
        }
    }
}
