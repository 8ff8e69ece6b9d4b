//! Where in a pulse strokes fall.

/// The sixteenths of a pulse. Slots are counted on from a guess's first pulse.
pub const SLOTS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Grid {
    Straight,
    SwungSixteenths,
    /// Swung eighths and triplets, as in jazz, a shuffle or 6/8.
    Triplets,
}

impl Grid {
    fn places(self) -> [f64; SLOTS] {
        match self {
            Self::Straight => [0.0, 0.25, 0.5, 0.75],
            Self::SwungSixteenths => [0.0, 0.31, 0.5, 0.5 + 0.31],
            Self::Triplets => [0.0, 0.333, 0.66, 0.833],
        }
    }

    /// How often each slot is struck, in music at large.
    pub fn usual(self) -> [f32; SLOTS] {
        match self {
            Self::Straight | Self::SwungSixteenths => [0.7_f32, 0.14_f32, 0.5_f32, 0.18_f32],
            Self::Triplets => [0.7_f32, 0.15_f32, 0.45_f32, 0.02],
        }
    }

    pub fn place_of(self, slot: usize) -> f64 {
        (slot / SLOTS) as f64 + self.places()[slot % SLOTS]
    }

    /// The last slot at or before `place`.
    pub fn slot_before(self, place: f64) -> usize {
        let pulse = place as usize;
        pulse * SLOTS + self.places()[1..].iter().filter(|&&slot| slot <= place - pulse as f64).count()
    }
}
