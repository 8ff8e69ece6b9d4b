//! Naming a hit by the templates that fit it best.

use std::ops::RangeInclusive;

use arrayvec::ArrayVec;

use super::Weighting;
use crate::hearing::{Hit, ONE_STROKE_FRAMES, Response, vectorised};
use crate::som::{Cancelled, Match, Progress};
use crate::sounds::classifier::{Classifier, Input, Naming, Scored, feature_rows};
use crate::sounds::layout::{Labelled, Layout, by_sound, sounds_of};
use crate::sounds::nodes::{Nodes, Vote, Voter, closeness};
use crate::sounds::scores::{ROOM_DB, Score, quantile};

/// Enough to reach past the nodes of one stray example.
const VOTERS: usize = 32;
/// Over ringing, a hit's soft beginning is lost, and its onset is placed about this late.
const LATE_ONSET_FRAMES: usize = 3;
/// For each response.
const LEAST_REACH: [f32; 3] = [0.225, 0.25, 0.26];
/// Steady noise begins like a hit when listening does. A real hit has nothing ringing under it then,
/// so it can be held to this.
const LEAST_OPENING_REACH: f32 = 0.18;
/// A hit whose first 5 ms are nearer than this to a taught sound began as that sound.
const CLEAR_START_NEARNESS: f32 = 0.4;
/// What it is given if another sound then joined it.
const JOINED_NEARNESS: f32 = 0.3;
/// A sound rebounds if this share of its examples did. Far over half are cuts that start in a tail.
const REBOUNDING_SHARE: RangeInclusive<f32> = 0.25..=0.6;
/// A rebound keeps its time this closely. Gaps that differ more were played.
const REBOUND_SLACK_FRAMES: f32 = 16.0;

pub struct HitClassifier {
    /// A node's weights are a hit's template.
    pub nodes: Nodes,
    /// At each response. Without them every node counts alike.
    pub weightings: Option<[Weighting; 3]>,
    /// For each sound that triggers twice of itself, the time within which it does.
    pub rebound_frames: Vec<Option<u8>>,
}

impl Input for Hit {
    fn features(&self) -> Vec<f32> {
        self.template().to_vec()
    }

    fn level_db(&self, response: Response) -> f32 {
        Hit::level_db(self, response)
    }

    fn brightness(&self) -> f32 {
        Hit::brightness(self)
    }

    fn noisiness(&self) -> f32 {
        Hit::noisiness(self)
    }
}

impl Classifier for HitClassifier {
    type Input = Hit;
    const RESPONSES: &[Response] = &Response::ALL;
    /// Every node is tried on every hit, within one block of audio.
    const MOST_NODES: usize = 1024;

    fn fit(layout: &Layout, examples: &[Labelled<Hit>], progress: &Progress) -> Result<Self, Cancelled> {
        let rebound_frames = by_sound(examples).map(rebound_frames).collect();
        let with_late_copy = |example: &Labelled<Hit>| {
            [*example, Labelled { input: example.input.later(LATE_ONSET_FRAMES), ..*example }]
        };
        let examples: Vec<_> = examples.iter().flat_map(with_late_copy).collect();
        let templates = feature_rows(examples.iter().map(|example| &example.input));
        let nodes = layout.train(&examples, templates.view(), progress)?;
        let sounds = sounds_of(&examples);
        let weightings =
            Response::ALL.map(|response| Weighting::learn(response, &nodes, templates.view(), &sounds));
        Ok(Self { nodes, weightings: Some(weightings), rebound_frames })
    }

    fn nodes(&self) -> &Nodes {
        &self.nodes
    }

    fn vote(&self, hit: &Hit, response: Response) -> Vote {
        self.nodes.vote(&self.voters(hit, response))
    }

    fn least_reach(&self, hit: &Hit, _: usize, score: &Score, response: Response) -> Option<f32> {
        if !hit.is_opening {
            return Some(LEAST_REACH[response as usize]);
        }
        let is_room = hit.level_db(response) < score.levels_db[0] - ROOM_DB;
        (!is_room).then_some(LEAST_OPENING_REACH)
    }

    fn is_valid(&self, sound_count: usize) -> bool {
        let (nodes, columns) = self.nodes.som.weights().dim();
        columns == Hit::FEATURES
            && self.weightings.iter().flatten().all(|weighting| weighting.is_valid(nodes))
            && self.rebound_frames.len() == sound_count
    }
}

impl HitClassifier {
    /// The time within which a hit of this sound may swell or rebound, and so trigger again.
    pub fn stroke_frames(&self, sound: usize) -> u64 {
        self.rebound_frames[sound].map_or(ONE_STROKE_FRAMES, u64::from)
    }

    /// The distance to a node depends on what was ringing, so the map's own search cannot serve.
    fn voters(&self, hit: &Hit, response: Response) -> ArrayVec<Voter, VOTERS> {
        let (comparison, mut voters) = (hit.comparison(response), ArrayVec::<Voter, VOTERS>::new());
        let templates =
            self.nodes.som.weights().as_slice().unwrap_or_default().as_chunks::<{ Hit::FEATURES }>().0;
        vectorised(
            #[inline(always)]
            || {
                for (node, template) in templates.iter().enumerate() {
                    let found = Match { node, distance: comparison.misfit(template) };
                    if voters.get(VOTERS - 1).is_none_or(|last| found.distance < last.found.distance) {
                        voters.truncate(VOTERS - 1);
                        let rank = voters.partition_point(|better| better.found.distance <= found.distance);
                        voters.insert(rank, Voter { found, weight: closeness(found.distance) });
                    }
                }
                let Some(weightings) = &self.weightings else { return };
                let weighting = &weightings[response as usize];
                for Voter { found: Match { node, .. }, weight } in &mut voters {
                    let distance = weighting.distance(&comparison, &templates[*node], response);
                    *weight = (weighting.node_weights[*node] + 1e-4) * closeness(distance);
                }
            },
        );
        voters
    }
}

impl Scored<HitClassifier> {
    pub fn name(&self, hit: &Hit, response: Response) -> Naming {
        let vote = self.classifier.vote(hit, response);
        let mut nearness = self.nearness(hit, &vote, response);
        if nearness == 0.0 && response != Response::Ms6 && self.began_as_taught(hit) {
            nearness = JOINED_NEARNESS;
        }
        self.naming(hit, &vote, nearness, response)
    }

    /// Two drums at once are like nothing that was taught, but the first of them began alone.
    fn began_as_taught(&self, hit: &Hit) -> bool {
        self.nearness(hit, &self.classifier.vote(hit, Response::Ms6), Response::Ms6) > CLEAR_START_NEARNESS
    }
}

fn rebound_frames(examples: &[Labelled<Hit>]) -> Option<u8> {
    let gaps = examples.iter().filter_map(|example| example.input.rebound_frames).map(f32::from);
    let share = gaps.clone().count() as f32 / examples.len() as f32;
    let [early, late] = [0.2, 0.8].map(|share| quantile(gaps.clone(), share));
    let is_steady = REBOUNDING_SHARE.contains(&share) && late - early < REBOUND_SLACK_FRAMES;
    is_steady.then_some((late + REBOUND_SLACK_FRAMES) as u8)
}
