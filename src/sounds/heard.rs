//! What a listener is told, and what it tells.

use super::{Example, Listen};
use crate::hearing::Response;

/// The player's settings. None needs retraining.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Listening {
    pub response: Response,
    /// From 0 to 1.
    pub sensitivity: f32,
    /// The kind of [`Heard::Example`] to give, if any.
    pub teaching: Option<Listen>,
}

impl Default for Listening {
    fn default() -> Self {
        Self { response: Response::default(), sensitivity: 0.5, teaching: None }
    }
}

/// `sound` indexes the map's sounds, Ignore sounds included, and is `None` for the unknown.
/// Places and confidences run from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Heard<'a> {
    /// With a map of hits, or with none.
    Hit {
        sound: Option<usize>,
        confidence: f32,
        velocity: u8,
        node: usize,
        place: [f32; 3],
        samples_since_onset: u32,
    },
    /// Every 12.5 ms while it sounds, with a flow map.
    Flow {
        sound: Option<usize>,
        confidence: f32,
        velocity: u8,
        node: usize,
        place: [f32; 3],
    },
    /// Once, when a flow ends or its map goes.
    Silence,
    /// Every 12 ms, with any map or none. The first three are smooth and run from 0 to 1.
    Character {
        brightness: f32,
        busyness: f32,
        loudness: f32,
        level_db: f32,
        threshold_db: f32,
    },
    Example(&'a Example),
}
