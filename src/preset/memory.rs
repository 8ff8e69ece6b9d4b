//! What a project keeps of the performance, beside its preset and the host's parameters.

use crate::controls::{Control, Controls, Overrides, PartState};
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

/// What Freeze, a lock or a part holds on to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Held {
    pub spot: Spot,
    /// What Follow was adding to Density.
    pub added_density: f32,
}

/// One for each of [`HOLDING`].
pub type Holds = [Option<Held>; HOLDING.len()];

/// Freeze, the locks, each part, and the chords that a pitched part was held over.
pub const HOLDING: [Holding; 8] = {
    use Control::*;
    [
        Holding(&[Freeze]),
        Holding(&[RhythmLock]),
        Holding(&[PitchLock]),
        Holding(&[Drums]),
        Holding(&[Bass]),
        Holding(&[Chords]),
        Holding(&[Lead]),
        Holding(&[Bass, Chords, Lead]),
    ]
};

/// The controls that switch a hold on.
#[derive(Clone, Copy)]
pub struct Holding(pub &'static [Control]);

impl Holding {
    /// Those of its controls that have it on. A part's Hold has the same value as a switch's On.
    pub fn switched_on(self, controls: &Controls) -> impl Iterator<Item = Control> {
        self.0.iter().copied().filter(|&control| controls[control] == f32::from(PartState::Hold))
    }

    pub fn is_on(self, controls: &Controls) -> bool {
        self.switched_on(controls).next().is_some()
    }
}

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
