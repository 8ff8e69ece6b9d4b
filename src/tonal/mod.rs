//! Keys, scales, chords and Bharucha's networks that hear them.
//!
//! Everything but training is safe on the audio thread: it allocates nothing. Imports no other layer.

mod chord;
mod key;
mod key_finder;
mod scale;

pub use chord::Chord;
pub use key::Key;
pub use scale::Scale;

/// Pitch classes from C, with sharps.
pub const TONE_NAMES: [&str; 12] = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];

/// How strongly each pitch class sounds, from C.
pub type Tones = [f32; 12];

/// Folds a pitch back into MIDI's range by octaves.
fn playable(pitch: i32) -> u8 {
    match pitch {
        ..0 => pitch.rem_euclid(12) as u8,
        128.. => (116 + (pitch - 116) % 12) as u8,
        _ => pitch as u8,
    }
}

/// The first of the most active units.
fn strongest<T>(units: impl IntoIterator<Item = (T, f32)>) -> Option<T> {
    units.into_iter().reduce(|best, unit| if unit.1 > best.1 { unit } else { best }).map(|(unit, _)| unit)
}
