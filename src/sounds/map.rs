//! A trained sound map, as it is played and saved.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::example::Moment;
use super::view::{Naming, View};
use super::{Draft, Listen, Response, Sound};
use crate::som::{Lattice, Som};

/// How a sound's examples were named by maps that were trained without them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub tried: usize,
    pub right: usize,
    /// The other sounds that they were taken for, and how often, commonest first. The rest were unknown.
    pub taken_for: Vec<(usize, usize)>,
}

impl Score {
    /// `None` for a sound with a single example, which cannot be both taught and tried.
    pub fn accuracy(&self) -> Option<f32> {
        (self.tried > 0).then(|| self.right as f32 / self.tried as f32)
    }
}

/// Immutable. Everything but [`SoundMap::draft`] and [`SoundMap::renamed`] is safe on the audio thread.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Parts")]
pub struct SoundMap(pub(super) Parts);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Parts {
    pub listen: Listen,
    pub sounds: Vec<Sound>,
    pub seed: u64,
    pub fit: Arc<Fit>,
    /// For each view, each sound's.
    pub scores: Vec<Vec<Score>>,
}

/// One lattice and one labelling, which every response shares.
#[derive(Serialize, Deserialize)]
pub(super) struct Fit {
    /// Each node's sound.
    pub labels: Vec<usize>,
    /// Each sound's place.
    pub centres: Vec<[f32; 3]>,
    /// One for each of [`Listen::responses`].
    pub views: Vec<View>,
}

impl SoundMap {
    pub const MAX_SOUNDS: usize = 256;
    pub const MAX_NODES: usize = 4096;

    pub fn listen(&self) -> Listen {
        self.0.listen
    }

    pub fn lattice(&self) -> Lattice {
        self.som().lattice()
    }

    /// The map at the default response.
    pub fn som(&self) -> &Som {
        &self.0.fit.views[self.view(Response::default())].som
    }

    pub fn sounds(&self) -> &[Sound] {
        &self.0.sounds
    }

    /// `None` only for a node that the map does not have.
    pub fn label_of(&self, node: usize) -> Option<usize> {
        self.0.fit.labels.get(node).copied()
    }

    /// The place of the sound's most typical node; the middle for a sound that the map does not have.
    pub fn centre_of(&self, sound: usize) -> [f32; 3] {
        self.0.fit.centres.get(sound).copied().unwrap_or([0.5; 3])
    }

    /// One for each sound, by cross-validation.
    pub fn scores(&self, response: Response) -> &[Score] {
        &self.0.scores[self.view(response)]
    }

    /// What it was taught, to edit and train again.
    pub fn draft(&self) -> Draft {
        Draft { lattice: self.lattice(), sounds: self.0.sounds.clone(), ..Draft::new(self.listen()) }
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
        .then(|| Self(Parts { sounds: draft.sounds.clone(), ..self.0.clone() }))
    }

    pub(super) fn name(&self, moment: &Moment, response: Response) -> Naming {
        self.0.fit.views[self.view(response)].name(moment, response, &self.0.fit.labels)
    }

    fn view(&self, response: Response) -> usize {
        self.listen().responses().iter().position(|&known| known == response).unwrap_or(0)
    }
}

impl TryFrom<Parts> for SoundMap {
    type Error = &'static str;

    fn try_from(parts: Parts) -> Result<Self, Self::Error> {
        let Parts { listen, sounds, fit, scores, .. } = &parts;
        let (responses, count) = (listen.responses(), sounds.len());
        let view_is_valid = |(view, &response): (&View, &Response)| {
            let lattice = view.som.lattice();
            view.is_valid(*listen, response, count)
                && lattice == fit.views[0].som.lattice()
                && lattice.node_count() == fit.labels.len()
        };
        let score_is_valid = |score: &Score| {
            score.right <= score.tried && score.taken_for.iter().all(|&(sound, _)| sound < count)
        };
        let is_valid = count <= Self::MAX_SOUNDS
            && sounds.iter().all(Sound::is_valid)
            && fit.labels.len() <= Self::MAX_NODES
            && fit.labels.iter().all(|&sound| sound < count)
            && fit.centres.len() == count
            && fit.centres.iter().flatten().all(|axis| (0.0..=1.0).contains(axis))
            && (fit.views.len(), scores.len()) == (responses.len(), responses.len())
            && fit.views.iter().zip(responses).all(view_is_valid)
            && scores.iter().all(|scores| scores.len() == count && scores.iter().all(score_is_valid));
        if is_valid { Ok(Self(parts)) } else { Err("the parts of the sound map do not fit together") }
    }
}
