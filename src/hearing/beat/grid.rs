//! Where in a pulse strokes fall.

use super::hints::Hints;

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
    /// The one that the metre is written on.
    pub fn written(hints: &Hints) -> Self {
        if hints.is_compound { Self::Triplets } else { Self::Straight }
    }

    fn places(self) -> [f64; SLOTS] {
        match self {
            Self::Straight => [0.0, 0.25, 0.5, 0.75],
            Self::SwungSixteenths => [0.0, 0.3, 0.5, 0.8],
            // Players swing a little less than a triplet.
            Self::Triplets => [0.0, 0.333, 0.64, 0.833],
        }
    }

    /// How likely each slot is to be struck, knowing only how many strokes the player makes in a pulse.
    pub fn chances(self, per_pulse: f32) -> [f32; SLOTS] {
        let odds = match self {
            Self::Straight | Self::SwungSixteenths => [1.7, 0.1, 1.0, 0.16],
            Self::Triplets => [1.7, 0.15, 0.77, 0.015],
        };
        let per_pulse = per_pulse.clamp(0.03, 4.0);
        std::array::from_fn(|slot| odds[slot] * per_pulse / (1.0 + odds[slot] * per_pulse))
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
