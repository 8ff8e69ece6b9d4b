//! The chords of written music, found with all of it in view.
//!
//! Each beat scores every chord, and the best way through them pays for each change: little on a bar
//! line, and more inside a bar.

use super::evidence::{Evidence, Paths, spell};
use super::{Chart, Key, Progression, Tones, Triad, peak};
use crate::music::{ClipNote, EARLY_BEATS, Metre, Role};

/// How much a bass note and a melody's note say of the chord, beside a chord's own note.
const BASS_WEIGHT: f32 = 0.3;
const LEAD_WEIGHT: f32 = 0.25;
/// The first bass note of a bar counts this many times.
const OPENING_WEIGHT: f32 = 2.0;
/// A melody alone fits several chords; I, IV, V and vi are the likeliest.
const PRIMARY_GAIN: f32 = 0.03;
/// For a change on the bar line, at the half bar, and on any other beat.
const BAR_COST: f32 = 0.3;
const HALF_COST: f32 = 1.2;
const BEAT_COST: f32 = 2.0;
/// With no chord part, a change inside a bar costs this many times more: a riff is not a run of chords.
const LINE_CAUTION: f32 = 2.5;
/// A chord's lowest note is a bass note if it lies below this, the E under middle C.
const BASS_BELOW: u8 = 52;

/// The pitched notes of some bars, by what they do in the music.
#[derive(Default)]
pub struct Arrangement {
    bass: Vec<ClipNote>,
    chords: Vec<ClipNote>,
    lead: Vec<ClipNote>,
}

/// What sounds during one beat.
#[derive(Clone, Default)]
struct Beat {
    evidence: Evidence,
    /// The tones of the chord parts alone: a line cannot show a seventh apart from a passing note.
    chord_tones: Tones,
    /// The first note in the bass.
    bass: Option<u8>,
}

impl Arrangement {
    /// Adds a part, with beat 0 on a bar line. Drums say nothing of the chords.
    pub fn add(&mut self, role: Role, notes: &[ClipNote]) {
        match role {
            Role::Drums => {}
            Role::Bass => self.bass.extend(notes),
            Role::Chords => self.chords.extend(notes),
            Role::Lead => self.lead.extend(notes),
        }
    }

    /// The chords that one part implies alone. Drums have none, and no key.
    pub fn chart_of(role: Role, notes: &[ClipNote], key: Key, metre: Metre, bars: usize) -> Chart {
        let mut arrangement = Self::default();
        arrangement.add(role, notes);
        let key = if role == Role::Drums { Key::default() } else { key };
        Chart { key, progression: arrangement.progression(key, metre, bars) }
    }

    pub fn progression(&self, key: Key, metre: Metre, bars: usize) -> Progression {
        if self.bass.is_empty() && self.chords.is_empty() && self.lead.is_empty() {
            return Chart::steady(key).progression;
        }
        let per_bar = (metre.beats_per_bar() / metre.pulse_beats()).round().max(1.0) as usize;
        let beats = self.beats(metre.beats_per_bar() / per_bar as f64, bars * per_bar);
        let path =
            likeliest_triads(&beats, key, per_bar, if self.chords.is_empty() { LINE_CAUTION } else { 1.0 });
        let mut changes = Vec::new();
        let mut first = 0;
        for held in path.chunks(per_bar).flat_map(|bar| bar.chunk_by(|a, b| a == b)) {
            let beats = &beats[first..first + held.len()];
            let tones = std::array::from_fn(|tone| beats.iter().map(|beat| beat.chord_tones[tone]).sum());
            let bass = beats.iter().find_map(|beat| beat.bass);
            // A bar in which nothing is struck holds the chord before it.
            if first == 0 || path[first - 1] != held[0] || bass.is_some() || peak(&tones) > 0.0 {
                changes.push((first as f64 / per_bar as f64, spell(held[0], &tones, bass)));
            }
            first += held.len();
        }
        Progression::new(changes, bars).unwrap_or_else(|| Chart::steady(key).progression)
    }

    fn beats(&self, beat_length: f64, count: usize) -> Vec<Beat> {
        let mut beats = vec![Beat::default(); count];
        let [bass, chords, lead] =
            [&self.bass, &self.chords, &self.lead].map(|notes| sounded(notes, beat_length, count));
        for (index, beat) in beats.iter_mut().enumerate() {
            let (bass, chords, lead) = (&bass[index], &chords[index], &lead[index]);
            beat.chord_tones = chords.tones;
            // With no other part, a melody is all that there is to go by.
            let lead_weight =
                if self.bass.is_empty() && self.chords.is_empty() { 2.0 * LEAD_WEIGHT } else { LEAD_WEIGHT };
            beat.evidence.tones = std::array::from_fn(|tone| {
                chords.tones[tone] + BASS_WEIGHT * bass.tones[tone] + lead_weight * lead.tones[tone]
            });
            let lowest = chords.lowest.filter(|_| self.bass.is_empty());
            beat.bass = bass.first.or(lowest.filter(|&pitch| pitch < BASS_BELOW));
            if let Some(pitch) = beat.bass.or(lowest) {
                beat.evidence.bass[usize::from(pitch % 12)] = if beat.bass.is_some() { 1.0 } else { 0.6 };
            }
        }
        beats
    }
}

/// What the parts of one role play during a beat.
#[derive(Clone, Default)]
struct Sounded {
    /// The strongest at 1, so that a stab says as much as a pad.
    tones: Tones,
    /// The lowest of the notes that sound first, and of all.
    first: Option<u8>,
    lowest: Option<u8>,
}

fn sounded(notes: &[ClipNote], beat_length: f64, count: usize) -> Vec<Sounded> {
    let mut beats = vec![Sounded::default(); count];
    let mut firsts = vec![(f64::INFINITY, 0); count];
    for note in notes {
        // A note that is played early, or lifted late, belongs to its own beat alone.
        let start = (note.beat + EARLY_BEATS) / beat_length % count as f64;
        let end = start + ((note.length - 2.0 * EARLY_BEATS) / beat_length).max(0.01);
        for index in start as usize..(end.ceil() as usize).min(count) {
            let (beat, from) = (&mut beats[index], start.max(index as f64));
            beat.tones[usize::from(note.pitch % 12)] += (end.min(index as f64 + 1.0) - from).max(0.25) as f32;
            beat.lowest = Some(beat.lowest.map_or(note.pitch, |lowest| lowest.min(note.pitch)));
            let entry = ((4.0 * from).floor(), note.pitch);
            if entry < firsts[index] {
                firsts[index] = entry;
                beat.first = Some(note.pitch);
            }
        }
    }
    for beat in &mut beats {
        let strongest_level = peak(&beat.tones).max(f32::MIN_POSITIVE);
        beat.tones = beat.tones.map(|level| (level / strongest_level).sqrt());
    }
    beats
}

/// The Viterbi path, a triad a beat.
fn likeliest_triads(beats: &[Beat], key: Key, per_bar: usize, caution: f32) -> Vec<Triad> {
    let context = std::array::from_fn(|tone| f32::from(key.contains(tone as u8)));
    let mut paths = Paths::default();
    // For each beat, the best triad before it, and which were better reached from that than held.
    let mut trail: Vec<(Triad, [bool; 24])> = Vec::new();
    for (index, beat) in beats.iter().enumerate() {
        let into_bar = index % per_bar;
        let cost = if into_bar == 0 {
            BAR_COST
        } else if 2 * into_bar == per_bar {
            caution * HALF_COST
        } else {
            caution * BEAT_COST
        };
        trail.push((paths.best(|_| true), paths.allow_change(cost)));
        let mut evidence = beat.evidence;
        if beats[index - into_bar..index].iter().all(|earlier| earlier.bass.is_none()) && beat.bass.is_some()
        {
            evidence.bass = evidence.bass.map(|level| OPENING_WEIGHT * level);
        }
        let mut fits = evidence.fits(&context);
        Triad::all()
            .filter(|&triad| key.has_primary_chord_on(triad.root))
            .for_each(|triad| fits[triad.unit()] += PRIMARY_GAIN);
        paths.hear(&fits, f32::from(peak(&evidence.tones) > 0.0));
    }
    let mut path = vec![paths.best(|_| true); beats.len()];
    for index in (1..beats.len()).rev() {
        let (best, changed) = trail[index];
        path[index - 1] = if changed[path[index].unit()] { best } else { path[index] };
    }
    path
}
