//! The key and chord that a phrase is played over, when no player is followed.

use crate::music::{MOST_BAR_STEPS, Metre};
use crate::tonal::{Chart, Chord, ChordScale, Key, SAME_BAR};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Backing {
    pub over: ChordScale,
    /// It is the musician's progression, and not that of the place on the map.
    pub is_typed: bool,
}

/// A chart, laid on the bars of the song.
#[derive(Clone, Copy)]
pub(super) struct Laid<'a> {
    pub chart: &'a Chart,
    /// The bar of the song on which it begins.
    pub first_bar: f64,
    pub is_typed: bool,
}

impl Laid<'_> {
    pub fn at(self, bar: f64) -> Backing {
        Backing { over: self.chart.at(bar - self.first_bar), is_typed: self.is_typed }
    }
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

impl Position<'_> {
    pub fn at(first_bar: f64) -> Self {
        Self { first_bar, settled: None, takes_typed: true }
    }
}

/// One bar of a chart, as it stood on the bar line. A change of key or progression waits for the next.
#[derive(Clone, Copy)]
pub(super) struct BarChart {
    /// Counted from the top of the song.
    bar: f64,
    steps: usize,
    key: Key,
    chords: [Chord; MOST_BAR_STEPS],
    is_typed: bool,
}

impl BarChart {
    /// For the bar that holds `position`, which is in bars.
    pub fn new(laid: Laid, position: f64, metre: Metre) -> Self {
        let (bar, steps) = ((position + SAME_BAR).floor(), metre.steps_per_bar().clamp(1, MOST_BAR_STEPS));
        let chords =
            std::array::from_fn(|step| laid.at(bar + step.min(steps) as f64 / steps as f64).over.chord);
        Self { bar, steps, key: laid.chart.key, chords, is_typed: laid.is_typed }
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
