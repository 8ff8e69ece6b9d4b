//! What a musician lays over the maps: scenes, the path and links.

use std::sync::Arc;

use crate::controls::{Control, Controls, Settings};
use crate::motifs::MotifMap;
use crate::som::Place;

pub const SCENES: usize = 8;

#[derive(Debug, Clone, PartialEq)]
pub struct Scene {
    pub name: String,
    pub settings: Settings,
    /// The map that it was stored on, once the preset's has been changed.
    pub map: Option<Arc<MotifMap>>,
}

impl Scene {
    /// What a scene recalls. Key and Scale are left out, so that scenes work in any song.
    pub const CONTROLS: [Control; 8] = {
        use Control::*;
        [X, Y, Density, Variation, Follow, Octave, Swing, Glide]
    };

    pub fn of(name: impl Into<String>, controls: &Controls) -> Self {
        Self {
            name: name.into(),
            settings: Self::CONTROLS.map(|control| (control, controls[control])).into(),
            map: None,
        }
    }

    pub fn place(&self) -> Option<Place> {
        Some([*self.settings.get(&Control::X)?, *self.settings.get(&Control::Y)?])
    }
}

/// The way that the puck goes while the Path control is on.
#[derive(Debug, Clone, PartialEq)]
pub enum Route {
    /// Points that are passed at even speed.
    Drawn(Vec<Place>),
    /// Sources by name, each morphed into the next a step at a time.
    Sources(Vec<String>),
}

impl Route {
    pub const MAX_POINTS: usize = 4096;
    pub const MAX_SOURCES: usize = 64;
}

/// Under Follow, a taught sound pulls the puck to a place on the motif map.
#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    pub sound: String,
    pub place: Place,
}

impl Link {
    pub const MAX: usize = 256;
}
