//! One loop of notes, as the sequencer plays it.

use std::sync::Arc;

use super::options::MOST_NOTES_IN_CLIP;
use crate::music::{ClipNote, MidiNote, Role, STEP_BEATS, nearest_step};
use crate::tonal::Chart;

/// The Density at which a motif plays as written.
pub(super) const WRITTEN_DENSITY: f32 = 0.5;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Note {
    /// From 0 up to the loop's length, microtiming included. A note ahead of the downbeat wraps to
    /// the end.
    pub beat: f64,
    /// May ring past the loop's end.
    pub length: f64,
    pub pitch: u8,
    pub velocity: u8,
    /// The step that the note belongs to, without microtiming. It can equal the loop's length.
    pub grid_beat: f64,
    /// The voice counted from the bass, or the drum's note number. Below 128.
    pub lane: u8,
    /// In semitones; 0 except under the Euclidean metric.
    pub microtone: f32,
    /// The lowest Density at which the note sounds: written notes up to 0.5, extra ones above.
    pub density: f32,
}

impl From<&Note> for ClipNote {
    fn from(&Note { beat, length, pitch, velocity, .. }: &Note) -> Self {
        Self { beat, length, pitch, velocity }
    }
}

impl Note {
    /// No voice of a chord is this high, and no kit has this drum.
    pub const KEYSWITCH_LANE: u8 = 127;

    /// On the sixteenth that it is nearest to, unless it is plainly a triplet.
    pub(super) fn new(ClipNote { beat, length, pitch, velocity }: ClipNote, lane: u8) -> Self {
        let [straight, triplet] = [4.0, 6.0].map(|per_beat: f64| (beat * per_beat).round() / per_beat);
        let grid_beat =
            if (beat - triplet).abs() < 0.4 * (beat - straight).abs() { triplet } else { straight };
        Self { beat, length, pitch, velocity, grid_beat, lane, microtone: 0.0, density: 0.0 }
    }

    /// Each drum has a lane, and each `voice` of a pitched part, counted from the bass.
    pub(super) fn lane_for(role: Role, pitch: u8, voice: usize) -> u8 {
        let lane = if role == Role::Drums { pitch.into() } else { voice };
        lane.min(usize::from(Self::KEYSWITCH_LANE - 1)) as u8
    }

    pub fn is_triplet(&self) -> bool {
        self.grid_beat != nearest_step(self.grid_beat) as f64 * STEP_BEATS
    }

    /// Whether it switches a sampler's articulation, and so must keep its pitch.
    pub fn is_keyswitch(&self) -> bool {
        self.lane == Self::KEYSWITCH_LANE
    }

    /// Whether it sounds at the default Density.
    pub fn is_written(&self) -> bool {
        self.density <= WRITTEN_DENSITY
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Motif {
    notes: Vec<Note>,
    role: Role,
    chart: Arc<Chart>,
    mean_pitch: f32,
    /// The mean of the top notes of its whole chords.
    pub(super) top_pitch: f32,
}

impl Motif {
    pub(crate) fn new(mut notes: Vec<Note>, role: Role, chart: Arc<Chart>) -> Self {
        notes.sort_by(|a, b| a.beat.total_cmp(&b.beat).then(a.pitch.cmp(&b.pitch)));
        let mut motif = Self { notes, role, chart, mean_pitch: 0.0, top_pitch: 0.0 };
        let played: Vec<ClipNote> = motif.played().map(ClipNote::from).collect();
        let chords = played.chunk_by(ClipNote::is_struck_with).filter(|strike| strike.len() > 2);
        let tops: Vec<u8> = chords.filter_map(|chord| chord.iter().map(|note| note.pitch).max()).collect();
        motif.mean_pitch =
            played.iter().map(|note| f32::from(note.pitch)).sum::<f32>() / played.len().max(1) as f32;
        motif.top_pitch = if tops.is_empty() {
            motif.mean_pitch
        } else {
            tops.iter().copied().map(f32::from).sum::<f32>() / tops.len() as f32
        };
        motif
    }

    pub fn role(&self) -> Role {
        self.role
    }

    pub fn rests(&self) -> bool {
        self.notes.is_empty()
    }

    /// The key and the chords that it is written over.
    pub fn chart(&self) -> &Arc<Chart> {
        &self.chart
    }

    /// Written and extra notes together, sorted by beat.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The notes that sound at the default Density.
    pub fn written(&self) -> impl Iterator<Item = &Note> + Clone {
        self.notes.iter().filter(|note| note.is_written())
    }

    /// The written notes that are music, and no keyswitches.
    pub fn played(&self) -> impl Iterator<Item = &Note> + Clone {
        self.written().filter(|note| !note.is_keyswitch())
    }

    /// Of the played notes; 0 if there are none.
    pub fn mean_pitch(&self) -> f32 {
        self.mean_pitch
    }

    /// The written notes, moved to start at `first_beat`.
    pub fn midi_notes(&self, first_beat: f64, channel: u8) -> impl Iterator<Item = MidiNote> {
        self.written().map(move |&Note { beat, length, pitch, velocity, .. }| MidiNote {
            beat: first_beat + beat,
            length,
            pitch,
            velocity,
            channel,
        })
    }

    /// Whether the sequencer can play every note in a loop of this length.
    pub(super) fn fits(&self, beats: f64) -> bool {
        let fits = |note: &Note| {
            (0.0..beats).contains(&note.beat)
                && note.grid_beat <= beats
                && (note.grid_beat - note.beat).abs() <= STEP_BEATS
                && (f64::MIN_POSITIVE..=ClipNote::LONGEST_BEATS).contains(&note.length)
                && (note.pitch | note.velocity | note.lane) < 128
                && note.velocity > 0
                && note.microtone.abs() <= 1.0
                && note.density <= 1.0
        };
        self.notes.len() <= 4 * MOST_NOTES_IN_CLIP && self.notes.iter().all(fits)
    }
}
