//! The rows of a piano roll that shows a whole band.

use std::ops::RangeInclusive;

use super::{Pitches, Role};

/// Pitches span at least these rows, so that a motif on one note is not one fat bar.
const FEWEST_PITCH_ROWS: u8 = 7;

/// From the bottom, a row for each drum that is used, and then every pitch from the lowest to the highest.
pub struct Rows {
    drums: Pitches,
    pitches: RangeInclusive<u8>,
}

impl Rows {
    pub fn new(notes: impl Iterator<Item = (Role, u8)>) -> Self {
        let (mut drums, mut pitches) = (Pitches::NONE, Pitches::NONE);
        for (role, pitch) in notes {
            let used = if role == Role::Drums { &mut drums } else { &mut pitches };
            *used = used.with(Pitches::of(pitch));
        }
        let (low, high) = (pitches.lowest().unwrap_or(u8::MAX), pitches.highest().unwrap_or(0));
        let margin = high.checked_sub(low).map_or(0, |span| FEWEST_PITCH_ROWS.saturating_sub(span) / 2);
        Self { drums, pitches: low.saturating_sub(margin)..=high.saturating_add(margin) }
    }

    pub fn drums(&self) -> Pitches {
        self.drums
    }

    pub fn pitches(&self) -> RangeInclusive<u8> {
        self.pitches.clone()
    }

    /// At least one.
    pub fn count(&self) -> usize {
        (self.drums.len() + self.pitches.len()).max(1)
    }

    /// The row of a note, counted from the bottom.
    pub fn index(&self, role: Role, pitch: u8) -> usize {
        match role {
            Role::Drums => self.drums.iter().take_while(|&drum| drum < pitch).count(),
            _ => self.drums.len() + usize::from(pitch.saturating_sub(*self.pitches.start())),
        }
    }
}
