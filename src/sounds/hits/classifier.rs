//! Naming a hit by the templates that fit it best.

use arrayvec::ArrayVec;
use ndarray::{Array2, Axis, aview1};

use super::{Kit, Weighting};
use crate::hearing::{Comparison, Hit, Response, Template};
use crate::som::{Cancelled, Match, Progress};
use crate::sounds::classifier::{Classifier, Input};
use crate::sounds::drum::Drum;
use crate::sounds::layout::{Labelled, Layout, by_sound, sounds_of};
use crate::sounds::nodes::{Nodes, Vote, Voter, closeness};
use crate::sounds::scores::{ROOM_DB, Score};

/// Enough to reach past the nodes of one stray example.
const VOTERS: usize = 32;
/// Over ringing, a hit's soft beginning is lost, and its onset is placed about this late.
const LATE_ONSET_FRAMES: usize = 5;
/// For each response.
const LEAST_REACH: [f32; 3] = [0.225, 0.25, 0.26];
/// Steady noise begins like a hit when listening does. A real hit has nothing ringing under it then,
/// so it can be held to this.
const LEAST_OPENING_REACH: f32 = 0.18;
/// A mouth never makes one sound twice, so a voice's sounds reach this far,
const LEAST_VOICE_REACH: f32 = 0.5;
/// and its nodes are drawn to their sound's mean as if so many more templates lay there.
const VOICE_SHRINKAGE: f32 = 60.0;
/// A sound rebounds if this share of its strokes did. A map is a voice if its sounds trigger twice as often.
const REBOUNDING_SHARE: f32 = 0.2;
/// A sound is not sent again within this many frames, which is shorter than the gaps of the fastest roll,
const STROKE_FRAMES: u8 = 64;
/// or within this many if it rebounds, as a clap or a half-open hat does.
const REBOUND_FRAMES: u8 = 180;

#[derive(Clone)]
pub struct HitClassifier {
    /// A node's weights are a hit's template.
    pub nodes: Nodes,
    /// At each response. Without them every node counts alike.
    pub weightings: Option<[Weighting; 3]>,
    /// For each sound that triggers twice of itself, the time within which it does.
    pub rebound_frames: Vec<Option<u8>>,
    /// Its sounds swell and trigger twice, as a mouth's do, and come one at a time.
    pub is_voice: bool,
    /// What tells the drums that are struck together, if there can be several.
    pub kit: Option<Box<Kit>>,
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
        let rebounds =
            |own| (share_repeating(own, STROKE_FRAMES) >= REBOUNDING_SHARE).then_some(REBOUND_FRAMES);
        let (rebound_frames, is_voice) = (by_sound(examples).map(rebounds).collect(), is_voice(examples));
        let mut templates = Array2::zeros((2 * examples.len(), Hit::FEATURES));
        for (example, mut rows) in examples.iter().zip(templates.axis_chunks_iter_mut(Axis(0), 2)) {
            rows.row_mut(0).assign(&aview1(&example.input.template()));
            rows.row_mut(1).assign(&aview1(&example.input.later(LATE_ONSET_FRAMES).template()));
        }
        let twice =
            |&Labelled { sound, place, .. }: &Labelled<Hit>| [Labelled { input: (), sound, place }; 2];
        let examples: Vec<_> = examples.iter().flat_map(twice).collect();
        let shrinkage = if is_voice { VOICE_SHRINKAGE } else { 0.0 };
        let nodes = layout.train(&examples, templates.view(), shrinkage, progress)?;
        let sounds = sounds_of(&examples);
        let weightings =
            Response::ALL.map(|response| Weighting::learn(response, &nodes, templates.view(), &sounds));
        Ok(Self { nodes, weightings: Some(weightings), rebound_frames, is_voice, kit: None })
    }

    fn nodes(&self) -> &Nodes {
        &self.nodes
    }

    fn vote(&self, hit: &Hit, response: Response) -> Vote {
        self.nodes.vote(&self.voters(&hit.comparison(&hit.ringing(), response), response, |_| true))
    }

    fn least_reach(&self, hit: &Hit, _: usize, score: &Score, response: Response) -> Option<f32> {
        if !hit.is_opening {
            return Some(if self.is_voice { LEAST_VOICE_REACH } else { LEAST_REACH[response as usize] });
        }
        let is_room = hit.level_db(response) < score.levels_db[0] - ROOM_DB;
        (!is_room).then_some(LEAST_OPENING_REACH)
    }

    fn is_valid(&self, sound_count: usize) -> bool {
        let (nodes, columns) = self.nodes.som.weights().dim();
        columns == Hit::FEATURES
            && self.weightings.iter().flatten().all(|weighting| weighting.is_valid(nodes))
            && self.rebound_frames.len() == sound_count
            && self.kit.as_ref().is_none_or(|kit| kit.drums.len() == sound_count)
    }
}

impl HitClassifier {
    /// The time within which a hit of this sound may swell or rebound, and so trigger again.
    pub fn stroke_frames(&self, sound: usize) -> u64 {
        self.rebound_frames.get(sound).copied().flatten().unwrap_or(STROKE_FRAMES).into()
    }

    /// Which part of the kit the sound is, if drums can be told from each other.
    pub fn drum(&self, sound: usize) -> Option<Drum> {
        *self.kit.as_ref()?.drums.get(sound)?
    }

    pub fn templates(&self) -> &[Template] {
        self.nodes.som.weights().as_slice().unwrap_or_default().as_chunks().0
    }

    /// The best-matching units of the sounds that `may_vote`. The distance to a node depends on what was
    /// ringing, so the map's own search cannot serve.
    pub fn voters(
        &self,
        comparison: &Comparison,
        response: Response,
        may_vote: impl Fn(usize) -> bool,
    ) -> ArrayVec<Voter, VOTERS> {
        let templates = self.templates();
        let nodes =
            (0..templates.len().min(Self::MOST_NODES)).filter(|&node| may_vote(self.nodes.labels[node]));
        // A misfit orders as its bits do, and of two alike the lower node comes first.
        let rank = |node: usize| u64::from(comparison.misfit(&templates[node]).to_bits()) << 32 | node as u64;
        let mut ranks: ArrayVec<u64, { Self::MOST_NODES }> = nodes.map(rank).collect();
        if ranks.len() > VOTERS {
            ranks.select_nth_unstable(VOTERS);
            ranks.truncate(VOTERS);
        }
        ranks.sort_unstable();
        let voter = |&rank: &u64| {
            let (node, distance) = (rank as u32 as usize, f32::from_bits((rank >> 32) as u32));
            let weight = match &self.weightings {
                Some(all) => all[response as usize].weight(node, &templates[node], comparison),
                None => closeness(distance),
            };
            Voter { found: Match { node, distance }, weight }
        };
        ranks.iter().map(voter).collect()
    }
}

/// A kit may have a clap or an open hat, but most of a voice's sounds trigger twice now and then.
fn is_voice(examples: &[Labelled<Hit>]) -> bool {
    let shares: Vec<f32> = by_sound(examples).map(|own| share_repeating(own, 0)).collect();
    let restless = shares.iter().filter(|&&share| share >= REBOUNDING_SHARE / 2.0).count();
    2 * restless > shares.len() && shares.iter().sum::<f32>() >= REBOUNDING_SHARE * shares.len() as f32
}

/// The share of the strokes that triggered again after at least so many frames.
fn share_repeating(examples: &[Labelled<Hit>], least_frames: u8) -> f32 {
    let repeating = examples.iter().filter(|example| example.input.rebound_frames >= Some(least_frames));
    repeating.count() as f32 / examples.len() as f32
}
