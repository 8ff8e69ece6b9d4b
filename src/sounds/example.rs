//! What is kept of one taught hit, or of one moment of a taught flow.

use super::classifier::{Classifier, Input};
use super::excerpt::Excerpt;
use super::flow::{FlowClassifier, FlowExample};
use super::hits::{HitClassifier, HitExample};
use crate::hearing::{Bands, Hit, Response, Texture, decibels, sum};

/// What a map listens for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum, serde::Serialize), serde(rename_all = "snake_case"))]
pub enum Listen {
    /// Drums, beatboxing and anything tapped: one name a hit
    #[default]
    Hits,
    /// Guitar, voice, winds and synths: a name for as long as it sounds
    Flow,
}

impl Listen {
    pub fn most_nodes(self) -> usize {
        match self {
            Self::Hits => HitClassifier::MOST_NODES,
            Self::Flow => FlowClassifier::MOST_NODES,
        }
    }
}

/// Cheap to clone.
#[derive(Debug, Clone, PartialEq)]
pub struct Example {
    pub features: Features,
    /// Nothing here reads it: it is kept so that a later release can take other features from it.
    pub audio: Option<Excerpt>,
}

/// A few hundred bytes from which a map retrains.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Features {
    Hit(HitExample),
    Flow(FlowExample),
}

impl Example {
    pub fn listen(&self) -> Listen {
        match self.features {
            Features::Hit(_) => Listen::Hits,
            Features::Flow(_) => Listen::Flow,
        }
    }

    /// Whether it is more than `bleed` could be.
    pub fn stands_out_from(&self, bleed: &Bands) -> bool {
        self.hit().map_or_else(
            || self.level_db() > decibels(sum(bleed)),
            |hit| hit.stands_out_from(bleed, Response::Ms25),
        )
    }

    pub(super) fn hit(&self) -> Option<Hit> {
        if let Features::Hit(example) = &self.features { Some(example.hit()) } else { None }
    }

    pub(super) fn texture(&self) -> Option<Texture> {
        if let Features::Flow(example) = &self.features { Some(example.texture()) } else { None }
    }

    pub(super) fn input(&self) -> Box<dyn Input> {
        match &self.features {
            Features::Hit(example) => Box::new(example.hit()),
            Features::Flow(example) => Box::new(example.texture()),
        }
    }

    pub(super) fn level_db(&self) -> f32 {
        self.input().level_db(Response::Ms25)
    }
}
