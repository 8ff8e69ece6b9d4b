//! What a part does in a band.

use std::fmt;

use super::DRUM_CHANNEL;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum, serde::Serialize), serde(rename_all = "snake_case"))]
pub enum Role {
    Drums,
    Bass,
    Chords,
    #[default]
    Lead,
}

/// Drums and pitched parts never share a line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum, serde::Serialize), serde(rename_all = "snake_case"))]
pub enum Kind {
    Pitched,
    Drums,
}

impl Role {
    pub const ALL: [Self; 4] = [Self::Drums, Self::Bass, Self::Chords, Self::Lead];

    pub fn kind(self) -> Kind {
        if self == Self::Drums { Kind::Drums } else { Kind::Pitched }
    }
}

impl Kind {
    /// The channel on which General MIDI expects it, counted from 0.
    pub fn channel(self) -> u8 {
        if self == Self::Drums { DRUM_CHANNEL } else { 0 }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(["drums", "bass", "chords", "lead"][*self as usize])
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(if *self == Self::Drums { "drums" } else { "pitched" })
    }
}
