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
            Self::SwungSixteenths => [0.0, 0.298, 0.5, 0.5 + 0.298],
            Self::Triplets => [0.0, 0.333, 0.639, 0.833],
        }
    }

    /// How often each slot is struck, in music at large.
    pub fn usual(self, per_pulse: f32) -> [f32; SLOTS] {
        let busy = (per_pulse / 1.3_f32).clamp(0.02, 3.0);
        let u = match self {
            Self::Straight | Self::SwungSixteenths => [0.69_f32, 0.12_f32, 0.57_f32, 0.17_f32],
            Self::Triplets => [0.69_f32, 0.16_f32, 0.5_f32, 0.02],
        };
        std::array::from_fn(|s| {
            let o = u[s] / (1.0 - u[s]) * busy;
            o / (1.0 + o)
        })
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
