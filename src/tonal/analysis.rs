//! The chords of written music, found with all of it in view.
//!
//! Each beat scores every chord, and the best way through them pays for each change: little on a bar
//! line, and more inside a bar.

use super::{Chord, Key, Progression, Tones, peak};
use crate::music::{EARLY_BEATS, Metre};

/// How much a bass note and a melody's note say of the chord, beside a chord's own note.
const BASS_WEIGHT: f32 = 0.6;
const LEAD_WEIGHT: f32 = 0.35;
/// For a tone of the chord that does not sound. Players leave out the fifth freely.
const MISSING_COST: f32 = 0.3;
const MISSING_FIFTH_COST: f32 = 0.1;
/// For each tone beyond three, and for each outside the key.
const EXTENSION_COST: f32 = 0.25;
const FOREIGN_COST: f32 = 0.2;
/// For a root in the bass: on the bar's first bass note, and elsewhere.
const OPENING_ROOT_GAIN: f32 = 2.0;
const ROOT_GAIN: f32 = 0.4;
/// A melody alone fits several chords; I, IV, V and vi are the likeliest.
const PRIMARY_GAIN: f32 = 0.1;
/// For a change on the bar line, at the half bar, and on any other beat.
const CHANGE_COSTS: [f32; 3] = [0.5, 1.8, 3.0];
/// A chord's lowest note is a bass note if it lies below this, the E under middle C.
const BASS_BELOW: u8 = 52;

#[derive(Debug, Clone, Copy)]
pub struct Sounding {
    pub beat: f64,
    pub length: f64,
    pub pitch: u8,
}

/// The pitched notes of some bars, by what they do in the music.
#[derive(Default)]
pub struct Arrangement {
    pub bass: Vec<Sounding>,
    pub chords: Vec<Sounding>,
    pub lead: Vec<Sounding>,
}

/// What sounds during one beat.
#[derive(Clone, Default)]
struct Beat {
    tones: Tones,
    /// The bass's first note, or else the chords' lowest, and whether it lies in the bass.
    lowest: Option<(u8, bool)>,
}

impl Arrangement {
    pub fn progression(&self, key: Key, metre: Metre, bars: usize) -> Progression {
        let per_bar = (metre.beats_per_bar() / metre.pulse_beats()).round().max(1.0) as usize;
        let beats = self.beats(metre.beats_per_bar() / per_bar as f64, bars * per_bar);
        // A line cannot show a seventh apart from a passing note.
        let candidates: Vec<Chord> =
            Chord::common().take(if self.chords.is_empty() { 24 } else { usize::MAX }).collect();
        let mut totals = vec![0.0; candidates.len()];
        // For each beat, the best chord so far, and which chords were better reached from it than held.
        let mut trail: Vec<(usize, Vec<bool>)> = Vec::new();
        for (index, beat) in beats.iter().enumerate() {
            let (best, into_bar) = (best_of(&totals), index % per_bar);
            let changed = totals[best]
                - CHANGE_COSTS[if into_bar == 0 { 0 } else { 2 - usize::from(2 * into_bar == per_bar) }];
            trail.push((best, totals.iter().map(|&total| changed > total).collect()));
            let opens_bar = beats[index - into_bar..index].iter().all(|earlier| earlier.lowest.is_none());
            for (total, &chord) in totals.iter_mut().zip(&candidates) {
                *total = total.max(changed) + beat.fit(chord, key, opens_bar);
            }
        }
        let mut state = best_of(&totals);
        let mut path = vec![candidates[state]; beats.len()];
        for (chord, (best, changed)) in path.iter_mut().zip(&trail).rev() {
            *chord = candidates[state];
            state = if changed[state] { *best } else { state };
        }
        let mut changes = Vec::new();
        for (index, &chord) in path
            .iter()
            .enumerate()
            .filter(|&(index, &chord)| index % per_bar == 0 || chord != path[index - 1])
        {
            let held = (index..(index / per_bar + 1) * per_bar).take_while(|&later| path[later] == chord);
            let bass = held.filter_map(|later| beats[later].lowest).next().filter(|&(_, in_bass)| in_bass);
            changes.push((index as f64 / per_bar as f64, bass.map_or(chord, |(pitch, _)| chord.over(pitch))));
        }
        Progression::new(changes, bars).unwrap_or_else(|| Progression::steady(key.tonic_triad().into()))
    }

    fn beats(&self, beat_length: f64, count: usize) -> Vec<Beat> {
        let mut beats = vec![Beat::default(); count];
        let groups = [(&self.bass, BASS_WEIGHT), (&self.chords, 1.0), (&self.lead, LEAD_WEIGHT)];
        for (group, (notes, weight)) in groups.into_iter().enumerate() {
            let (mut sounded, mut lowest) = (vec![[0.0f32; 12]; count], vec![None::<u8>; count]);
            for note in notes {
                // A note that is played early, or lifted late, belongs to its own beat alone.
                let start = (note.beat + EARLY_BEATS) / beat_length;
                let end = ((note.beat + note.length - EARLY_BEATS) / beat_length).max(start + 0.01);
                for index in start as usize..(end.ceil() as usize).min(count) {
                    sounded[index][usize::from(note.pitch % 12)] +=
                        (end.min(index as f64 + 1.0) - start.max(index as f64)).max(0.25) as f32;
                    let is_bass = group == 0;
                    lowest[index] = Some(
                        lowest[index]
                            .map_or(note.pitch, |low| if is_bass { low } else { low.min(note.pitch) }),
                    );
                }
            }
            for ((beat, sounded), lowest) in beats.iter_mut().zip(sounded).zip(lowest) {
                // A stab says as much as a pad, and an octave no more than one note.
                let full = peak(&sounded).clamp(f32::MIN_POSITIVE, 1.0);
                beat.tones
                    .iter_mut()
                    .zip(sounded)
                    .for_each(|(tone, share)| *tone += weight * (share / full).min(1.0));
                if group == 0 || (group == 1 && self.bass.is_empty()) {
                    beat.lowest = lowest.map(|pitch| (pitch, group == 0 || pitch < BASS_BELOW));
                }
            }
        }
        beats
    }
}

impl Beat {
    fn fit(&self, chord: Chord, key: Key, opens_bar: bool) -> f32 {
        let all: f32 = self.tones.iter().sum();
        if all == 0.0 {
            return 0.0;
        }
        let mut fit = -all + 3.0 * EXTENSION_COST;
        for tone in chord.tones() {
            let level = self.tones[usize::from(tone)];
            let missing = if tone == (chord.root + 7) % 12 { MISSING_FIFTH_COST } else { MISSING_COST };
            fit += 2.0 * level
                - EXTENSION_COST
                - missing * (1.0 - level).max(0.0)
                - FOREIGN_COST * f32::from(!key.contains(tone));
        }
        let root_gain = match self.lowest.filter(|&(pitch, _)| pitch % 12 == chord.root) {
            Some((_, true)) if opens_bar => OPENING_ROOT_GAIN,
            Some(_) => ROOT_GAIN,
            None => 0.0,
        };
        let is_primary = [0, 5, 7, 9].contains(&((chord.root + 12 - key.major_tonic()) % 12));
        fit + root_gain + PRIMARY_GAIN * f32::from(is_primary)
    }
}

/// The first of the highest, so that a tie goes to the plainest chord.
fn best_of(totals: &[f32]) -> usize {
    super::strongest(totals.iter().copied().enumerate()).unwrap_or(0)
}
