//! What a project keeps of the performance, beside its preset and the host's parameters.

use crate::controls::{Control, Controls, Overrides};
use crate::som::Place;
use crate::tonal::Remembered;

/// A place on a motif map, or a moment of a morph between two sources.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spot {
    pub place: Place,
    /// The motif along a path of sources.
    pub frame: Option<usize>,
    /// The scene that it was reached by, which keeps the map that it was stored on.
    pub scene: Option<usize>,
}

impl Spot {
    pub fn at(place: Place) -> Self {
        Self { place: place.map(|side| side.clamp(0.0, 1.0)), frame: None, scene: None }
    }

    /// Another place on the same map.
    pub fn moved_to(self, place: Place) -> Self {
        Self { scene: self.scene, ..Self::at(place) }
    }
}

/// What Freeze or a lock holds on to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Held {
    pub spot: Spot,
    /// What Follow was adding to Density.
    pub added_density: f32,
}

/// One for each of [`HOLDING`].
pub type Holds = [Option<Held>; 3];

pub const HOLDING: [Control; 3] = [Control::Freeze, Control::RhythmLock, Control::PitchLock];

/// The overrides that a start or a seek goes back to.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Lasting {
    pub overrides: Overrides,
    /// The host's values that they were laid over. One that has moved since counts again.
    pub host: Controls,
}

/// All that the song starts from, besides the preset and the host's values. Never allocates.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Memory {
    pub lasting: Lasting,
    pub holds: Holds,
    /// What was played while the transport was stopped.
    pub harmony: Option<Remembered>,
}
