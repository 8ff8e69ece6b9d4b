//! A trained sound map, as it is played.

use std::sync::Arc;

use super::classifier::{Naming, Scored};
use super::drum::Drum;
use super::flow::FlowClassifier;
use super::hits::HitClassifier;
use super::nodes::{MOST_SOUNDS, Nodes, Vote};
use super::sound::BlendEnd;
use super::{Draft, Example, Listen, Response, Score, Sound};
use crate::hearing::Bands;
use crate::som::{Lattice, Som};

/// A blend is at a sound's end while it is within this share of that sound's own spread.
const BLEND_END_SPREADS: f32 = 0.7;

/// Immutable. Everything but [`SoundMap::draft`] and [`SoundMap::renamed`] is safe on the audio thread.
#[derive(Clone)]
pub struct SoundMap {
    pub(crate) sounds: Vec<Sound>,
    pub(crate) seed: u64,
    /// The most that the room and the band brought to each band in the sound check.
    pub(crate) bleed: Option<Bands>,
    pub(crate) model: Arc<Model>,
}

pub enum Model {
    Hits(Scored<HitClassifier>),
    Flow(Scored<FlowClassifier>),
}

impl SoundMap {
    pub const MAX_SOUNDS: usize = MOST_SOUNDS;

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

    /// Whether its hits are a mouth's, and so are sent one at a time.
    pub fn is_voice(&self) -> bool {
        self.hits().is_some_and(|hits| hits.classifier.is_voice)
    }

    /// Whether it sends each of the drums that are struck together.
    pub fn is_kit(&self) -> bool {
        self.hits().is_some_and(|hits| hits.classifier.kit.is_some())
    }

    /// `None` until it has had a sound check.
    pub fn bleed(&self) -> Option<&Bands> {
        self.bleed.as_ref()
    }

    /// The levels that the sound's velocities span: those of the sound check, or else those that were taught.
    pub fn levels_db(&self, sound: usize, response: Response) -> [f32; 2] {
        let taught = |response| self.scores(response)[sound].levels_db;
        self.sounds[sound].checked_levels_db.map_or(taught(response), |checked| {
            checked.map(|level_db| level_db + taught(response)[1] - taught(Response::Ms25)[1])
        })
    }

    /// The softest and the loudest of all its sounds' levels.
    pub(super) fn span_db(&self, response: Response) -> [f32; 2] {
        let all = (0..self.sounds.len()).map(|sound| self.levels_db(sound, response));
        all.fold([f32::MAX, f32::MIN], |span, own| [span[0].min(own[0]), span[1].max(own[1])])
    }

    /// Where something lies between the ends of the blend, given its `distance` from each node.
    pub(super) fn blend(
        &self,
        vote: &Vote,
        response: Response,
        distance: impl Fn(usize) -> f32,
    ) -> Option<f32> {
        self.sounds[vote.sound].blend?;
        let [low, high] = [BlendEnd::Low, BlendEnd::High].map(|end| {
            let nodes = self.nodes().labels.iter().enumerate();
            let own = nodes.filter(|&(_, &sound)| self.sounds[sound].blend == Some(end));
            let beyond = |(node, &sound): (usize, &usize)| {
                distance(node) - BLEND_END_SPREADS * self.scores(response)[sound].spread
            };
            own.map(beyond).reduce(f32::min).map(|least| least.max(1e-6))
        });
        Some(low? / (low? + high?))
    }

    /// What it was taught, to edit and train again.
    pub fn draft(&self) -> Draft {
        Draft {
            lattice: self.lattice(),
            sounds: self.sounds.clone(),
            bleed: self.bleed,
            ..Draft::new(self.listen())
        }
    }

    /// This map with the draft's names, notes, channels, Ignore settings, blend and sound check, at once. `None` if the
    /// draft differs in anything that needs training.
    pub fn renamed(&self, draft: &Draft) -> Option<Self> {
        let same = |(new, old): (&Sound, &Sound)| {
            new.is_valid() && new.place == old.place && new.examples == old.examples
        };
        let shape = (draft.listen, draft.lattice, draft.sounds.len(), draft.unlabelled.len());
        (shape == (self.listen(), self.lattice(), self.sounds().len(), 0)
            && draft.sounds.iter().zip(self.sounds()).all(same)
            && !self.gains_drums(&draft.sounds))
        .then(|| Self { sounds: draft.sounds.clone(), bleed: draft.bleed, ..self.clone() })
    }

    /// Whether new names or notes make a sound another part of the kit, so that its companions must be learnt.
    fn gains_drums(&self, sounds: &[Sound]) -> bool {
        let Some(hits) = self.hits().filter(|hits| !hits.classifier.is_voice) else { return false };
        let known = |sound: usize| {
            hits.classifier.kit.as_ref().map_or(self.sounds[sound].drum(), |kit| kit.drums[sound])
        };
        sounds
            .iter()
            .map(Sound::drum)
            .enumerate()
            .any(|(sound, drum)| drum.is_some_and(|drum| drum != Drum::Other) && drum != known(sound))
    }

    /// Whether its parts fit together, so that it is safe to play.
    pub(crate) fn is_valid(&self) -> bool {
        let count = self.sounds.len();
        let model_is_valid = match &*self.model {
            Model::Hits(hits) => hits.is_valid(count),
            Model::Flow(flow) => flow.is_valid(count),
        };
        model_is_valid
            && count <= Self::MAX_SOUNDS
            && self.sounds.iter().all(Sound::is_valid)
            && self.bleed.iter().flatten().all(|power| (0.0..1e9).contains(power))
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
            Model::Flow(flow) => flow.name(&example.texture()?, Response::Ms25),
        })
    }
}
