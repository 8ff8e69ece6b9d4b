//! What is kept of one taught hit, or of one moment of a taught flow.

use super::classifier::{Classifier, Input};
use super::flow::{FlowClassifier, FlowExample};
use super::hits::{HitClassifier, HitExample};
use crate::hearing::{Hit, Response, Texture};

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

/// A few hundred bytes from which a map retrains without the audio.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Example {
    Hit(HitExample),
    Flow(FlowExample),
}

impl Example {
    pub fn listen(&self) -> Listen {
        match self {
            Self::Hit(_) => Listen::Hits,
            Self::Flow(_) => Listen::Flow,
        }
    }

    pub(super) fn hit(&self) -> Option<Hit> {
        if let Self::Hit(example) = self { Some(example.hit()) } else { None }
    }

    pub(super) fn texture(&self) -> Option<Texture> {
        if let Self::Flow(example) = self { Some(example.texture()) } else { None }
    }

    pub(super) fn input(&self) -> Box<dyn Input> {
        match self {
            Self::Hit(example) => Box::new(example.hit()),
            Self::Flow(example) => Box::new(example.texture()),
        }
    }

    pub(super) fn level_db(&self) -> f32 {
        self.input().level_db(Response::Ms25)
    }
}
