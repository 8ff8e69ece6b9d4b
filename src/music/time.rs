//! Musical time, in beats (quarter notes).

use std::fmt;

/// The tempo where no file or host has set one.
pub const DEFAULT_BPM: f64 = 120.0;
/// A sixteenth note: the step on which motifs are written and changes land.
pub const STEP_BEATS: f64 = 0.25;
pub const STEPS_PER_BEAT: usize = 4;
/// The sixteenths of the longest bar.
pub const MOST_BAR_STEPS: usize = 64;
/// A note this close ahead of a bar line is its downbeat, played early: 50 ms at 120 BPM, and less
/// than a thirty-second note.
pub const EARLY_BEATS: f64 = 0.1;

/// The step that a beat is nearest to.
pub fn nearest_step(beat: f64) -> usize {
    (beat / STEP_BEATS + 0.5) as usize
}

/// A time signature.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Metre {
    pub numerator: u8,
    pub denominator: u8,
}

impl Metre {
    pub const COMMON: Self = Self { numerator: 4, denominator: 4 };

    /// The beat that is felt: a dotted quarter in 6/8, and otherwise a quarter.
    pub fn pulse_beats(self) -> f64 {
        if self.denominator == 8 && self.numerator.is_multiple_of(3) { 1.5 } else { 1.0 }
    }

    /// The beat that a player counts: the felt one, unless a bar is no whole number of those, as in 7/8.
    pub fn counted_beats(self) -> f64 {
        if self.beats_per_bar() % self.pulse_beats() == 0.0 {
            self.pulse_beats()
        } else {
            4.0 / f64::from(self.denominator)
        }
    }

    /// The first felt beat after this one.
    pub fn next_pulse(self, beat: f64) -> f64 {
        beat - beat % self.pulse_beats() + self.pulse_beats()
    }

    /// Whether this beat, counted from a bar line, begins a bar or the second half of an even one.
    pub fn is_strong(self, beat: f64) -> bool {
        beat % self.strong_beats_apart() == 0.0
    }

    pub fn strong_beats_apart(self) -> f64 {
        self.beats_per_bar() / if self.numerator > 2 && self.numerator.is_multiple_of(2) { 2.0 } else { 1.0 }
    }

    pub fn steps_per_bar(self) -> usize {
        nearest_step(self.beats_per_bar())
    }

    /// How much weight a step has: from 1 on a bar line, through beats and eighths, to 0 on a weak sixteenth.
    pub fn accent(self, step: usize) -> f32 {
        let step = step % self.steps_per_bar();
        let falls_on = |beats: f64| step.is_multiple_of(nearest_step(beats));
        match step {
            0 => 1.0,
            _ if falls_on(self.strong_beats_apart()) => 0.75,
            _ if falls_on(self.pulse_beats()) => 0.6,
            _ if falls_on(0.5) => 0.3,
            _ => 0.0,
        }
    }

    /// In quarter notes: 3 for both 3/4 and 6/8.
    pub fn beats_per_bar(self) -> f64 {
        4.0 * f64::from(self.numerator) / f64::from(self.denominator)
    }
}

impl Default for Metre {
    fn default() -> Self {
        Self::COMMON
    }
}

impl fmt::Display for Metre {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.numerator, self.denominator)
    }
}
