//! Telling the notes that switch a sampler's articulation from those that it plays.

use crate::music::{ClipNote, Pitches};

/// No instrument goes below the piano's lowest A, and no bass below its lowest E.
const LOWEST_PIANO_KEY: u8 = 21;
const LOWEST_BASS_STRING: u8 = 28;
/// Samplers keep their switches under this C, or from this one up.
const LOW_SWITCHES_BELOW: u8 = 36;
const HIGH_SWITCHES_FROM: u8 = 96;
/// A line does not leap this far, with nothing between.
const GAP_SEMITONES: u8 = 17;
const GAP_BELOW_THE_PIANO_SEMITONES: u8 = 5;

/// The pitches of a pitched part that are keyswitches. Its notes are in order.
pub(super) fn of(notes: &[ClipNote]) -> Pitches {
    let used: Pitches = notes.iter().map(|note| note.pitch).collect();
    let gaps = || used.iter().zip(used.iter().skip(1));
    let is_low_gap = |&(below, above): &(u8, u8)| match below {
        ..LOWEST_PIANO_KEY => above - below >= GAP_BELOW_THE_PIANO_SEMITONES,
        _ => below < LOW_SWITCHES_BELOW && above - below >= GAP_SEMITONES,
    };
    let is_high_gap =
        |&(below, above): &(u8, u8)| above >= HIGH_SWITCHES_FROM && above - below >= GAP_SEMITONES;
    let low = gaps()
        .filter(is_low_gap)
        .last()
        .map(|(below, _)| used.iter().filter(|&pitch| pitch <= below).collect());
    let high =
        gaps().find(is_high_gap).map(|(_, above)| used.iter().filter(|&pitch| pitch >= above).collect());
    low.into_iter().chain(high).filter(|&far| !are_music(far, notes)).fold(Pitches::NONE, Pitches::with)
}

/// Far notes are music if there are many, if they double the others, or if they are the bass of chords.
fn are_music(far: Pitches, notes: &[ClipNote]) -> bool {
    let (outside, inside): (Vec<ClipNote>, Vec<_>) = notes.iter().partition(|note| far.has(note.pitch));
    let is_doubled = |note: &&ClipNote| {
        let from = inside.partition_point(|other| other.beat < note.beat - 0.5);
        let mut near = inside[from..].iter().take_while(|other| other.beat <= note.beat + 0.5).take(16);
        near.any(|other| other.pitch % 12 == note.pitch % 12)
    };
    let doubles = outside.len() > 1 && 4 * outside.iter().filter(is_doubled).count() >= 3 * outside.len();
    let has_chords = 2 * inside.chunk_by(ClipNote::is_struck_with).count() <= inside.len();
    let in_the_bass = far.iter().all(|pitch| (LOWEST_BASS_STRING..LOW_SWITCHES_BELOW).contains(&pitch));
    outside.len() > inside.len() || doubles || has_chords && in_the_bass
}
