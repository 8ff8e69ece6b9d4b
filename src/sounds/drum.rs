//! The parts of a drum kit.

use crate::music::{CYMBALS, HATS, KICKS, SNARES, TOMS};

const HAND_CLAP: u8 = 39;

/// Sounds of one part never coincide, as a closed and an open hat do not.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Drum {
    Kick,
    Snare,
    Hat,
    Tom,
    Cymbal,
    Other,
}

impl Drum {
    pub const ALL: [Self; 6] = [Self::Kick, Self::Snare, Self::Hat, Self::Tom, Self::Cymbal, Self::Other];

    /// By General MIDI. A clap is no snare here, since the two are often struck together.
    pub(super) fn of_note(note: u8) -> Self {
        let parts = [
            (KICKS, Self::Kick),
            (SNARES, Self::Snare),
            (HATS, Self::Hat),
            (TOMS, Self::Tom),
            (CYMBALS, Self::Cymbal),
        ];
        let part = parts.into_iter().find(|(notes, _)| notes.contains(&note) && note != HAND_CLAP);
        part.map_or(Self::Other, |(_, drum)| drum)
    }
}
