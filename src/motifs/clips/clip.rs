//! A musician's material: whole bars of one part in one metre.

use std::collections::BTreeMap;

use crate::motifs::options::LONGEST_NOTE_BEATS;
use crate::music::EARLY_BEATS;
use crate::music::{DRUM_CHANNEL, Metre, MidiNote, nearest_step, playable};
use crate::tonal::Key;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum, serde::Serialize), serde(rename_all = "snake_case"))]
pub enum Kind {
    Pitched,
    Drums,
}

impl Kind {
    /// The channel on which General MIDI expects it, counted from 0.
    pub fn channel(self) -> u8 {
        if self == Self::Drums { DRUM_CHANNEL } else { 0 }
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(if *self == Self::Drums { "drums" } else { "pitched" })
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ClipNote {
    pub beat: f64,
    pub length: f64,
    pub pitch: u8,
    pub velocity: u8,
}

impl From<&MidiNote> for ClipNote {
    fn from(&MidiNote { beat, length, pitch, velocity, .. }: &MidiNote) -> Self {
        Self { beat, length: length.min(LONGEST_NOTE_BEATS), pitch, velocity }
    }
}

/// The steps and pitches of a motif, sorted: enough to tell a repeat, or a neighbour in a song.
pub(crate) type Outline = Vec<(usize, u8)>;

/// A clip of any length. Training cuts those that are longer than the map's loop.
#[derive(Debug, Clone, PartialEq)]
pub struct Clip {
    pub name: String,
    /// Where on the map it should lie, each axis from 0 to 1; by default wherever it fits best.
    pub place: Option<[f32; 2]>,
    pub(crate) kind: Kind,
    pub(crate) metre: Metre,
    pub(crate) bars: usize,
    /// That of the whole song, which two bars seldom show.
    pub(crate) key: Key,
    pub(crate) notes: Vec<ClipNote>,
    /// What comes before and after it, if it was cut from a song.
    pub(crate) context: Option<[Outline; 2]>,
    /// Its first bar in the song, counted from 0, if it is only a passage of one.
    pub(crate) first_bar: Option<usize>,
    /// The file does not say where its bars are, so no note can be early for one.
    pub(crate) unbarred: bool,
}

impl Clip {
    /// The notes start within the `bars`.
    pub fn new(name: &str, kind: Kind, metre: Metre, bars: usize, mut notes: Vec<ClipNote>) -> Self {
        notes.sort_by(|a, b| a.beat.total_cmp(&b.beat).then(a.pitch.cmp(&b.pitch)));
        let key = Key::of_notes(notes.iter().map(|note| (note.pitch, note.length)));
        let name = name.to_owned();
        Self {
            name,
            place: None,
            kind,
            metre,
            bars,
            key,
            notes,
            context: None,
            first_bar: None,
            unbarred: false,
        }
    }

    /// What was played over `bars`, with beat 0 at the first bar line. Notes from before and after
    /// may be included.
    ///
    /// An early downbeat moves onto the bar line. The downbeat that a player strikes again as the
    /// loop closes is dropped, unless the first one is missing.
    pub fn played(name: &str, kind: Kind, metre: Metre, bars: usize, played: &[MidiNote]) -> Self {
        let beats = bars as f64 * metre.beats_per_bar();
        let opened = played.iter().any(|note| note.beat.abs() < EARLY_BEATS);
        let mut notes: Vec<ClipNote> = Vec::new();
        for note in played.iter().map(ClipNote::from) {
            let closing = (note.beat - beats).abs() < EARLY_BEATS;
            let beat = if closing && !opened { note.beat - beats } else { note.beat };
            if beat > -EARLY_BEATS && beat <= beats - EARLY_BEATS {
                let length = note.length.clamp(EARLY_BEATS / 10.0, beats - beat.max(0.0));
                notes.push(ClipNote { beat: beat.max(0.0), length, ..note });
            }
        }
        Self::new(name, kind, metre, bars, notes)
    }

    /// Sorted by beat and pitch.
    pub fn notes(&self) -> &[ClipNote] {
        &self.notes
    }

    /// Whether bars of this metre are whole sixteenths, from one beat to sixteen.
    pub(crate) fn takes(metre: Metre) -> bool {
        [1, 2, 4, 8, 16].contains(&metre.denominator) && (1.0..=16.0).contains(&metre.beats_per_bar())
    }

    pub(crate) fn beats(&self) -> f64 {
        self.bars as f64 * self.metre.beats_per_bar()
    }

    /// Why no map can hold the clip.
    pub(crate) fn fault(&self) -> Option<String> {
        let playable = |note: &ClipNote| {
            (0.0..self.beats()).contains(&note.beat)
                && (f64::MIN_POSITIVE..=LONGEST_NOTE_BEATS).contains(&note.length)
                && note.pitch < 128
                && (1..128).contains(&note.velocity)
        };
        if !Self::takes(self.metre) {
            Some(format!("a map takes bars of 1 to 16 beats in whole sixteenths, not {}", self.metre))
        } else if self.notes.is_empty() {
            Some("has no notes".to_owned())
        } else {
            (!self.notes.iter().all(playable)).then(|| "has notes that cannot be played".to_owned())
        }
    }

    pub(crate) fn outline(&self) -> Outline {
        let steps = nearest_step(self.beats());
        let mut outline: Outline =
            self.notes.iter().map(|note| (nearest_step(note.beat) % steps, note.pitch)).collect();
        outline.sort_unstable();
        outline
    }

    /// The stretches of `bars` that have notes, each named for its first bar.
    pub(crate) fn cut(&self, bars: usize) -> Vec<Self> {
        let beats = bars as f64 * self.metre.beats_per_bar();
        let early = if self.unbarred { 0.0 } else { EARLY_BEATS };
        let last = self.bars.div_ceil(bars) - 1;
        let mut stretches: BTreeMap<usize, Vec<ClipNote>> = BTreeMap::new();
        for note in &self.notes {
            let own = (note.beat / beats) as usize;
            // An early downbeat goes with the bar that it opens, and wraps to that loop's end.
            let index = (((note.beat + early) / beats) as usize).min(last);
            let beat = (note.beat - own as f64 * beats).clamp(0.0, beats.next_down());
            stretches.entry(index).or_default().push(ClipNote { beat, ..*note });
        }
        let piece = |(index, notes)| {
            let first_bar = self.first_bar.unwrap_or(0) + index * bars;
            let name = format!("{} bar {}", self.name, first_bar + 1);
            let piece = Self::new(&name, self.kind, self.metre, bars, notes);
            (index, Self { key: self.key, first_bar: Some(first_bar), ..piece })
        };
        let pieces: BTreeMap<usize, Self> = stretches.into_iter().map(piece).collect();
        let outlines: BTreeMap<usize, Outline> =
            pieces.iter().map(|(&index, piece)| (index, piece.outline())).collect();
        let outline = |index| outlines.get(&index).cloned().unwrap_or_default();
        let in_context = |(index, piece): (usize, Self)| Self {
            context: Some([outline(index.wrapping_sub(1)), outline(index + 1)]),
            ..piece
        };
        pieces.into_iter().map(in_context).collect()
    }

    /// How often it comes round in a loop of `bars`: after the fewest bars of rest that let it repeat.
    pub(crate) fn period(&self, bars: usize) -> usize {
        (self.bars..bars).find(|&period| bars.is_multiple_of(period)).unwrap_or(bars)
    }

    /// The notes over a loop of `bars`.
    pub(crate) fn looped(&self, bars: usize, semitones: i32) -> Vec<ClipNote> {
        let period = self.period(bars);
        let period_beats = period as f64 * self.metre.beats_per_bar();
        let last_beat = (bars as f64 * self.metre.beats_per_bar()).next_down();
        let pass = |repeat: usize| {
            self.notes.iter().map(move |note| ClipNote {
                beat: (note.beat + repeat as f64 * period_beats).min(last_beat),
                pitch: playable(i32::from(note.pitch) + semitones),
                ..*note
            })
        };
        (0..bars / period).flat_map(pass).collect()
    }
}
