//! The MIDI file that a clip came from, kept so that the musician can have it read another way.

use std::sync::Arc;

use super::hints::Corrections;
use super::tracks::PartChoice;

#[derive(Debug, Clone, PartialEq)]
pub struct ClipFile {
    pub name: String,
    pub(crate) bytes: Arc<[u8]>,
    /// For a clip these are all that it was taken for, so that correcting one changes no other.
    pub corrections: Corrections,
    pub choice: PartChoice,
    /// The bars that were taken, with the first counted from 0.
    pub first_bar: usize,
    pub bars: usize,
}

/// Where a clip lies in its file.
#[derive(Debug, Clone, PartialEq)]
pub struct Excerpt {
    pub file: Arc<ClipFile>,
    /// Counted from 0.
    pub first_bar: usize,
}
