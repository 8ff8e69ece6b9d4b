//! A musician's material: whole bars of one part in one metre.

use super::{Excerpt, role_of_notes};
use crate::music::{ClipNote, EARLY_BEATS, Kind, Metre, MidiNote, Role, nearest_step, playable};
use crate::tonal::{Arrangement, Chart, Key};

/// The steps and pitches of a motif, sorted: enough to tell a repeat, or a neighbour in a song.
pub(crate) type Outline = Vec<(usize, u8)>;

/// A clip of any length.
#[derive(Debug, Clone, PartialEq)]
pub struct Clip {
    /// That of its file, or of its track where the file has several parts.
    pub name: String,
    pub(crate) role: Role,
    pub(crate) metre: Metre,
    pub(crate) bars: usize,
    /// Its key, and the chords of all the parts that it was played with.
    pub(crate) chart: Chart,
    pub(crate) notes: Vec<ClipNote>,
    /// Notes that switch a sampler's articulation. Nothing moves them, and they count for nothing.
    pub(crate) keyswitches: Vec<ClipNote>,
    /// It belongs to another section, and fills a gap in this one.
    pub(crate) is_borrowed: bool,
    /// If it was brought into the editor from a file.
    pub excerpt: Option<Excerpt>,
}

impl Clip {
    /// The notes start within the `bars`, and give the key and the chords.
    pub fn new(name: &str, role: Role, metre: Metre, bars: usize, mut notes: Vec<ClipNote>) -> Self {
        notes.sort_by(ClipNote::by_beat_and_pitch);
        let key = Key::of_loop(notes.iter().map(|note| (note.pitch, note.length)));
        Self::charted(name, role, metre, bars, notes, Chart::steady(key)).read_as(role, key)
    }

    /// As [`Self::new`], where the key and the chords are known.
    pub fn charted(
        name: &str,
        role: Role,
        metre: Metre,
        bars: usize,
        mut notes: Vec<ClipNote>,
        chart: Chart,
    ) -> Self {
        notes.sort_by(ClipNote::by_beat_and_pitch);
        Self {
            name: name.to_owned(),
            role,
            metre,
            bars,
            chart,
            notes,
            keyswitches: Vec::new(),
            is_borrowed: false,
            excerpt: None,
        }
    }

    /// The same notes in this role and key, with the chords that they then imply.
    pub fn read_as(self, role: Role, key: Key) -> Self {
        Self { role, chart: Arrangement::chart_of(role, &self.notes, key, self.metre, self.bars), ..self }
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
        notes.sort_by(ClipNote::by_beat_and_pitch);
        Self::new(name, role_of_notes(kind, &notes), metre, bars, notes)
    }

    pub fn role(&self) -> Role {
        self.role
    }

    pub fn is_borrowed(&self) -> bool {
        self.is_borrowed
    }

    pub fn key(&self) -> Key {
        self.chart.key
    }

    pub fn bars(&self) -> usize {
        self.bars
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
                && (f64::MIN_POSITIVE..=ClipNote::LONGEST_BEATS).contains(&note.length)
                && note.pitch < 128
                && (1..128).contains(&note.velocity)
        };
        if !Self::takes(self.metre) {
            Some(format!("a map takes bars of 1 to 16 beats in whole sixteenths, not {}", self.metre))
        } else if self.notes.is_empty() {
            Some("has no notes".to_owned())
        } else {
            (!self.notes.iter().chain(&self.keyswitches).all(playable))
                .then(|| "has notes that cannot be played".to_owned())
        }
    }

    /// How hard it drives: its strikes a bar, each by its velocity.
    pub(crate) fn energy(&self) -> f32 {
        let strikes = self.notes.chunk_by(|a, b| self.role != Role::Drums && a.is_struck_with(b));
        strikes.map(|strike| f32::from(strike[0].velocity)).sum::<f32>() / self.bars as f32
    }

    pub(crate) fn outline(&self) -> Outline {
        let steps = nearest_step(self.beats());
        let mut outline: Outline =
            self.notes.iter().map(|note| (nearest_step(note.beat) % steps, note.pitch)).collect();
        outline.sort_unstable();
        outline
    }

    /// The `bars` from `first` on, if they have notes. A note that is no more than `early` ahead of a bar
    /// line goes with the bar that it opens, and wraps to the passage's end.
    pub(crate) fn passage(&self, first: usize, bars: usize, early: f64) -> Option<Self> {
        let bar_beats = self.metre.beats_per_bar();
        let (start, beats) = (first as f64 * bar_beats, bars as f64 * bar_beats);
        let index = |beat: f64| self.notes.partition_point(|note| note.beat + early < beat);
        let own = self.notes.get(index(start)..index(self.beats().min(start + beats)))?;
        // The clip's own early downbeat has wrapped to its end already.
        let wrapped = &self.notes[if first == 0 { index(self.beats()) } else { self.notes.len() }..];
        let moved = |(note, start): (&ClipNote, f64)| {
            let beat = note.beat - start + if note.beat < start { beats } else { 0.0 };
            ClipNote { beat: beat.clamp(0.0, beats.next_down()), ..*note }
        };
        let notes =
            own.iter().map(|note| (note, start)).chain(wrapped.iter().map(|note| (note, self.beats())));
        let notes: Vec<ClipNote> = notes.map(moved).collect();
        // A remainder at the end is no longer than it is.
        let left = self.bars.checked_sub(first)?.min(bars);
        let bars = if notes.iter().all(|note| note.beat < left as f64 * bar_beats) { left } else { bars };
        (!notes.is_empty()).then(|| {
            let chart = Chart { progression: self.chart.progression.passage(first, bars), ..self.chart };
            Self {
                keyswitches: Self::switches_within(&self.keyswitches, start, bars as f64 * bar_beats),
                excerpt: self.excerpt.clone().map(|own| Excerpt { first_bar: own.first_bar + first, ..own }),
                ..Self::charted(&self.name, self.role, self.metre, bars, notes, chart)
            }
        })
    }

    /// The keyswitches of the `beats` from `start` on. The last one before them still holds, so it moves
    /// onto their first beat.
    pub(super) fn switches_within(switches: &[ClipNote], start: f64, beats: f64) -> Vec<ClipNote> {
        let first = switches.partition_point(|switch| switch.beat <= start).saturating_sub(1);
        let moved = switches[first..].iter().take_while(|switch| switch.beat < start + beats).map(|switch| {
            let beat = (switch.beat - start).clamp(0.0, beats.next_down());
            ClipNote { beat, length: switch.length.min(beats - beat), ..*switch }
        });
        moved.collect()
    }

    /// How often it comes round in a loop of `bars`: after the fewest bars of rest that let it repeat.
    pub(crate) fn period(&self, bars: usize) -> usize {
        (self.bars..bars).find(|&period| bars.is_multiple_of(period)).unwrap_or(bars)
    }

    /// The clip over a loop of `bars`, moved by `semitones` unless it is drums.
    pub(crate) fn looped(&self, bars: usize, semitones: i32) -> Self {
        let period = self.period(bars);
        let period_beats = period as f64 * self.metre.beats_per_bar();
        let last_beat = (bars as f64 * self.metre.beats_per_bar()).next_down();
        let repeated = |notes: &[ClipNote], semitones: i32| {
            let pass = |repeat: usize| {
                notes.iter().map(move |note| ClipNote {
                    beat: (note.beat + repeat as f64 * period_beats).min(last_beat),
                    pitch: playable(i32::from(note.pitch) + semitones),
                    ..*note
                })
            };
            (0..bars / period).flat_map(pass).collect()
        };
        let progression = self.chart.progression.passage(0, period).passage(0, bars);
        Self {
            bars,
            chart: Chart { progression, ..self.chart }.transposed(semitones),
            notes: repeated(&self.notes, if self.role == Role::Drums { 0 } else { semitones }),
            keyswitches: repeated(&self.keyswitches, 0),
            ..self.clone()
        }
    }
}
