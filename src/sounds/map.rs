//! A trained sound map, as it is played.

use std::sync::Arc;

use super::classifier::{Naming, Scored};
use super::flow::FlowClassifier;
use super::hits::HitClassifier;
use super::nodes::Nodes;
use super::{Draft, Example, Listen, Response, Score, Sound};
use crate::som::{Lattice, Som};

/// Immutable. Everything but [`SoundMap::draft`] and [`SoundMap::renamed`] is safe on the audio thread.
#[derive(Clone)]
pub struct SoundMap {
    pub(crate) sounds: Vec<Sound>,
    pub(crate) seed: u64,
    pub(crate) model: Arc<Model>,
}

pub enum Model {
    Hits(Scored<HitClassifier>),
    Flow(Scored<FlowClassifier>),
}

impl SoundMap {
    pub const MAX_SOUNDS: usize = 256;

    pub fn listen(&self) -> Listen {
        match *self.model {
            Model::Hits(_) => Listen::Hits,
            Model::Flow(_) => Listen::Flow,
        }
    }

    pub fn lattice(&self) -> Lattice {
        self.som().lattice()
    }

    pub fn som(&self) -> &Som {
        &self.nodes().som
    }

    /// What it was trained with.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn sounds(&self) -> &[Sound] {
        &self.sounds
    }

    /// `None` only for a node that the map does not have.
    pub fn label_of(&self, node: usize) -> Option<usize> {
        self.nodes().labels.get(node).copied()
    }

    /// The middle of the sound's nodes, or of the map for a sound that the map does not have.
    pub fn centre_of(&self, sound: usize) -> [f32; 3] {
        self.nodes().centres.get(sound).copied().unwrap_or([0.5; 3])
    }

    /// One for each sound, by cross-validation.
    pub fn scores(&self, response: Response) -> &[Score] {
        match &*self.model {
            Model::Hits(hits) => hits.scores(response),
            Model::Flow(flow) => flow.scores(response),
        }
    }

    /// What it was taught, to edit and train again.
    pub fn draft(&self) -> Draft {
        Draft { lattice: self.lattice(), sounds: self.sounds.clone(), ..Draft::new(self.listen()) }
    }

    /// This map with the draft's names, notes, channels and Ignore settings, at once. `None` if the
    /// draft differs in anything that needs training.
    pub fn renamed(&self, draft: &Draft) -> Option<Self> {
        let same = |(new, old): (&Sound, &Sound)| {
            new.is_valid() && new.place == old.place && new.examples == old.examples
        };
        let shape = (draft.listen, draft.lattice, draft.sounds.len(), draft.unlabelled.len());
        (shape == (self.listen(), self.lattice(), self.sounds().len(), 0)
            && draft.sounds.iter().zip(self.sounds()).all(same))
        .then(|| Self { sounds: draft.sounds.clone(), seed: self.seed, model: self.model.clone() })
    }

    /// Whether its parts fit together, so that it is safe to play.
    pub(crate) fn is_valid(&self) -> bool {
        let count = self.sounds.len();
        let model_is_valid = match &*self.model {
            Model::Hits(hits) => hits.is_valid(count),
            Model::Flow(flow) => flow.is_valid(count),
        };
        model_is_valid && count <= Self::MAX_SOUNDS && self.sounds.iter().all(Sound::is_valid)
    }

    pub(crate) fn nodes(&self) -> &Nodes {
        match &*self.model {
            Model::Hits(hits) => &hits.classifier.nodes,
            Model::Flow(flow) => &flow.classifier.nodes,
        }
    }

    pub(super) fn hits(&self) -> Option<&Scored<HitClassifier>> {
        if let Model::Hits(hits) = &*self.model { Some(hits) } else { None }
    }

    pub(super) fn flow(&self) -> Option<&Scored<FlowClassifier>> {
        if let Model::Flow(flow) = &*self.model { Some(flow) } else { None }
    }

    /// `None` for an example of the other kind.
    pub(super) fn name(&self, example: &Example) -> Option<Naming> {
        Some(match &*self.model {
            Model::Hits(hits) => hits.name(&example.hit()?, Response::Ms25),
            Model::Flow(flow) => flow.name(&example.texture()?),
        })
    }
}
