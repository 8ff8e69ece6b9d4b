//! The key and chord that a phrase is played over, when no player is followed.

use crate::music::Metre;
use crate::tonal::{Chart, Chord, ChordScale, Key};

/// The sixteenths of the longest bar.
const MOST_STEPS: usize = 64;
/// A position this near below a step, in bars, is on it.
const SAME_BAR: f64 = 1e-6;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Backing {
    pub over: ChordScale,
    /// It is the musician's progression, and not that of the place on the map.
    pub is_typed: bool,
}

/// One bar of a chart, as it stood on the bar line. A change of key or progression waits for the next.
#[derive(Clone, Copy)]
pub(super) struct BarChart {
    /// Counted from the top of the song.
    bar: f64,
    steps: usize,
    key: Key,
    chords: [Chord; MOST_STEPS],
    is_typed: bool,
}

impl BarChart {
    /// For the bar that holds `position`, which is in bars.
    pub fn new(chart: &Chart, is_typed: bool, position: f64, metre: Metre) -> Self {
        let (bar, steps) = ((position + SAME_BAR).floor(), metre.steps_per_bar().clamp(1, MOST_STEPS));
        let chords =
            std::array::from_fn(|step| chart.progression.at(bar + step.min(steps) as f64 / steps as f64));
        Self { bar, steps, key: chart.key, chords, is_typed }
    }

    /// `None` outside its bar.
    pub fn at(&self, position: f64) -> Option<Backing> {
        let into_bar = position + SAME_BAR - self.bar;
        let chord = *self
            .chords
            .get((into_bar * self.steps as f64) as usize)
            .filter(|_| (0.0..1.0).contains(&into_bar))?;
        Some(Backing { over: ChordScale { key: self.key, chord }, is_typed: self.is_typed })
    }
}
