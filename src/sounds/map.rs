//! A trained sound map, as it is played and saved.

use std::sync::Arc;

use super::example::Moment;
use super::fit::{Fit, Vote};
use super::scores::ROOM_DB;
use super::{Draft, Listen, Response, Score, Sound};
use crate::hearing::ONE_STROKE;
use crate::som::{Lattice, Som};

/// The velocity of the softest taught hit. Softer ones go on down to 1.
const SOFTEST_VELOCITY: f32 = 24.0;
/// The levels that velocities span when nothing has been taught.
const UNTAUGHT_LEVELS_DB: [f32; 2] = [-50.0, -10.0];

/// A hit plainly began as a taught sound at this nearness.
const PLAINLY: f32 = 0.4;
/// What it is given if another sound then joined it.
const JOINED_NEARNESS: f32 = 0.3;

/// Immutable. Everything but [`SoundMap::draft`] and [`SoundMap::renamed`] is safe on the audio thread.
#[derive(Clone)]
pub struct SoundMap(pub(crate) Parts);

#[derive(Clone)]
pub(crate) struct Parts {
    pub listen: Listen,
    pub sounds: Vec<Sound>,
    pub seed: u64,
    pub fit: Arc<Fit>,
    /// For each of [`Listen::responses`], each sound's.
    pub scores: Vec<Vec<Score>>,
}

pub(super) struct Naming {
    pub sound: Option<usize>,
    pub confidence: f32,
    pub velocity: u8,
    pub node: usize,
    pub place: [f32; 3],
}

impl Naming {
    pub fn without_map(level_db: f32) -> Self {
        let velocity = velocity(level_db, UNTAUGHT_LEVELS_DB);
        Self { sound: None, confidence: 0.0, velocity, node: 0, place: [0.5; 3] }
    }
}

fn velocity(level_db: f32, [soft_db, loud_db]: [f32; 2]) -> u8 {
    let share = (level_db - soft_db) / (loud_db - soft_db);
    ((SOFTEST_VELOCITY + share * (127.0 - SOFTEST_VELOCITY)).round() as u8).clamp(1, 127)
}

impl SoundMap {
    pub const MAX_SOUNDS: usize = 256;

    pub fn listen(&self) -> Listen {
        self.0.listen
    }

    pub fn lattice(&self) -> Lattice {
        self.som().lattice()
    }

    pub fn som(&self) -> &Som {
        &self.0.fit.som
    }

    pub fn sounds(&self) -> &[Sound] {
        &self.0.sounds
    }

    /// `None` only for a node that the map does not have.
    pub fn label_of(&self, node: usize) -> Option<usize> {
        self.0.fit.labels.get(node).copied()
    }

    /// The middle of the sound's nodes, or of the map for a sound that the map does not have.
    pub fn centre_of(&self, sound: usize) -> [f32; 3] {
        self.0.fit.centres.get(sound).copied().unwrap_or([0.5; 3])
    }

    /// One for each sound, by cross-validation.
    pub fn scores(&self, response: Response) -> &[Score] {
        &self.0.scores[self.listen().responses().iter().position(|&known| known == response).unwrap_or(0)]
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

    /// The level below which a sound is the room.
    pub(super) fn room_db(&self) -> f32 {
        let softest = self.scores(Response::default()).iter().map(|score| score.levels_db[0]);
        softest.fold(f32::MAX, f32::min) - ROOM_DB
    }

    /// The frames within which a hit of this sound may swell or rebound, and so trigger again.
    pub(super) fn stroke_frames(&self, sound: usize) -> u64 {
        self.scores(Response::default())[sound].rebound.map_or(ONE_STROKE, u64::from)
    }

    /// `moment` must be of the kind that the map listens for.
    pub(super) fn name(&self, moment: &Moment, response: Response) -> Naming {
        let Vote { sound, share, node, distance, place } = self.0.fit.vote(moment, response);
        let (score, level_db) = (&self.scores(response)[sound], moment.level_db(response));
        let mut nearness = score.nearness(moment, distance, response);
        if nearness == 0.0 && self.began_as_taught(moment, response) {
            nearness = JOINED_NEARNESS;
        }
        Naming {
            sound: (nearness > 0.0).then_some(sound),
            confidence: nearness * share,
            velocity: velocity(level_db, score.levels_db),
            node,
            place,
        }
    }

    /// Two drums at once are like nothing that was taught, but the first of them began alone.
    fn began_as_taught(&self, moment: &Moment, response: Response) -> bool {
        self.listen() == Listen::Hits && response != Response::Ms6 && {
            let Vote { sound, distance, .. } = self.0.fit.vote(moment, Response::Ms6);
            self.scores(Response::Ms6)[sound].nearness(moment, distance, Response::Ms6) > PLAINLY
        }
    }
}

impl TryFrom<Parts> for SoundMap {
    type Error = &'static str;

    fn try_from(parts: Parts) -> Result<Self, Self::Error> {
        let Parts { listen, sounds, fit, scores, .. } = &parts;
        let count = sounds.len();
        let is_valid = count <= Self::MAX_SOUNDS
            && sounds.iter().all(Sound::is_valid)
            && fit.is_valid(*listen, count)
            && scores.len() == listen.responses().len()
            && scores.iter().all(|own| own.len() == count && own.iter().all(|score| score.is_valid(count)));
        if is_valid { Ok(Self(parts)) } else { Err("the parts of the sound map do not fit together") }
    }
}
