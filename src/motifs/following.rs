//! Playing a motif over other chords, as its role asks. Never allocates, and looks no further than a bar.

use super::{Motif, Note};
use crate::music::{ClipNote, Metre, Pitches, Role, STEP_BEATS, nearest_where, playable};
use crate::tonal::{Chord, ChordScale, revoiced};

/// The bass's lowest E. A figure goes up where down would take its root below this.
const LOWEST_ROOT: u8 = 28;
/// A note no longer than this, off the beat, may pass between chord tones.
const PASSING_BEATS: f64 = 0.55;
/// The top voice of a revoiced chord keeps this much of its distance from where it usually lies.
const TOP_SEMITONES: f32 = 1.0;
/// A melody's note that lasts this long is heard against the chord, on any beat.
const STRESSED_BEATS: f64 = 0.9;

/// The harmony where a note falls.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Moment {
    pub over: ChordScale,
    /// The chord begins here.
    pub is_change: bool,
    /// The bass note of another chord that is due within a beat.
    pub next_bass: Option<u8>,
}

impl Moment {
    /// On this `beat` of a loop. `other_at` gives the chord on a beat, unless it is that of `over`.
    pub fn new(beat: f64, over: ChordScale, metre: Metre, other_at: impl Fn(f64) -> Option<Chord>) -> Self {
        let next_bass = other_at(metre.next_pulse(beat)).map(|chord| chord.bass);
        Self { over, is_change: other_at(beat - STEP_BEATS).is_some(), next_bass }
    }
}

impl Motif {
    /// What one of its notes was written over.
    pub fn written_over(&self, note: &Note, metre: Metre) -> ChordScale {
        self.chart().at(note.grid_beat / metre.beats_per_bar())
    }

    /// The pitch of one of its notes at another `moment`. Over its own chord it stays as written.
    pub fn pitch_at(&self, note: &Note, metre: Metre, moment: Moment) -> u8 {
        let (written, over) = (self.written_over(note, metre), moment.over);
        if written.chord == over.chord && written.key.shares_tones_with(over.key) {
            return note.pitch;
        }
        self.pitch_as(self.role(), note, metre, moment)
    }

    pub(super) fn pitch_as(&self, role: Role, note: &Note, metre: Metre, moment: Moment) -> u8 {
        match role {
            _ if note.is_keyswitch() => note.pitch,
            Role::Drums => note.pitch,
            Role::Bass => self.bass_pitch(note, metre, moment),
            Role::Chords => self.chord_pitch(note, metre, moment.over),
            Role::Lead => {
                let pitch = self.chart().key.carry_tune(note.pitch, moment.over.key);
                moment.over.bend(pitch, is_stressed(note.grid_beat, note.length, metre))
            }
        }
    }

    /// The figure moves with the root. It opens each bar and chord on the root, and leaves the chord only
    /// to step on to its next note.
    fn bass_pitch(&self, note: &Note, metre: Metre, Moment { over, is_change, next_bass }: Moment) -> u8 {
        let written = self.written_over(note, metre);
        let pitch = written.carry_figure(note.pitch, over, self.bass_lift(note, metre));
        if is_change || note.grid_beat % metre.beats_per_bar() == 0.0 {
            return nearest_where(pitch, |near| near % 12 == over.chord.bass);
        }
        let later = &self.notes()[self.notes().partition_point(|other| other.beat <= note.beat)..];
        let next = later.iter().chain(self.notes()).find(|other| other.is_written() && !other.is_keyswitch());
        let steps_on = next.is_some_and(|next| (1..=2).contains(&next.pitch.abs_diff(note.pitch)));
        let passes = steps_on && note.length <= PASSING_BEATS && note.grid_beat % metre.pulse_beats() != 0.0;
        let bar_of = |note: &Note| (note.grid_beat / metre.beats_per_bar()).floor();
        let leads_to = next.filter(|next| {
            self.written_over(next, metre).chord != written.chord
                || bar_of(next) != bar_of(note)
                || next.beat <= note.beat
        });
        match next_bass.zip(leads_to) {
            _ if !passes || written.holds(note.pitch) => over.nearest_tone(pitch),
            // It steps onto the next chord's bass from the side that it was written on.
            Some((bass, next)) => {
                let aim = playable(i32::from(next.pitch) + self.bass_lift(next, metre).round() as i32);
                let goal = nearest_where(aim, |near| near % 12 == bass);
                let from = playable(i32::from(goal) + i32::from(note.pitch) - i32::from(next.pitch));
                nearest_where(from, |near| {
                    (1..=2).contains(&near.abs_diff(goal)) && over.scale().contains(near)
                })
            }
            _ if written.scale().contains(note.pitch) => pitch,
            _ => nearest_where(pitch, |near| over.scale().contains(near)),
        }
    }

    /// The semitones that bring the figure around `note` into the motif's register, and keep its root on the bass.
    fn bass_lift(&self, note: &Note, metre: Metre) -> f32 {
        let (bass, figure) = (self.written_over(note, metre).chord.bass, self.figure_around(note, metre));
        let root = figure.iter().find(|pitch| pitch % 12 == bass).or(figure.lowest()).unwrap_or(note.pitch);
        let floor = f32::from(LOWEST_ROOT.min(root)) + 5.6 - f32::from(root);
        (self.mean_pitch() - figure.mean()).max(floor)
    }

    /// Each chord is voiced around the motif's own register, so its voices move by the shortest way. A
    /// broken chord is voiced as one, and a bare fifth moves with the root.
    fn chord_pitch(&self, note: &Note, metre: Metre, over: ChordScale) -> u8 {
        let strike = self.strike_of(note);
        if strike.classes().len() > 2 {
            let height = strike.highest().map_or(0.0, f32::from) - self.top_pitch;
            return revoiced(
                note.pitch,
                strike,
                height.clamp(-TOP_SEMITONES, TOP_SEMITONES) - height,
                over.chord,
            );
        }
        let figure = self.figure_around(note, metre);
        let lift = self.mean_pitch() - figure.mean();
        if figure.classes().len() > 2 {
            revoiced(note.pitch, figure, lift, over.chord)
        } else {
            over.nearest_tone(self.written_over(note, metre).carry_figure(note.pitch, over, lift))
        }
    }

    /// The pitches that are written in the bar of `note`, over its chord.
    fn figure_around(&self, note: &Note, metre: Metre) -> Pitches {
        let (bar, chord) = (metre.beats_per_bar(), self.written_over(note, metre).chord);
        let start = (note.grid_beat / bar).floor() * bar;
        let index = |beat: f64| self.notes().partition_point(|other| other.grid_beat < beat);
        let in_bar = self.notes().get(index(start)..index(start + bar)).unwrap_or_default().iter();
        let belongs = |other: &&Note| {
            other.is_written() && !other.is_keyswitch() && self.written_over(other, metre).chord == chord
        };
        in_bar.filter(belongs).map(|other| other.pitch).chain([note.pitch]).collect()
    }

    /// The pitches that are struck with `note`.
    fn strike_of(&self, note: &Note) -> Pitches {
        let index = |beat: f64| self.notes().partition_point(|other| other.beat < beat);
        let near = self.notes()[index(note.beat - 0.5)..index(note.beat + 0.5)].iter();
        let (mut strike, mut last) = (Pitches::NONE, None::<ClipNote>);
        for other in near.filter(|other| other.is_written() == note.is_written() && !other.is_keyswitch()) {
            if last.replace(other.into()).is_some_and(|last| !last.is_struck_with(&other.into())) {
                if other.beat > note.beat {
                    break;
                }
                strike = Pitches::NONE;
            }
            strike = strike.with(Pitches::of(other.pitch));
        }
        strike.with(Pitches::of(note.pitch))
    }
}

/// Whether a melody's note on this beat is heard against the chord.
pub(super) fn is_stressed(beat: f64, length: f64, metre: Metre) -> bool {
    length >= STRESSED_BEATS || metre.is_strong(beat) && length > 0.5 * STRESSED_BEATS
}
