//! What a follower has heard.

use super::{Chord, Key, Triad};

/// Small enough to hold until the next quantised change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Harmony {
    pub key: Key,
    pub chord: Option<Chord>,
    pub expected: Option<Triad>,
}
