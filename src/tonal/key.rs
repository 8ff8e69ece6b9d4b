//! A scale on a tonic, and moving pitches from one key to another.

use std::fmt;

use super::{Scale, TONE_NAMES};
use crate::music::playable;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    /// A pitch class: 0 is C.
    pub tonic: u8,
    pub scale: Scale,
}

impl Default for Key {
    fn default() -> Self {
        Self { tonic: 0, scale: Scale::MAJOR }
    }
}

impl Key {
    pub fn contains(self, pitch: u8) -> bool {
        self.scale.contains(i32::from(pitch) - i32::from(self.tonic))
    }

    /// Moves `pitch` to the same scale degree of `to`, by way of the nearer tonic. A rising line
    /// never falls, and nothing moves between equal keys.
    pub fn carry(self, pitch: u8, to: Self) -> u8 {
        let from_tonic = i32::from(self.tonic);
        let to_tonic = from_tonic + (i32::from(to.tonic) - from_tonic + 6).rem_euclid(12) - 6;
        playable(to_tonic + self.scale.carry(i32::from(pitch) - from_tonic, to.scale))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", TONE_NAMES[usize::from(self.tonic % 12)], self.scale)
    }
}
