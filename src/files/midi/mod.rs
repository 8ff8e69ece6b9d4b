//! Standard MIDI files in and out, timed in beats (quarter notes).

mod events;
mod notes;
mod song;
mod take;

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{FileError, read_at_most};
pub use events::MidiError;
pub use song::{KeySignature, Part, Song};
pub use take::{Control, Take};

pub const EXTENSIONS: &[&str] = &["mid", "midi", "smf", "kar", "rmi"];

/// General MIDI's channel 10, counted from 0.
pub const DRUM_CHANNEL: u8 = 9;

/// A symphony takes about 1 MB.
const LARGEST_FILE_MB: u64 = 8;

/// Reads all of a file, or says why it cannot.
pub fn read(path: &Path) -> Result<Song, FileError> {
    Song::parse(&read_at_most(path, LARGEST_FILE_MB)?).map_err(|error| FileError::new(path, error))
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MidiNote {
    pub beat: f64,
    pub length: f64,
    pub pitch: u8,
    pub velocity: u8,
    /// Counted from 0.
    pub channel: u8,
}

/// A time signature.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Metre {
    pub numerator: u8,
    pub denominator: u8,
}

impl Metre {
    pub const COMMON: Self = Self { numerator: 4, denominator: 4 };

    /// In quarter notes: 3 for both 3/4 and 6/8.
    pub fn beats_per_bar(self) -> f64 {
        4.0 * f64::from(self.numerator) / f64::from(self.denominator)
    }
}

impl Default for Metre {
    fn default() -> Self {
        Self::COMMON
    }
}

impl fmt::Display for Metre {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.numerator, self.denominator)
    }
}
