//! What the classifiers of hits and of flow have in common: training, cross-validation and naming.

use std::cmp::Reverse;

use ndarray::Array2;
use rayon::prelude::*;

use super::heard::Label;
use super::layout::{Labelled, Layout, by_sound};
use super::nodes::{Nodes, Vote};
use super::scores::{Score, level_range_db, quantile};
use crate::hearing::Response;
use crate::som::{Cancelled, Progress};

const FOLDS: usize = 4;
/// What is nearer than this to a taught sound at the shortest response began as that sound.
const CLEAR_START_NEARNESS: f32 = 0.4;
/// What it is given if another sound then joined it.
pub const JOINED_NEARNESS: f32 = 0.3;

/// Something to be named.
pub trait Input {
    /// Allocates.
    fn features(&self) -> Vec<f32>;
    fn level_db(&self, response: Response) -> f32;
    /// From 0 to 1.
    fn brightness(&self) -> f32;
    /// About 0 for a tone, and 1 for noise.
    fn noisiness(&self) -> f32;
}

/// One row an input. All must be of one kind.
pub fn feature_rows<'a, I: Input + ?Sized + 'a>(inputs: impl ExactSizeIterator<Item = &'a I>) -> Array2<f32> {
    let rows = inputs.len();
    let values: Vec<f32> = inputs.flat_map(Input::features).collect();
    Array2::from_shape_vec((rows, values.len() / rows.max(1)), values).expect("inputs of one kind")
}

/// Only [`Classifier::fit`] allocates.
pub trait Classifier: Clone + Sync {
    type Input: Input + Copy + Send + Sync;
    /// The responses that hear differently.
    const RESPONSES: &[Response];
    const MOST_NODES: usize;

    /// Examples come sound by sound.
    fn fit(
        layout: &Layout,
        examples: &[Labelled<Self::Input>],
        progress: &Progress,
    ) -> Result<Self, Cancelled>;
    fn nodes(&self) -> &Nodes;
    fn vote(&self, input: &Self::Input, response: Response) -> Vote;
    /// How far from its nodes a sound reaches, however alike its examples were, since it is played in
    /// more ways than it was taught. `None` if the input cannot be that sound.
    fn least_reach(
        &self,
        input: &Self::Input,
        sound: usize,
        score: &Score,
        response: Response,
    ) -> Option<f32>;
    /// Whether what it holds beside its nodes fits them, and this many sounds.
    fn is_valid(&self, sound_count: usize) -> bool;
}

/// A classifier, with what cross-validation found.
pub struct Scored<C> {
    pub classifier: C,
    /// For each of [`Classifier::RESPONSES`], each sound's.
    pub scores: Vec<Vec<Score>>,
}

#[derive(Clone, Copy)]
pub struct Naming {
    pub vote: Vote,
    /// How like the sound that won the vote it is: 1 at best, and 0 if it is unknown.
    pub nearness: f32,
    pub level_db: f32,
}

impl Naming {
    pub fn sound(&self) -> Option<usize> {
        (self.nearness > 0.0).then_some(self.vote.sound)
    }

    pub fn label(&self, velocity: u8, blend: Option<f32>) -> Label {
        let Vote { share, node, place, .. } = self.vote;
        Label { sound: self.sound(), confidence: self.nearness * share, velocity, node, place, blend }
    }
}

/// An example, and the vote at each response of a map that was trained without it.
type Trial<I> = (Labelled<I>, Vec<Vote>);

impl<C: Classifier> Scored<C> {
    /// Examples come sound by sound. `untested` gets the classifier ahead of its cross-validation.
    pub fn train(
        layout: &Layout,
        examples: &[Labelled<C::Input>],
        progress: &Progress,
        untested: impl FnOnce(Self),
    ) -> Result<Self, Cancelled> {
        let classifier = C::fit(layout, examples, &progress.stage(0.0, 0.3))?;
        let mut scores: Vec<_> = C::RESPONSES.iter().map(|&response| levels(examples, response)).collect();
        untested(Self { classifier: classifier.clone(), scores: scores.clone() });
        let trials = cross_validate::<C>(layout, examples, &progress.stage(0.3, 1.0))?;
        for (index, scores) in scores.iter_mut().enumerate() {
            for (sound, score) in scores.iter_mut().enumerate() {
                let own = trials.iter().filter(|(example, _)| example.sound == sound);
                score.spread = quantile(own.map(|(_, votes)| votes[index].distance), 0.75);
            }
        }
        let mut scored = Self { classifier, scores };
        for (example, votes) in &trials {
            for (index, &response) in C::RESPONSES.iter().enumerate() {
                let named = scored.judge(&example.input, response, |response| votes[index_of::<C>(response)]);
                scored.scores[index][example.sound].count(example.sound, named.sound());
            }
        }
        for score in scored.scores.iter_mut().flatten() {
            score.taken_for.sort_by_key(|&(_, times)| Reverse(times));
        }
        Ok(scored)
    }

    pub fn scores(&self, response: Response) -> &[Score] {
        &self.scores[index_of::<C>(response)]
    }

    pub fn name(&self, input: &C::Input, response: Response) -> Naming {
        self.judge(input, response, |response| self.classifier.vote(input, response))
    }

    /// The one rule that says whether a vote names its sound, live and in the training report.
    fn judge(&self, input: &C::Input, response: Response, vote_at: impl Fn(Response) -> Vote) -> Naming {
        let nearness_at = |vote: &Vote, response| {
            let score = &self.scores(response)[vote.sound];
            let least_reach = self.classifier.least_reach(input, vote.sound, score, response);
            least_reach.map_or(0.0, |least_reach| score.nearness(vote.distance, least_reach))
        };
        let (vote, shortest) = (vote_at(response), C::RESPONSES[0]);
        let mut nearness = nearness_at(&vote, response);
        // Two drums at once are like nothing that was taught, but the first of them began alone.
        if nearness == 0.0
            && index_of::<C>(response) > 0
            && nearness_at(&vote_at(shortest), shortest) > CLEAR_START_NEARNESS
        {
            nearness = JOINED_NEARNESS;
        }
        Naming { vote, nearness, level_db: input.level_db(response) }
    }

    /// Whether naming is safe, and gives one of `sound_count` sounds.
    pub fn is_valid(&self, sound_count: usize) -> bool {
        let nodes = self.classifier.nodes();
        let are_valid = |own: &Vec<Score>| {
            own.len() == sound_count && own.iter().all(|score| score.is_valid(sound_count))
        };
        nodes.is_valid(sound_count)
            && nodes.labels.len() <= C::MOST_NODES
            && self.classifier.is_valid(sound_count)
            && self.scores.len() == C::RESPONSES.len()
            && self.scores.iter().all(are_valid)
    }
}

fn index_of<C: Classifier>(response: Response) -> usize {
    C::RESPONSES.iter().position(|&known| known == response).unwrap_or(0)
}

/// A fold is one unbroken stretch of every sound's examples, since neighbours in a take are too alike
/// to test each other.
fn cross_validate<C: Classifier>(
    layout: &Layout,
    examples: &[Labelled<C::Input>],
    progress: &Progress,
) -> Result<Vec<Trial<C::Input>>, Cancelled> {
    let try_fold = |fold: &usize, progress: &Progress| -> Result<Vec<Trial<C::Input>>, Cancelled> {
        let (mut taught, mut tried) = (Vec::new(), Vec::new());
        for own in by_sound(examples) {
            for (index, example) in own.iter().enumerate() {
                let is_tried = own.len() > 1 && index * FOLDS / own.len() == *fold;
                if is_tried { &mut tried } else { &mut taught }.push(*example);
            }
        }
        progress.report(0.0)?;
        // The watcher is shown the real map only.
        let classifier = C::fit(layout, &taught, &Progress::default())?;
        let votes = |input| C::RESPONSES.iter().map(|&response| classifier.vote(input, response)).collect();
        Ok(tried.par_iter().map(|example| (*example, votes(&example.input))).collect())
    };
    let folds =
        progress.over(&Vec::from_iter(0..FOLDS), try_fold).into_iter().collect::<Result<Vec<_>, _>>()?;
    progress.report(1.0)?;
    Ok(folds.into_iter().flatten().collect())
}

/// Each sound's score, with nothing in it but its levels.
fn levels<I: Input>(examples: &[Labelled<I>], response: Response) -> Vec<Score> {
    let score = |own: &[Labelled<I>]| {
        let levels_db: Vec<f32> = own.iter().map(|example| example.input.level_db(response)).collect();
        Score { levels_db: level_range_db(levels_db.into_iter()), ..Score::default() }
    };
    by_sound(examples).map(score).collect()
}
