//! What a musician lays over the maps: scenes, the path and links.

use std::sync::Arc;

use super::Holds;
use crate::controls::{Control, Controls, Settings};
use crate::motifs::MotifMap;
use crate::som::Place;
use crate::tonal::Progression;

pub const SCENES: usize = 8;

#[derive(Debug, Clone, PartialEq)]
pub struct Scene {
    pub name: String,
    pub settings: Settings,
    /// The map that it was stored on, once the preset's has been changed.
    pub map: Option<Arc<MotifMap>>,
    pub chords: SceneChords,
    /// What its held parts play.
    pub holds: Holds,
}

#[derive(Debug, Clone, PartialEq)]
pub enum SceneChords {
    /// Whatever the preset has, so that the scene works in any song.
    Presets,
    /// Those of its place on the map.
    Own,
    Given(Progression),
}

impl Scene {
    /// What a scene can recall.
    pub const CONTROLS: [Control; 17] = {
        use Control::*;
        [
            X,
            Y,
            Density,
            Variation,
            Follow,
            Octave,
            Swing,
            Glide,
            Key,
            Scale,
            Drums,
            Bass,
            Chords,
            Lead,
            BassOctave,
            ChordsOctave,
            LeadOctave,
        ]
    };

    /// One that sets only these controls.
    pub fn new(name: impl Into<String>, settings: Settings) -> Self {
        Self { name: name.into(), settings, map: None, chords: SceneChords::Presets, holds: Holds::default() }
    }

    /// One that sets all that a scene can, with the `progression` or else its place's chords.
    pub fn of(name: impl Into<String>, controls: &Controls, progression: Option<&Progression>) -> Self {
        let settings = Self::CONTROLS.map(|control| (control, controls[control])).into();
        Self {
            chords: progression.cloned().map_or(SceneChords::Own, SceneChords::Given),
            ..Self::new(name, settings)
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
