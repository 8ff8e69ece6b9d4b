//! Keys, scales, chords, and Bharucha's networks that hear, complete and expect them.
//!
//! Only [`Performance`] and the making of a [`ChordNet`] allocate; the rest is safe on the audio
//! thread. Imports the songs of `files::midi`.

mod chord;
mod chord_net;
mod follower;
mod harmony;
mod history;
mod key;
mod key_finder;
mod keyboard;
mod musact;
mod performance;
mod progressions;
mod scale;
mod scale_net;

pub use chord::Chord;
pub use chord_net::{ChordNet, NoChords};
pub use follower::Follower;
pub use harmony::{Accent, Harmony};
pub use history::History;
pub use key::Key;
pub use musact::Musact;
pub use performance::Performance;
pub use scale::Scale;
pub use scale_net::{Completion, ScaleNet};

/// Pitch classes from C, with sharps.
pub const TONE_NAMES: [&str; 12] = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];

/// How strongly each pitch class sounds, from C.
pub type Tones = [f32; 12];

/// Full strength for the class of each pitch.
pub fn tones_of(pitches: impl IntoIterator<Item = usize>) -> Tones {
    let mut tones = [0.0; 12];
    pitches.into_iter().for_each(|pitch| tones[pitch % 12] = 1.0);
    tones
}

/// Folds a pitch back into MIDI's range by octaves.
pub(crate) fn playable(pitch: i32) -> u8 {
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

fn peak(units: &[f32]) -> f32 {
    units.iter().copied().fold(0.0, f32::max)
}

/// Lets a unit decay, and to nothing before it turns denormal.
fn fade(unit: f32, kept: f32) -> f32 {
    if unit > 1e-6 { unit * kept } else { 0.0 }
}
