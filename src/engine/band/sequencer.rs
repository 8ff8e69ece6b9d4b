//! Plays one part: each step's notes are planned as it begins, and sent when they are due.

use arrayvec::ArrayVec;

use super::backing::{BarChart, Position};
use super::line::Line;
use crate::controls::Microtones;
use crate::engine::output::{HeldNote, Holder, Outlet, Port};
use crate::engine::time::{Clock, SAME_BEAT, SLACK_BEATS, Time};
use crate::motifs::Note;
use crate::music::{ClipNote, Message, Pitches, Role, STEP_BEATS};

/// More notes than this in a sixteenth are not music.
const MOST_PLANNED: usize = 96;
const LANES: usize = 128;

/// A note in song time, and the motif that it comes from.
#[derive(Clone, Copy)]
struct Planned {
    note: Note,
    written_pitch: u8,
    motif: usize,
}

pub(super) struct Sequencer {
    pub role: Role,
    /// Nothing that belongs before this beat is played: the song began or landed here.
    entry_beat: f64,
    /// The latest first.
    planned: ArrayVec<Planned, MOST_PLANNED>,
    /// Each lane's last planned step and its motif, so that a change of motif never doubles a note.
    lanes: [(f64, usize); LANES],
    /// Where it last sent a bend, while that holds.
    bent: Option<((Port, u8), u16)>,
}

impl Sequencer {
    pub fn new(role: Role) -> Self {
        Self { role, entry_beat: 0.0, planned: ArrayVec::new(), lanes: [(f64::MIN, 0); LANES], bent: None }
    }

    pub fn enter_at(&mut self, beat: f64) {
        *self = Self { entry_beat: beat, bent: self.bent, ..Self::new(self.role) };
    }

    pub fn next_note_beat(&self) -> Option<f64> {
        self.planned.last().map(|planned| planned.note.beat)
    }

    /// Plans the notes of the step that begins on the beat `step`.
    pub fn plan(&mut self, step: f64, line: &Line, settled: Option<&BarChart>, clock: &Clock) {
        let Line { phrase, map, rhythm, .. } = *line;
        // Maps are immutable, so a motif's address tells it from every other.
        let motif = std::ptr::from_ref(rhythm).addr();
        // Reaches back for notes that are played ahead of this step.
        let (from, to) = (step - STEP_BEATS, step + STEP_BEATS - SAME_BEAT);

        let origin = phrase.origin(map.metre(), clock);
        let pass_of = |beat: f64| ((beat - origin) / map.beats()).floor() as i64;
        for pass in pass_of(from)..=pass_of(to) {
            let start = origin + pass as f64 * map.beats();
            let position =
                Position { settled, ..Position::at(phrase.first_bar + (pass * map.bars() as i64) as f64) };
            let first = rhythm.notes().partition_point(|note| start + note.beat < from);
            for note in rhythm.notes()[first..].iter().take_while(|note| start + note.beat < to) {
                let (beat, grid_beat) = (start + note.beat, start + note.grid_beat);
                let (last_step, last_motif) = self.lanes[usize::from(note.lane) % LANES];
                let fresh = grid_beat > last_step + SAME_BEAT;
                let wanted = if beat >= step - SAME_BEAT {
                    fresh || last_motif == motif
                } else {
                    // Its time has passed but its step has not: the phrase only just changed.
                    fresh && grid_beat >= step - SAME_BEAT
                };
                // Hosts may enter a little past a step, but a note ahead of it is gone, as in a clip.
                let slack = if beat < grid_beat - SAME_BEAT { SAME_BEAT } else { SLACK_BEATS };
                if !wanted || beat < self.entry_beat - slack {
                    continue;
                }
                if let Some(shaped) = line.shape(note, note.grid_beat, position) {
                    self.lanes[usize::from(note.lane) % LANES] = (grid_beat.max(last_step), motif);
                    self.insert(Planned {
                        note: Note { beat: (start + shaped.beat).max(step), ..shaped },
                        written_pitch: note.pitch,
                        motif,
                    });
                }
            }
        }
    }

    /// The chord has changed at `time`: a bass or chord that is being held moves onto it. Tones that both
    /// chords have ring on.
    pub fn follow_chord(
        &mut self,
        time: Time,
        line: &Line,
        settled: Option<&BarChart>,
        clock: &Clock,
        outlet: &mut Outlet,
    ) {
        let (Line { phrase, map, rhythm, .. }, role) = (*line, self.role);
        let rings_on = |held: &HeldNote| match held.holder {
            _ if held.port.part != Some(role) => false,
            Holder::Motif { until_beat, lane, .. } => {
                until_beat > time.beat + ClipNote::ENDING_BEATS && lane != Note::KEYSWITCH_LANE
            }
            _ => false,
        };
        let held: Pitches = outlet.held().filter(|held| rings_on(held)).map(|held| held.pitch).collect();
        if held.is_empty() || !matches!(role, Role::Bass | Role::Chords) {
            return;
        }
        let (motif, mut wanted) = (std::ptr::from_ref(rhythm).addr(), Pitches::NONE);
        let into_song = time.beat - phrase.origin(map.metre(), clock);
        let this_pass = ((into_song + SAME_BEAT) / map.beats()).floor();
        for pass in [this_pass - 1.0, this_pass] {
            let position = Position { settled, ..Position::at(phrase.first_bar + pass * map.bars() as f64) };
            let beat = ((into_song - pass * map.beats()) / STEP_BEATS).round() * STEP_BEATS;
            let is_ringing = |note: &&Note| {
                note.grid_beat < beat
                    && note.beat + note.length > beat + ClipNote::ENDING_BEATS
                    && !note.is_keyswitch()
            };
            for note in rhythm.notes().iter().filter(is_ringing).take(MOST_PLANNED) {
                let Some(shaped) = line.shape(note, beat, position) else { continue };
                wanted = wanted.with(Pitches::of(shaped.pitch));
                if !held.has(shaped.pitch) {
                    let length = shaped.beat + shaped.length - beat;
                    self.insert(Planned {
                        note: Note { beat: time.beat, length, ..shaped },
                        written_pitch: note.pitch,
                        motif,
                    });
                }
            }
        }
        outlet.release(time, |held| rings_on(held) && !wanted.has(held.pitch));
    }

    fn insert(&mut self, planned: Planned) {
        let note = planned.note;
        // Fitting a chord can bring two voices onto one pitch, and catching up two strokes onto one beat.
        let unison = |other: &Planned| {
            let fitted =
                other.note.grid_beat == note.grid_beat && other.written_pitch != planned.written_pitch;
            other.note.pitch == note.pitch && (fitted || other.note.beat == note.beat)
        };
        if !self.planned.iter().any(unison) {
            let behind = self.planned.partition_point(|other| other.note.beat > note.beat);
            _ = self.planned.try_insert(behind, planned);
        }
    }

    /// Sends the earliest planned note.
    pub fn send_next(
        &mut self,
        time: Time,
        (port, channel): (Port, u8),
        microtones: Microtones,
        outlet: &mut Outlet,
    ) {
        let Some(Planned { note, motif, .. }) = self.planned.pop() else { return };
        // A voice overlaps itself only where it was written so: not across motifs, nor under an added note.
        outlet.release(time, |held| {
            held.port.part == port.part && matches!(held.holder, Holder::Motif { lane, motif: other, .. } if lane == note.lane && (other != motif || !note.is_written()))
        });
        let microtone = if microtones == Microtones::PitchBend { note.microtone } else { 0.0 };
        self.bend(time, Some((port, channel)), microtone, outlet);
        let holder = Holder::Motif { until_beat: time.beat + note.length, lane: note.lane, motif };
        outlet.start(time, HeldNote { port, channel, pitch: note.pitch, holder }, note.velocity);
        if microtones == Microtones::NoteExpression && note.microtone != 0.0 {
            outlet.send(
                time,
                port,
                Message::Tuning { channel, pitch: note.pitch, cents: (note.microtone * 100.0).round() as i8 },
            );
        }
    }

    /// Ends its notes, and leaves no synth bent.
    pub fn hush(&mut self, time: Time, outlet: &mut Outlet) {
        self.planned.clear();
        outlet.release(time, |held| held.port.part == Some(self.role));
        self.bend(time, None, 0.0, outlet);
    }

    fn bend(&mut self, time: Time, to: Option<(Port, u8)>, semitones: f32, outlet: &mut Outlet) {
        let value =
            (f32::from(Message::NO_BEND) * (1.0 + semitones / Message::BEND_SEMITONES)).round() as u16;
        let bent = to.filter(|_| value != Message::NO_BEND).map(|to| (to, value.min(0x3fff)));
        let before = std::mem::replace(&mut self.bent, bent);
        if let Some(((port, channel), _)) = before.filter(|(old, _)| bent.is_none_or(|(new, _)| new != *old))
        {
            outlet.send(time, port, Message::Bend { channel, value: Message::NO_BEND });
        }
        if let Some(((port, channel), value)) = bent.filter(|_| bent != before) {
            outlet.send(time, port, Message::Bend { channel, value });
        }
    }
}
