//! What a musician can ask of training, its limits, and how it can fail.

use std::fmt;

use crate::files::FileError;
use crate::som::Cancelled;

pub const MOST_BARS: usize = 8;
/// Parts of different lengths make a loop that ends where they meet again, as three bars and eight do here.
pub const MOST_LOOP_BARS: usize = 24;
pub(super) const MOST_SIDE: usize = 64;
pub(super) const MOST_SOURCES: usize = 256;
/// Eight bars of four-note chords on every sixteenth have half as many.
pub(super) const MOST_NOTES_IN_CLIP: usize = 1024;
/// Keeps the largest saved map to some tens of megabytes; a usual one has 10,000.
pub(super) const MOST_NOTES_IN_MAP: usize = 400_000;

/// How unlike two motifs are taken to be.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum, serde::Serialize), serde(rename_all = "snake_case"))]
pub enum Metric {
    /// Count the steps that differ; notes step to other notes of the scale
    #[default]
    Hamming,
    /// Measure how far the pitches lie apart; pitches glide, through microtones
    Euclidean,
    /// Compare how often each note comes, in whatever order
    Histogram,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Options {
    /// The loop's length; by default the one that most clips of each part fill, or for songs two or four bars.
    pub bars: Option<usize>,
    /// Width and height in nodes; by default 16 by 16, and larger for many clips.
    pub size: Option<[usize; 2]>,
    pub metric: Metric,
    /// Place each motif together with those before and after it.
    pub context: bool,
    /// Transpose the clips to one key signature.
    pub align_keys: bool,
    pub seed: u64,
}

/// Something that was given to training and is not on the map.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct LeftOut {
    pub what: String,
    pub why: String,
}

impl From<FileError> for LeftOut {
    fn from(FileError { path, cause }: FileError) -> Self {
        Self { what: path.display().to_string(), why: cause }
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.what, self.why)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum MotifError {
    #[error("no notes to make motifs from; add MIDI clips")]
    NoClips,
    #[error("{0}")]
    Unusable(LeftOut),
    #[error("a motif is 1 to {MOST_BARS} bars long; choose another length")]
    Bars,
    #[error("a motif map has 2 to {MOST_SIDE} nodes a side; choose another size")]
    Size,
    #[error("the map would hold more than {MOST_NOTES_IN_MAP} notes; choose a smaller size or fewer bars")]
    TooLarge,
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Options {
    pub fn check(&self) -> Result<(), MotifError> {
        if self.bars.is_some_and(|bars| !(1..=MOST_BARS).contains(&bars)) {
            Err(MotifError::Bars)
        } else if self.size.iter().flatten().any(|side| !(2..=MOST_SIDE).contains(side)) {
            Err(MotifError::Size)
        } else {
            Ok(())
        }
    }
}
