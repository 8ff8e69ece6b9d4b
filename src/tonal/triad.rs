//! The 24 major and minor triads, which are all that Bharucha's networks know of chords.

use std::fmt;

use super::TONE_NAMES;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Triad {
    /// A pitch class: 0 is C.
    pub root: u8,
    pub minor: bool,
}

impl Triad {
    /// The major chords from C, then the minor chords: the order of every layer of chord units.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..24).map(|unit| Self { root: unit % 12, minor: unit >= 12 })
    }

    /// Its place in [`Self::all`].
    pub fn unit(self) -> usize {
        usize::from(self.root % 12) + 12 * usize::from(self.minor)
    }

    /// Root, third and fifth, as pitch classes.
    pub fn tones(self) -> [usize; 3] {
        [0, if self.minor { 3 } else { 4 }, 7].map(|interval| (usize::from(self.root) + interval) % 12)
    }

    pub fn contains(self, pitch: u8) -> bool {
        self.tones().contains(&usize::from(pitch % 12))
    }
}

impl fmt::Display for Triad {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", TONE_NAMES[usize::from(self.root % 12)], if self.minor { "m" } else { "" })
    }
}
