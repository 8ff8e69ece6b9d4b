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

    /// Its usual channel, counted from 0. A pitched part that `is_alone` has the first.
    pub fn channel(self, is_alone: bool) -> u8 {
        match self {
            Self::Drums => DRUM_CHANNEL,
            Self::Bass if !is_alone => 1,
            Self::Chords if !is_alone => 2,
            _ => 0,
        }
    }

    /// Drums on their own channel, and this role on any other.
    pub fn or_drums(self, channel: u8) -> Self {
        if channel == DRUM_CHANNEL { Self::Drums } else { self }
    }

    /// As the name of a track or a button.
    pub fn title(self) -> &'static str {
        ["Drums", "Bass", "Chords", "Lead"][self as usize]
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
