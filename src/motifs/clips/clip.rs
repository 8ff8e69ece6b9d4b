//! A musician's material: whole bars of one part in one metre.

use std::collections::BTreeMap;

use super::role_of_notes;
use crate::music::{ClipNote, EARLY_BEATS, Kind, Metre, MidiNote, Role, nearest_step, playable};
use crate::tonal::{Arrangement, Chart, Key};

/// What the key of a song adds to its fit in a passage of it, which must differ plainly to be in another.
const SONG_KEY_FIT: f32 = 0.12;

/// The steps and pitches of a motif, sorted: enough to tell a repeat, or a neighbour in a song.
pub(crate) type Outline = Vec<(usize, u8)>;

/// A clip of any length. Training cuts those that are longer than the map's loop.
#[derive(Debug, Clone, PartialEq)]
pub struct Clip {
    pub name: String,
    /// Where on the map it should lie, each axis from 0 to 1; by default wherever it fits best.
    pub place: Option<[f32; 2]>,
    pub(crate) role: Role,
    pub(crate) metre: Metre,
    pub(crate) bars: usize,
    /// Its key, and the chords of all the parts that it was played with.
    pub(crate) chart: Chart,
    pub(crate) notes: Vec<ClipNote>,
    /// Notes that switch a sampler's articulation. Nothing moves them, and they count for nothing.
    pub(crate) keyswitches: Vec<ClipNote>,
    /// What comes before and after it, if it was cut from a song.
    pub(crate) context: Option<[Outline; 2]>,
    /// Its first bar in the song, counted from 0, if it is only a passage of one.
    pub(crate) first_bar: Option<usize>,
    /// The file does not say where its bars are, so no note can be early for one.
    pub(crate) unbarred: bool,
    /// The musician has given the key, so it holds for every passage.
    pub(crate) key_is_given: bool,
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
            place: None,
            role,
            metre,
            bars,
            chart,
            notes,
            keyswitches: Vec::new(),
            context: None,
            first_bar: None,
            unbarred: false,
            key_is_given: false,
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

    pub fn is_like(&self, kind: Kind, metre: Metre) -> bool {
        (self.role.kind(), self.metre) == (kind, metre)
    }

    pub fn role(&self) -> Role {
        self.role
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

    pub(crate) fn outline(&self) -> Outline {
        let steps = nearest_step(self.beats());
        let mut outline: Outline =
            self.notes.iter().map(|note| (nearest_step(note.beat) % steps, note.pitch)).collect();
        outline.sort_unstable();
        outline
    }

    /// The stretches of `bars` that have notes, each named for its first bar.
    pub fn cut(&self, bars: usize) -> Vec<Self> {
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
        let piece = |(index, notes)| (index, self.piece(index * bars, bars, notes));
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

    /// The `bars` from `first` on, which hold these `notes`. A remainder at the end is no longer than it is.
    fn piece(&self, first: usize, bars: usize, notes: Vec<ClipNote>) -> Self {
        let bar_beats = self.metre.beats_per_bar();
        let left = (self.bars - first).min(bars);
        let bars = if notes.iter().all(|note| note.beat < left as f64 * bar_beats) { left } else { bars };
        let progression = self.chart.progression.passage(first, bars);
        let chords = progression.tones().map(|(tone, bars)| (tone, bars * bar_beats / 2.0));
        let heard = chords.chain(notes.iter().map(|note| (note.pitch, note.length)));
        let own = Key::likeliest(heard, |key| SONG_KEY_FIT * f32::from(key == self.chart.key));
        let key =
            if self.key_is_given || own.shares_tones_with(self.chart.key) { self.chart.key } else { own };
        let first_bar = self.first_bar.unwrap_or(0) + first;
        let name = format!("{} bar {}", self.name, first_bar + 1);
        Self {
            keyswitches: Self::switches_within(
                &self.keyswitches,
                first as f64 * bar_beats,
                bars as f64 * bar_beats,
            ),
            first_bar: Some(first_bar),
            ..Self::charted(&name, self.role, self.metre, bars, notes, Chart { key, progression })
        }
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

    /// The clip over a loop of `bars`, moved by `semitones`.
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
            notes: repeated(&self.notes, semitones),
            keyswitches: repeated(&self.keyswitches, 0),
            ..self.clone()
        }
    }
}
