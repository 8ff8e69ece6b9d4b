//! The parts of a drum kit.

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

    /// By General MIDI.
    pub(super) fn of_note(note: u8) -> Self {
        match note {
            35 | 36 => Self::Kick,
            37 | 38 | 40 => Self::Snare,
            42 | 44 | 46 => Self::Hat,
            41 | 43 | 45 | 47 | 48 | 50 => Self::Tom,
            49 | 51..=53 | 55 | 57 | 59 => Self::Cymbal,
            _ => Self::Other,
        }
    }
}
