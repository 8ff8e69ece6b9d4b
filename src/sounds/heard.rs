//! What a listener is told, and what it tells.

use crate::hearing::{Accent, Response};

/// The player's settings. None needs retraining.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Listening {
    pub response: Response,
    /// From 0 to 1.
    pub sensitivity: f32,
}

impl Default for Listening {
    fn default() -> Self {
        Self { response: Response::default(), sensitivity: 0.5 }
    }
}

impl Listening {
    /// The sensitivity, within its range.
    pub(super) fn sensitivity(&self) -> f32 {
        if self.sensitivity > 0.0 { self.sensitivity.min(1.0) } else { 0.0 }
    }
}

/// What something was taken for. All but `velocity` and the indices run from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Label {
    /// One of the map's sounds, Ignore sounds included, or `None` for the unknown.
    pub sound: Option<usize>,
    pub confidence: f32,
    pub velocity: u8,
    pub node: usize,
    pub place: [f32; 3],
    /// Where it lies between the ends of the taught blend, if it is nearest to one of them.
    pub blend: Option<f32>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Heard {
    /// With a map of hits, or with none. A companion was struck with a drum that has been named.
    Hit { label: Label, samples_since_onset: u32, is_companion: bool },
    /// Every 12.5 ms while it sounds, with a flow map.
    Flow(Label),
    /// Once, when a flow ends or its map goes.
    Silence,
    /// Every 10 ms, while they are asked for.
    Accent(Accent),
    /// Every 12 ms, with any map or none. The first three are smooth and run from 0 to 1.
    Character { brightness: f32, busyness: f32, loudness: f32, level_db: f32, threshold_db: f32 },
}

impl Heard {
    /// The label of a flow, or of a stroke's plainest drum.
    pub fn main_label(&self) -> Option<Label> {
        match *self {
            Self::Hit { label, is_companion: false, .. } | Self::Flow(label) => Some(label),
            _ => None,
        }
    }
}
