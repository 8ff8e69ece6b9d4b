//! The sources as strikes in cells, beside how each was played.

use std::ops::Range;
use std::sync::Arc;

use super::form::{Form, Grid};
use crate::motifs::{Clip, Motif, Note};
use crate::music::{
    CRASHES, ClipNote, HATS, KICKS, Pitches, Role, SNARES, STEP_BEATS, STEPS_PER_BEAT, TOMS, nearest_step,
};
use crate::tonal::{Chart, ChordScale};

const RIDES: &[u8] = &[51, 53, 59];
/// The drums of each lane. The last has all the rest.
const DRUM_LANES: [&[&[u8]]; 5] = [&[KICKS], &[SNARES], &[HATS, RIDES], &[TOMS, CRASHES], &[]];
/// In each of the first three lanes, the drums that can stand in for one another.
const STAND_INS: [&[u8]; 3] = [KICKS, SNARES, &[22, 42, 44, 51, 59]];
/// A strike that follows another within this and is ahead of its step is part of a roll.
const ROLL_BEATS: Range<f64> = 0.05..0.2;
const AHEAD_BEATS: f64 = 0.07;
const LONGEST_STRUM_BEATS: f64 = 0.5;

/// One part of all the sources in which it plays.
pub(super) struct Palette {
    pub grid: Grid,
    pub patterns: Vec<Pattern>,
    /// Every length that a note has, rising.
    lengths: Vec<f64>,
    /// Every part of a beat on which a note begins, rising.
    places: Vec<f64>,
    /// The least time in which any source strikes a pitch again.
    pub least_repeat: f64,
}

pub(super) struct Pattern {
    /// Exactly as given, but for the keyswitches.
    pub motif: Motif,
    pub keyswitches: Vec<Note>,
    /// By cell, and then in order of time.
    pub strikes: Vec<Strike>,
    pub cells: Vec<Cell>,
    pub form: Form,
    pub lanes: Vec<Lane>,
    pub pitches: Pitches,
    pub mean_velocity: f32,
    /// The least time in which it strikes a pitch twice running.
    pub least_repeat: f64,
    /// A good part of its line is made of repeated notes.
    pub repeats_notes: bool,
    /// Most of what it plays off the beat is in triplets.
    pub shuffles: bool,
    /// For each sixteenth of a beat, how late it usually plays there.
    pub delays: [Option<f64>; STEPS_PER_BEAT],
}

/// One drum, or the notes of a pitched part that begin together.
pub(super) struct Strike {
    pub step: usize,
    cell: usize,
    /// How long after its step it begins. Below 0 if it is early.
    pub delay: f64,
    /// From the bass up, each with how long after the strike it begins.
    pub voices: Vec<(f64, Note)>,
    /// The time until the next in its lane.
    pub room: f64,
    /// It lies on a sixteenth, and is no triplet or part of a roll.
    pub is_plain: bool,
}

#[derive(Clone, Default)]
pub(super) struct Cell {
    pub strikes: Range<usize>,
    /// A bit for each onset.
    pub rhythm: u32,
    /// In a bass, the [`Self::steps`] of the kick that it was played with.
    pub kicks: u32,
    pub feel: Feel,
    /// When its first and last strikes begin, in beats from its start.
    pub onsets: [f32; 2],
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Feel {
    /// Nothing off the beat.
    #[default]
    Either,
    Straight,
    Triplets,
}

#[derive(Clone, Copy)]
pub(super) struct Lane {
    /// The least time between two strikes.
    pub least_room: f32,
    /// The drum that does most of the lane's work.
    pub main_drum: Option<u8>,
}

impl Palette {
    /// The clips have one role, metre and length, and each has the chart of its band.
    pub fn new(sources: &[(&Clip, &Arc<Chart>)]) -> Self {
        let clips: Vec<&Clip> = sources.iter().map(|&(clip, _)| clip).collect();
        let lanes = if clips[0].role == Role::Drums { DRUM_LANES.len() } else { 1 };
        let grid = Grid::new(clips[0].metre, clips[0].bars, lanes);
        let rising = |measure: fn(&ClipNote) -> f64| {
            let mut values: Vec<f64> = clips.iter().flat_map(|clip| &clip.notes).map(measure).collect();
            values.sort_by(f64::total_cmp);
            values.dedup();
            values
        };
        let repeats = |clip: &&Clip| {
            let mut last = [f64::NEG_INFINITY; 128];
            let gaps = clip.notes.iter().map(move |note| {
                note.beat - std::mem::replace(&mut last[usize::from(note.pitch)], note.beat)
            });
            gaps.fold(grid.beats(), f64::min)
        };
        Self {
            grid,
            patterns: sources.iter().map(|&(clip, chart)| Pattern::new(clip, chart, grid)).collect(),
            lengths: rising(|note| note.length),
            places: rising(|note| note.beat.fract()),
            least_repeat: clips.iter().map(repeats).fold(grid.beats(), f64::min),
        }
    }

    /// The nearest time to `beat` that lies in its beat as some source's note does.
    pub fn place_near(&self, beat: f64) -> f64 {
        let (into_beat, count) = (beat - beat.floor(), self.places.len());
        let after = self.places.partition_point(|&place| place < into_beat);
        let below = after.checked_sub(1).map_or(self.places[count - 1] - 1.0, |below| self.places[below]);
        let above = self.places.get(after).copied().unwrap_or(self.places[0] + 1.0);
        beat.floor() + if into_beat - below < above - into_beat { below } else { above }
    }

    /// The longest length that a source has, up to `beats`; or else the shortest.
    pub fn length_within(&self, beats: f64) -> f64 {
        self.lengths[self.lengths.partition_point(|&length| length <= beats + 1e-3).saturating_sub(1)]
    }
}

impl Strike {
    pub fn beat(&self) -> f64 {
        self.step as f64 * STEP_BEATS + self.delay
    }

    pub fn pitches(&self) -> Pitches {
        self.voices.iter().map(|(_, note)| note.pitch).collect()
    }

    /// The note that carries a line of this role.
    pub fn line_note(&self, role: Role) -> &Note {
        &self.voices[if role == Role::Bass { 0 } else { self.voices.len() - 1 }].1
    }

    pub fn length(&self) -> f64 {
        self.voices.iter().map(|(late, note)| late + note.length).fold(0.0, f64::max)
    }

    /// Whether it is a whole chord.
    pub fn is_block(&self) -> bool {
        self.voices.len() > 2
    }
}

impl Pattern {
    fn new(clip: &Clip, chart: &Arc<Chart>, grid: Grid) -> Self {
        let strikes = strikes(clip, grid);
        let notes = strikes.iter().flat_map(|strike| &strike.voices).map(|&(_, note)| note).collect();
        let lanes: Vec<Lane> = (0..grid.lanes).map(|lane| Lane::new(&strikes, lane, grid)).collect();
        let cells: Vec<Cell> =
            grid.cells().map(|cell| Cell::new(&strikes, cell, lanes[grid.lane_of(cell)], grid)).collect();
        let rhythms: Vec<u32> = cells.iter().map(|cell| cell.rhythm).collect();
        let with_feel = |feel: Feel| cells.iter().filter(|cell| cell.feel == feel).count();
        let usual_delay = |sixteenth: usize| {
            let there =
                strikes.iter().filter(|strike| strike.is_plain && strike.step % STEPS_PER_BEAT == sixteenth);
            let mut delays: Vec<f64> = there.map(|strike| strike.delay).collect();
            delays.sort_by(f64::total_cmp);
            delays.get(delays.len() / 2).copied()
        };
        let repeats =
            strikes.iter().zip(strikes.iter().cycle().skip(1)).filter(|(a, b)| a.pitches() == b.pitches());
        Self {
            motif: Motif::new(notes, clip.role, chart.clone()),
            keyswitches: clip.keyswitches.iter().map(|&note| Note::new(note, Note::KEYSWITCH_LANE)).collect(),
            form: Form::new(grid, &rhythms),
            pitches: clip.notes.iter().map(|note| note.pitch).collect(),
            mean_velocity: clip.notes.iter().map(|note| f32::from(note.velocity)).sum::<f32>()
                / clip.notes.len() as f32,
            repeats_notes: 4 * repeats.clone().count() >= strikes.len(),
            least_repeat: repeats.map(|(strike, _)| strike.room).fold(grid.beats(), f64::min),
            shuffles: with_feel(Feel::Triplets) > with_feel(Feel::Straight),
            delays: std::array::from_fn(usual_delay),
            strikes,
            cells,
            lanes,
        }
    }

    pub fn role(&self) -> Role {
        self.motif.role()
    }

    /// The key and chord that it is written over on this step.
    pub fn over(&self, step: usize, grid: Grid) -> ChordScale {
        self.motif.chart().at(grid.bar_at(step))
    }

    pub fn strikes_in(&self, cell: usize) -> &[Strike] {
        &self.strikes[self.cells[cell].strikes.clone()]
    }

    /// Its strike on this step of this cell.
    pub fn strike_on(&self, cell: usize, step: usize) -> Option<&Strike> {
        self.strikes_in(cell).iter().find(|strike| strike.step == step)
    }

    /// In a pitched part, the strikes from the last on or before `step` backwards, round the loop.
    pub fn strikes_back_from(&self, step: usize) -> impl DoubleEndedIterator<Item = &Strike> + Clone {
        let (until, after) =
            self.strikes.split_at(self.strikes.partition_point(|strike| strike.step <= step));
        after.iter().chain(until).rev()
    }
}

impl Lane {
    fn new(strikes: &[Strike], lane: usize, grid: Grid) -> Self {
        let own = || strikes.iter().filter(|strike| grid.lane_of(strike.cell) == lane);
        let hits = |&pitch: &u8| own().filter(|strike| strike.voices[0].1.pitch == pitch).count();
        let stand_ins = STAND_INS.get(lane).filter(|_| grid.lanes > 1).copied().unwrap_or_default();
        // Drums of one lane may be struck together.
        let rooms = own().map(|strike| strike.room as f32).filter(|&room| room > ROLL_BEATS.start as f32);
        Self {
            least_room: rooms.fold(grid.beats() as f32, f32::min),
            main_drum: stand_ins.iter().copied().filter(|pitch| hits(pitch) > 0).max_by_key(hits),
        }
    }
}

impl Cell {
    /// A bit for each of its two steps that is struck.
    pub fn steps(&self) -> u32 {
        u32::from(self.rhythm & 0x5555_5555 != 0) | u32::from(self.rhythm & 0xAAAA_AAAA != 0) << 1
    }

    fn new(strikes: &[Strike], cell: usize, lane: Lane, grid: Grid) -> Self {
        let index = |cell: usize| strikes.partition_point(|strike| strike.cell < cell);
        let (mut own, first_step) =
            (Self { strikes: index(cell)..index(cell + 1), ..Self::default() }, grid.first_step(cell));
        for strike in &strikes[own.strikes.clone()] {
            let note = strike.voices[0].1;
            let drum =
                if grid.lanes == 1 || lane.main_drum == Some(note.pitch) { 0 } else { 1 + note.pitch % 7 };
            let bit = 1 << (2 * usize::from(drum) + strike.step - first_step);
            let onset = (strike.beat() - first_step as f64 * STEP_BEATS) as f32;
            own.onsets = [if own.rhythm == 0 { onset } else { own.onsets[0] }, onset];
            // A second onset on a step has a bit in the upper half.
            own.rhythm |= if own.rhythm & bit == 0 { bit } else { bit << 16 };
            own.feel = match own.feel {
                _ if note.is_triplet() => Feel::Triplets,
                Feel::Either if strike.step % STEPS_PER_BEAT != 0 || !strike.is_plain => Feel::Straight,
                feel => feel,
            };
        }
        own
    }
}

fn strikes(clip: &Clip, grid: Grid) -> Vec<Strike> {
    let is_drums = clip.role == Role::Drums;
    let lane_of = |pitch: u8| {
        let has = |families: &&[&[u8]]| families.iter().any(|family| family.contains(&pitch));
        DRUM_LANES.iter().position(has).unwrap_or(usize::MAX).min(grid.lanes - 1)
    };
    // Each note with the time that it is heard at: an early downbeat comes before the loop.
    let heard = |note: &ClipNote| {
        let is_early = nearest_step(note.beat) == grid.steps();
        (ClipNote { beat: note.beat - if is_early { grid.beats() } else { 0.0 }, ..*note }, *note)
    };
    let mut notes: Vec<(ClipNote, ClipNote)> = clip.notes.iter().map(heard).collect();
    notes.sort_by(|a, b| lane_of(a.0.pitch).cmp(&lane_of(b.0.pitch)).then(a.0.by_beat_and_pitch(&b.0)));

    let mut strikes = Vec::new();
    for lane in notes.chunk_by(|a, b| lane_of(a.0.pitch) == lane_of(b.0.pitch)) {
        let strums = lane.chunk_by(|a, b| !is_drums && a.0.is_struck_with(&b.0));
        let groups: Vec<_> = strums
            .flat_map(|strum| {
                let stretch = |note: &ClipNote| ((note.beat - strum[0].0.beat) / LONGEST_STRUM_BEATS) as u32;
                strum.chunk_by(move |a, b| stretch(&a.0) == stretch(&b.0))
            })
            .collect();
        for (index, group) in groups.iter().enumerate() {
            let beat = group[0].0.beat;
            let gap = |from: usize, to: usize| {
                groups[to % groups.len()][0].0.beat - groups[from % groups.len()][0].0.beat
            };
            let room = gap(index, index + 1) + if index + 1 == groups.len() { grid.beats() } else { 0.0 };
            let in_roll = ROLL_BEATS.contains(&gap(index + groups.len() - 1, index).rem_euclid(grid.beats()));
            let is_ahead = nearest_step(beat) as f64 * STEP_BEATS - beat > AHEAD_BEATS;
            let (step, beat) = match nearest_step(beat).checked_sub(usize::from(in_roll && is_ahead)) {
                Some(step) => (step, beat),
                None => (grid.steps() - 1, beat + grid.beats()),
            };
            let mut voices: Vec<(f64, Note)> = group
                .iter()
                .map(|(heard, note)| (heard.beat - group[0].0.beat, Note::new(*note, 0)))
                .collect();
            voices.sort_by_key(|(_, note)| note.pitch);
            for (voice, (_, note)) in (0..).zip(&mut voices) {
                note.lane = Note::lane_for(clip.role, note.pitch, voice);
            }
            let is_plain = !in_roll && !ROLL_BEATS.contains(&room) && !voices[0].1.is_triplet();
            let (cell, delay) =
                (grid.cell_at(lane_of(group[0].0.pitch), step), beat - step as f64 * STEP_BEATS);
            strikes.push(Strike { step, cell, delay, voices, room, is_plain });
        }
    }
    strikes.sort_by_key(|strike| (strike.cell, strike.step));
    strikes
}
