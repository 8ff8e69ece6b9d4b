//! What the classifiers of hits and of flow have in common: training, cross-validation and naming.

use std::cmp::Reverse;

use ndarray::Array2;
use rayon::prelude::*;

use super::layout::{Labelled, Layout, by_sound};
use super::nodes::{Nodes, Vote};
use super::scores::{Score, level_range_db, quantile, velocity};
use crate::hearing::Response;
use crate::som::{Cancelled, Progress};

const FOLDS: usize = 4;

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
pub trait Classifier: Sized + Sync {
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

pub struct Naming {
    pub sound: Option<usize>,
    pub confidence: f32,
    pub velocity: u8,
    pub node: usize,
    pub place: [f32; 3],
}

/// An example, and the vote at each response of a map that was trained without it.
type Trial<I> = (Labelled<I>, Vec<Vote>);

impl<C: Classifier> Scored<C> {
    /// Examples come sound by sound.
    pub fn train(
        layout: &Layout,
        examples: &[Labelled<C::Input>],
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let classifier = C::fit(layout, examples, &progress.stage(0.0, 0.3))?;
        let trials = cross_validate::<C>(layout, examples, &progress.stage(0.3, 1.0))?;
        let scores =
            (0..C::RESPONSES.len()).map(|index| score(&classifier, examples, &trials, index)).collect();
        Ok(Self { classifier, scores })
    }

    pub fn scores(&self, response: Response) -> &[Score] {
        &self.scores[C::RESPONSES.iter().position(|&known| known == response).unwrap_or(0)]
    }

    /// How like the sound that won the vote the input is: 1 at best, and 0 if it is unknown.
    pub fn nearness(&self, input: &C::Input, vote: &Vote, response: Response) -> f32 {
        nearness(&self.classifier, self.scores(response), input, vote, response)
    }

    pub fn naming(&self, input: &C::Input, vote: &Vote, nearness: f32, response: Response) -> Naming {
        Naming {
            sound: (nearness > 0.0).then_some(vote.sound),
            confidence: nearness * vote.share,
            velocity: velocity(input.level_db(response), self.scores(response)[vote.sound].levels_db),
            node: vote.node,
            place: vote.place,
        }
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

fn nearness<C: Classifier>(
    classifier: &C,
    scores: &[Score],
    input: &C::Input,
    vote: &Vote,
    response: Response,
) -> f32 {
    let score = &scores[vote.sound];
    let least_reach = classifier.least_reach(input, vote.sound, score, response);
    least_reach.map_or(0.0, |least_reach| score.nearness(vote.distance, least_reach))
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

/// Each sound's score at the response with this `index`.
fn score<C: Classifier>(
    classifier: &C,
    examples: &[Labelled<C::Input>],
    trials: &[Trial<C::Input>],
    index: usize,
) -> Vec<Score> {
    let response = C::RESPONSES[index];
    let untallied = |own: &[Labelled<C::Input>]| {
        let own_trials = trials.iter().filter(|(example, _)| example.sound == own[0].sound);
        Score {
            spread: quantile(own_trials.map(|(_, votes)| votes[index].distance), 0.75),
            levels_db: level_range_db(own.iter().map(|example| example.input.level_db(response))),
            ..Score::default()
        }
    };
    let mut scores: Vec<Score> = by_sound(examples).map(untallied).collect();
    for (example, votes) in trials {
        let vote = &votes[index];
        let is_known = nearness(classifier, &scores, &example.input, vote, response) > 0.0;
        scores[example.sound].count(example.sound, is_known.then_some(vote.sound));
    }
    scores.iter_mut().for_each(|score| score.taken_for.sort_by_key(|&(_, times)| Reverse(times)));
    scores
}
