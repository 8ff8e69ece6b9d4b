//! Chords in time, and the way that they are typed.

use std::str::FromStr;

use super::{Chord, ChordScale, Key, NoChord};

/// A position this near below a change, in bars, is on it.
pub(crate) const SAME_BAR: f64 = 1e-6;
/// The most equal parts that a typed bar has.
const MOST_PARTS: usize = crate::music::MOST_BAR_STEPS;

/// Whole bars of chords that repeat. Times are in bars, so it fits any metre. Reading it never allocates.
#[derive(Debug, Clone, PartialEq)]
pub struct Progression {
    /// In order, from bar 0, and no two in a row alike.
    changes: Vec<(f64, Chord)>,
    bars: usize,
}

/// A progression in its key.
#[derive(Debug, Clone, PartialEq)]
pub struct Chart {
    pub key: Key,
    pub progression: Progression,
}

impl Chart {
    /// The tonic chord throughout.
    pub fn steady(key: Key) -> Self {
        Self { key, progression: Progression::steady(key.tonic_triad().into()) }
    }

    pub fn transposed(&self, semitones: i32) -> Self {
        let key = Key { tonic: (i32::from(self.key.tonic) + semitones).rem_euclid(12) as u8, ..self.key };
        Self { key, progression: self.progression.transposed(semitones) }
    }

    /// What is played over this many bars from the start.
    pub fn at(&self, bar: f64) -> ChordScale {
        ChordScale { key: self.key, chord: self.progression.at(bar) }
    }
}

impl From<Progression> for Chart {
    fn from(progression: Progression) -> Self {
        Self { key: progression.key(), progression }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ProgressionError {
    #[error(transparent)]
    NoChord(#[from] NoChord),
    #[error("a progression begins with a chord; write it as \"Am F C G\" or \"C . G . | Am\"")]
    Empty,
    #[error("a progression has at most {} bars of {MOST_PARTS} chords", Progression::MOST_BARS)]
    TooLong,
}

impl Progression {
    /// Longer than any song's form.
    pub const MOST_BARS: usize = 1024;

    /// From changes in order of time. The first holds from the start. `None` if there is none.
    pub fn new(changes: impl IntoIterator<Item = (f64, Chord)>, bars: usize) -> Option<Self> {
        let mut changes: Vec<_> = changes.into_iter().filter(|&(bar, _)| bar < bars as f64).collect();
        changes.dedup_by_key(|&mut (_, chord)| chord);
        changes.first_mut()?.0 = 0.0;
        Some(Self { changes, bars })
    }

    pub fn steady(chord: Chord) -> Self {
        Self { changes: vec![(0.0, chord)], bars: 1 }
    }

    pub fn bars(&self) -> usize {
        self.bars
    }

    pub fn changes(&self) -> &[(f64, Chord)] {
        &self.changes
    }

    /// The chord this many bars from the start.
    pub fn at(&self, bar: f64) -> Chord {
        let bar = (bar + SAME_BAR).rem_euclid(self.bars as f64);
        self.changes[self.changes.partition_point(|&(from, _)| from <= bar).saturating_sub(1)].1
    }

    /// The bar at which the chord next changes, counted on from `bar`. `None` if it never does.
    pub fn next_change(&self, bar: f64) -> Option<f64> {
        let (into, chord) = ((bar + SAME_BAR).rem_euclid(self.bars as f64), self.at(bar));
        let later = self.changes[self.changes.partition_point(|&(from, _)| from <= into)..].iter().copied();
        let next_round = self.changes.iter().map(|&(from, chord)| (from + self.bars as f64, chord));
        later.chain(next_round).find(|&(_, next)| next != chord).map(|(from, _)| bar + SAME_BAR - into + from)
    }

    /// The `bars` bars from `first_bar` on, going round as often as needed.
    pub fn passage(&self, first_bar: usize, bars: usize) -> Self {
        let first = (first_bar % self.bars) as f64;
        let passed = self.changes.partition_point(|&(bar, _)| bar <= first + SAME_BAR);
        let change = |index: usize| {
            let (bar, chord) = self.changes[index % self.changes.len()];
            (bar + (index / self.changes.len() * self.bars) as f64 - first, chord)
        };
        let later = (passed..).map(change).take_while(|&(bar, _)| bar < bars as f64);
        let mut changes: Vec<_> = [(0.0, self.at(first))].into_iter().chain(later).collect();
        changes.dedup_by_key(|&mut (_, chord)| chord);
        Self { changes, bars }
    }

    /// Its shortest beginning that, repeated, gives all of it: twice or more, or else in whole phrases.
    pub fn shortest(&self) -> Self {
        let repeats = |short: &Self| {
            let whole = short.passage(0, self.bars).changes;
            let same = |(a, b): (&(f64, Chord), &(f64, Chord))| a.1 == b.1 && (a.0 - b.0).abs() < SAME_BAR;
            whole.len() == self.changes.len() && whole.iter().zip(&self.changes).all(same)
        };
        let lengths = (1..self.bars).filter(|&bars| 2 * bars <= self.bars || bars.is_multiple_of(4));
        let mut beginnings = lengths.map(|bars| self.passage(0, bars));
        beginnings.find(repeats).unwrap_or_else(|| self.clone())
    }

    pub fn transposed(&self, semitones: i32) -> Self {
        let changes = self.changes.iter().map(|&(bar, chord)| (bar, chord.transposed(semitones))).collect();
        Self { changes, bars: self.bars }
    }

    pub fn key(&self) -> Key {
        Key::of_loop(self.tones())
    }

    /// The tones of each chord in turn, with the bars for which they sound.
    pub fn tones(&self) -> impl Iterator<Item = (u8, f64)> {
        let ends = self.changes.iter().skip(1).map(|&(bar, _)| bar).chain([self.bars as f64]);
        let tones = |(&(from, chord), until): (&(f64, Chord), f64)| {
            chord.tones().map(move |tone| (tone, until - from))
        };
        self.changes.iter().zip(ends).flat_map(tones)
    }
}

/// As it is typed, with flats in a flat key.
impl std::fmt::Display for Progression {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let flats = self.key().has_flats();
        let bar = |bar: usize| {
            let inside = self.passage(bar, 1);
            let is_whole = |parts: f64| (parts - parts.round()).abs() < 1e-3;
            let divides = |&parts: &usize| inside.changes.iter().all(|&(at, _)| is_whole(at * parts as f64));
            let parts = (1..MOST_PARTS).find(divides).unwrap_or(MOST_PARTS);
            let chord = |part: usize| inside.at(part as f64 / parts as f64);
            let word = |part| {
                if part > 0 && chord(part) == chord(part - 1) {
                    ".".to_owned()
                } else {
                    chord(part).spelt(flats)
                }
            };
            (0..parts).map(word).collect::<Vec<_>>().join(" ")
        };
        let bars: Vec<String> = (0..self.bars).map(bar).collect();
        match &bars[..] {
            [only] if only.contains(' ') => write!(out, "{only} |"),
            _ => {
                out.write_str(&bars.join(if bars.iter().any(|bar| bar.contains(' ')) { " | " } else { " " }))
            }
        }
    }
}

/// A chord a bar, or with `|` between bars, each bar shared evenly. A `.` or `%` holds the chord before it.
impl FromStr for Progression {
    type Err = ProgressionError;

    fn from_str(text: &str) -> Result<Self, ProgressionError> {
        fn words(text: &str) -> impl Iterator<Item = &str> {
            text.split(|letter: char| letter.is_whitespace() || letter == ',').filter(|word| !word.is_empty())
        }
        let bars: Vec<Vec<&str>> = if text.contains('|') {
            text.split('|').map(|bar| words(bar).collect::<Vec<_>>()).filter(|bar| !bar.is_empty()).collect()
        } else {
            words(text).map(|word| vec![word]).collect()
        };
        if bars.len() > Self::MOST_BARS || bars.iter().any(|bar| bar.len() > MOST_PARTS) {
            return Err(ProgressionError::TooLong);
        }
        let mut changes = Vec::new();
        for (index, bar) in bars.iter().enumerate() {
            for (part, word) in bar.iter().enumerate().filter(|(_, word)| ![".", "%"].contains(word)) {
                changes.push((index as f64 + part as f64 / bar.len() as f64, word.parse()?));
            }
        }
        let opens = changes.first().is_some_and(|&(bar, _)| bar == 0.0);
        Self::new(changes, bars.len()).filter(|_| opens).ok_or(ProgressionError::Empty)
    }
}
