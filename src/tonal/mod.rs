//! Keys, scales, chords, and Bharucha's networks that hear, complete and expect them.
//!
//! Only [`Performance`] and the making of a [`ChordNet`] allocate; the rest is safe on the audio
//! thread. Imports `music`.

mod analysis;
mod chord;
mod follower;
mod harmony;
mod key;
mod keyboard;
mod networks;
mod performance;
mod progression;
mod scale;
mod tones;
mod triad;

pub use analysis::{Arrangement, Sounding};
pub use chord::{Chord, NoChord, split_tone};
pub use follower::{Follower, Remembered};
pub use harmony::{Accent, Harmony};
pub use key::Key;
pub use networks::{ChordNet, Completion, History, Musact, NoChords, ScaleNet};
pub use performance::Performance;
pub use progression::{Progression, ProgressionError};
pub use scale::Scale;
pub use tones::{TONE_NAMES, Tones, tones_of};
use tones::{fade, peak, strongest};
pub use triad::Triad;
