//! Telling drums, bass, chords and lead apart, since DAWs export them all on channel 1.

use std::ops::RangeInclusive;

use super::hints::{Corrections, Neighbours};
use super::{keyswitches, names};
use crate::music::{CYMBALS, ClipNote, HATS, KICKS, Kind, Pitches, Role, SNARES, TOMS, Track, nearest_step};

pub(super) const BASS_PROGRAMS: RangeInclusive<u8> = 32..=39;
/// The numbers of GS drum kits, which a file may also set on a channel other than 10.
const KIT_PROGRAMS: [u8; 8] = [0, 8, 16, 24, 25, 26, 40, 48];
/// From the hat's edge of Roland kits to the second ride.
const KIT_PITCHES: RangeInclusive<u8> = 22..=59;
const MAIN_DRUMS: &[&[u8]] = &[KICKS, SNARES, HATS, CYMBALS, TOMS];
const SHORT_BEATS: f64 = 0.5;
/// A note this short only triggers a sample.
const TRIGGER_BEATS: f64 = 0.05;
/// A line is a bass if its middle note lies below the first of these, and may be one up to the second.
const BASS_BELOW: [u8; 2] = [48, 60];
const LOWEST_LEAD: u8 = 40;

/// Goes by the channel, the track's name and the file's, and then by the notes. The folder's name and the
/// clips in it choose among the roles that the notes allow. `file_name` is empty if it cannot be this part's.
/// Also says whether the role is a guess from the notes.
pub(super) fn role_of(
    part: &Track,
    file_name: &str,
    corrections: &Corrections,
    neighbours: &Neighbours,
) -> (Role, bool) {
    let notes: Vec<ClipNote> = part.notes.iter().map(ClipNote::from).collect();
    let mut roles = possible_roles(&notes, part.program);
    let mut named = part.drums.then_some(Role::Drums).or(names::role(&part.name));
    // A file's name may be a song's title, so it makes drums only of what could be a drum rack.
    let could_be_a_rack = roles.contains(&Role::Drums) || share(&notes, |note| note.pitch <= 59) == 1.0;
    named = named.or(names::role(file_name).filter(|&role| role != Role::Drums || could_be_a_rack));
    let is_instrument = names::is_instrument(&part.name) || names::is_instrument(file_name);
    let kind =
        corrections.kind.or((is_instrument && named.is_none() && roles.len() > 1).then_some(Kind::Pitched));
    match kind {
        Some(Kind::Drums) => roles = vec![Role::Drums],
        Some(Kind::Pitched) => roles = pitched_roles(&notes, part.program),
        None => {}
    }
    let named = named.filter(|role| kind.is_none_or(|kind| kind == role.kind()));
    let allowed = |role: Option<Role>| role.filter(|role| roles.contains(role));
    let told = corrections.role.or(named).or(allowed(names::role(&neighbours.folder_name)));
    (told.or(allowed(neighbours.role)).unwrap_or(roles[0]), told.is_none() && corrections.kind.is_none())
}

/// In a file whose bass has a bass's program, short notes on the main drums under a kit's are a second kit.
pub(super) fn is_second_kit(part: &Track, all: &[Track]) -> bool {
    let has =
        |track: &Track, programs: &dyn Fn(u8) -> bool| !track.drums && track.program.is_some_and(programs);
    let plays_main_drums = || {
        let notes: Vec<ClipNote> = part.notes.iter().map(ClipNote::from).collect();
        let kit = Kit::new(&notes);
        kit.has_short_notes() && kit.share_on(&[KICKS, SNARES, HATS, TOMS, &[49]]) >= 0.9
    };
    has(part, &|program| KIT_PROGRAMS.contains(&program))
        && all.iter().any(|other| has(other, &|program| BASS_PROGRAMS.contains(&program)))
        && names::role(&part.name).is_none()
        && plays_main_drums()
}

/// The role of notes that are known to be of this kind.
pub(crate) fn role_of_notes(kind: Kind, notes: &[ClipNote]) -> Role {
    if kind == Kind::Drums { Role::Drums } else { pitched_roles(notes, None)[0] }
}

/// The likeliest first, and never none.
fn possible_roles(notes: &[ClipNote], program: Option<u8>) -> Vec<Role> {
    let (kit, pitched) = (Kit::new(notes), pitched_roles(notes, program));
    if program.is_some_and(|program| !KIT_PROGRAMS.contains(&program)) || !kit.has_short_notes() {
        pitched
    } else if kit.is_layered() {
        vec![Role::Drums]
    } else if kit.is_triggered(program.is_some())
        || kit.is_played_on_pads()
        || kit.is_a_linear_beat()
        || kit.is_a_fill()
    {
        [vec![Role::Drums], pitched].concat()
    } else if kit.used.len() <= 3 || kit.share_on(MAIN_DRUMS) == 1.0 {
        [pitched, vec![Role::Drums]].concat()
    } else {
        pitched
    }
}

fn pitched_roles(notes: &[ClipNote], program: Option<u8>) -> Vec<Role> {
    let switches = keyswitches::of(notes);
    let notes: Vec<ClipNote> = notes.iter().filter(|note| !switches.has(note.pitch)).copied().collect();
    let mut pitches: Vec<u8> = notes.iter().map(|note| note.pitch).collect();
    let leaps =
        pitches.windows(2).filter(|pair| pair[0].abs_diff(pair[1]) >= 3).count() as f32 / notes.len() as f32;
    pitches.sort_unstable();
    let middle = pitches.get(pitches.len() / 2).copied().unwrap_or(0);
    let [in_pairs, in_chords] = thickness(&notes);
    let beats =
        notes.iter().map(ClipNote::end).fold(0.0, f64::max) - notes.first().map_or(0.0, |note| note.beat);
    let is_arpeggio = leaps >= 0.85 && notes.len() as f64 >= 1.9 * beats;
    let is_bass = match program {
        Some(program) if BASS_PROGRAMS.contains(&program) => middle < BASS_BELOW[1],
        Some(1..) => middle < LOWEST_LEAD,
        _ => middle < BASS_BELOW[0],
    };
    let likeliest = if in_chords >= 0.4 || in_pairs >= 0.6 || is_arpeggio && !is_bass {
        Role::Chords
    } else if is_bass {
        Role::Bass
    } else {
        Role::Lead
    };
    let others = [
        (Role::Bass, middle < BASS_BELOW[1] && in_chords < 0.4),
        (Role::Chords, leaps >= 0.5 && middle >= LOWEST_LEAD || in_pairs >= 0.3),
        (Role::Lead, middle >= LOWEST_LEAD && in_chords < 0.6),
    ];
    let others = others.into_iter().filter(|&(role, possible)| possible && role != likeliest);
    [likeliest].into_iter().chain(others.map(|(role, _)| role)).collect()
}

/// The shares of the notes that sound with at least one other tone, and with at least two.
fn thickness(notes: &[ClipNote]) -> [f32; 2] {
    let (mut sounding_until, mut counts) = ([f64::MIN; 12], [0.0; 2]);
    for strike in notes.chunk_by(ClipNote::is_struck_with) {
        for note in strike {
            let until = &mut sounding_until[usize::from(note.pitch % 12)];
            *until = until.max(note.end());
        }
        // Legato overlaps a little, and is still a line.
        let tones =
            sounding_until.iter().filter(|&&until| until > strike[0].beat + strike[0].length / 2.0).count();
        for (count, least) in counts.iter_mut().zip([2, 3]) {
            *count += if tones >= least { strike.len() as f32 / notes.len() as f32 } else { 0.0 };
        }
    }
    counts
}

fn share<T>(items: &[T], counts: impl Fn(&T) -> bool) -> f32 {
    items.iter().filter(|item| counts(item)).count() as f32 / items.len().max(1) as f32
}

/// Notes, looked at as if they were drums.
struct Kit<'a> {
    notes: &'a [ClipNote],
    /// The pitches of each sixteenth that has any.
    strokes: Vec<Pitches>,
    used: Pitches,
}

impl<'a> Kit<'a> {
    fn new(notes: &'a [ClipNote]) -> Self {
        let pitches = |notes: &[ClipNote]| notes.iter().map(|note| note.pitch).collect();
        let strokes =
            notes.chunk_by(|a, b| nearest_step(a.beat) == nearest_step(b.beat)).map(pitches).collect();
        Self { notes, strokes, used: pitches(notes) }
    }

    fn share_on(&self, families: &[&[u8]]) -> f32 {
        share(self.notes, |note| families.iter().any(|family| family.contains(&note.pitch)))
    }

    fn has_short_notes(&self) -> bool {
        share(self.notes, |note| note.length <= SHORT_BEATS) >= 0.75
    }

    /// Limbs meet on some strokes and not on others; a line never does, and a chord always.
    fn is_layered(&self) -> bool {
        let sizes = [2, 3].map(|size| share(&self.strokes, |stroke| stroke.len() >= size));
        let is_general_midi = self.share_on(MAIN_DRUMS) >= 0.85;
        // A bass or guitar doubles at the octave, fifth or fourth.
        let is_doubled = |stroke: &Pitches| {
            stroke.iter().all(|pitch| [0, 5, 7].contains(&((pitch - stroke.lowest().unwrap_or(0)) % 12)))
        };
        let layers = share(&self.strokes, |stroke| !is_doubled(stroke));
        let is_low = share(self.notes, |note| KIT_PITCHES.contains(&note.pitch)) >= 0.85;
        let keeps_time = |pitch: u8| {
            share(&self.strokes, |stroke| stroke.has(pitch)) >= 0.7
                && share(&self.strokes, |&stroke| stroke == Pitches::of(pitch)) >= 0.2
        };
        let has_timekeeper = is_low && self.used.len() <= 8 && self.used.iter().skip(2).any(keeps_time);
        let kinds_of_stroke =
            self.strokes.iter().any(|stroke| stroke.len() != self.strokes[0].len() || stroke.len() == 2);
        sizes[0] >= 0.1
            && sizes[1] < 0.7
            && kinds_of_stroke
            && (is_general_midi && layers >= 0.08 || has_timekeeper && sizes[1] < 0.2)
    }

    fn is_triggered(&self, has_kit_program: bool) -> bool {
        share(self.notes, |note| note.length <= TRIGGER_BEATS) >= 0.75
            && (has_kit_program
                || self.used.len() <= 4
                || self.used.lowest().is_some_and(|lowest| KIT_PITCHES.contains(&lowest)))
    }

    /// A pad gives every stroke one length, however freely it is played.
    fn is_played_on_pads(&self) -> bool {
        let longest = self.notes.iter().map(|note| note.length).fold(0.0, f64::max);
        let is_free = |note: &ClipNote| (12.0 * note.beat - (12.0 * note.beat).round()).abs() > 0.05;
        let velocities: Pitches = self.notes.iter().map(|note| note.velocity).collect();
        self.share_on(MAIN_DRUMS) >= 0.85
            && share(self.notes, |note| note.length > 0.9 * longest) >= 0.5
            && share(self.notes, is_free) >= 0.6
            && velocities.len() >= (self.notes.len() / 2).min(10)
    }

    /// Kick, snare and closed hat in turn. A bass line does not dwell on the tritone above C.
    fn is_a_linear_beat(&self) -> bool {
        self.used.has(36)
            && self.share_on(&[&[42]]) >= 0.25
            && self.share_on(&[&[36, 38, 40, 42, 44, 46]]) >= 0.9
    }

    /// A few strokes on each drum, round the kit.
    fn is_a_fill(&self) -> bool {
        let repeats = self.strokes.windows(2).filter(|pair| pair[0] == pair[1]).count();
        self.share_on(&[&[38], TOMS]) >= 0.9
            && self.used.has(38)
            && 2 * repeats >= self.strokes.len()
            && self.used.iter().all(|pitch| self.share_on(&[&[pitch]]) < 0.4)
    }
}
