//! The last bars of chords that were followed, from which a progression is captured.

use crate::music::{Metre, STEP_BEATS};
use crate::tonal::{Chord, Progression};

const KEPT_BARS: usize = 16;
/// A bar is logged in this many parts at most: by its beats, or else by its halves.
const MOST_PARTS: usize = 4;
/// The follower holds its last chord for ever, so the log ends after this many bars without playing.
const RESTING_BARS: usize = 4;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ChordLog {
    /// Round and round, by the number of bars logged.
    bars: [[Option<Chord>; MOST_PARTS]; KEPT_BARS],
    parts: usize,
    /// The song's bar on which it began.
    first_bar: i64,
    /// How many bars were begun, and how many up to the last in which something was played.
    begun: usize,
    played: usize,
    last: Option<(usize, Chord)>,
    /// It is still being written, and something was played since it last was.
    is_open: bool,
    is_playing: bool,
}

impl ChordLog {
    pub(super) fn note_playing(&mut self) {
        self.is_playing = true;
    }

    /// It stays to be captured until the next chords begin another.
    pub(super) fn ended(self) -> Self {
        Self { is_open: false, is_playing: false, ..self }
    }

    /// Takes the chord of a step. The one in the middle of each part counts, so that a late chord does too.
    pub(super) fn write(&mut self, beat: f64, metre: Metre, chord: Chord) {
        let pulses = (metre.beats_per_bar() / metre.pulse_beats()) as usize;
        let parts = if (1..=MOST_PARTS).contains(&pulses) { pulses } else { 2 - pulses % 2 };
        let (bar, part_steps) =
            ((beat + STEP_BEATS / 2.0) / metre.beats_per_bar(), (metre.steps_per_bar() / parts).max(1));
        let step = (bar.rem_euclid(1.0) * metre.steps_per_bar() as f64) as usize;
        if step % part_steps != part_steps / 2 {
            return;
        }
        let part = (step / part_steps).min(parts - 1);
        let is_playing =
            std::mem::take(&mut self.is_playing) || self.last.is_none_or(|(_, last)| last != chord);
        if is_playing && (!self.is_open || parts != self.parts) {
            *self = Self { parts, first_bar: bar.floor() as i64, is_open: true, ..Self::default() };
        }
        let is_new_bar = self.last.replace((part, chord)).is_none_or(|(last, _)| part <= last);
        self.is_open &= is_playing || !is_new_bar || self.begun < self.played + RESTING_BARS;
        if !self.is_open {
            return;
        }
        if is_new_bar {
            self.bars[self.begun % KEPT_BARS] = [None; MOST_PARTS];
            self.begun += 1;
        }
        self.bars[(self.begun - 1) % KEPT_BARS][part] = Some(chord);
        if is_playing {
            self.played = self.begun;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.played == 0
    }

    /// The chords that came round, or else all of them, on the bars of the song where they were played.
    /// Allocates.
    pub fn progression(&self) -> Option<Progression> {
        // A last chord that is held completes its phrase.
        let end = self.played.next_multiple_of(4).min(self.begun);
        let end = if end.is_multiple_of(4) { end } else { self.played };
        let first = self.begun.saturating_sub(KEPT_BARS);
        let chords = |bar: usize| {
            let at = move |part: usize| (bar - first) as f64 + part as f64 / self.parts as f64;
            self.bars[bar % KEPT_BARS]
                .into_iter()
                .enumerate()
                .filter_map(move |(part, chord)| Some((at(part), chord?)))
        };
        let shortest = Progression::new((first..end).flat_map(chords), end - first)?.shortest();
        let bars = shortest.bars();
        Some(shortest.passage((-self.first_bar - first as i64).rem_euclid(bars as i64) as usize, bars))
    }
}
