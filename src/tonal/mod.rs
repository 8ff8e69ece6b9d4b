//! Keys, scales, chords, and Bharucha's networks that hear, complete and expect them.
//!
//! Only [`Performance`], [`Arrangement`] and the making of a [`Progression`] or a [`ChordNet`] allocate;
//! the rest is safe on the audio thread. Imports `music`.

mod analysis;
mod anticipation;
mod chord;
mod chord_scale;
mod ear;
mod evidence;
mod follower;
mod harmony;
mod key;
mod keyboard;
mod networks;
mod performance;
mod progression;
mod reprise;
mod riff;
mod rounds;
mod scale;
mod tones;
mod triad;
mod voicing;

pub use analysis::Arrangement;
pub use chord::{Chord, NoChord, split_tone};
pub use chord_scale::ChordScale;
pub use follower::{Follower, Remembered};
pub use harmony::Harmony;
pub use key::Key;
pub use networks::{ChordNet, Completion, History, Layers, Musact, NoChords, ScaleNet, Traces, TriadNet};
pub use performance::Performance;
pub(crate) use progression::SAME_BAR;
pub use progression::{Chart, Progression, ProgressionError};
pub use scale::Scale;
pub use tones::{TONE_NAMES, Tones, tones_of};
use tones::{fade, peak, strongest, weighed_from};
pub use triad::Triad;
pub use voicing::revoiced;
