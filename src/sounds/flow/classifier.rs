//! Naming a moment of a flow by its place on the axes that tell the taught sounds apart.

use arrayvec::ArrayVec;
use ndarray::aview1;

use super::Bounds;
use crate::hearing::{Response, Texture};
use crate::som::{Cancelled, Match, Progress};
use crate::sounds::classifier::{Classifier, Input, feature_rows};
use crate::sounds::layout::{Labelled, Layout, by_sound, sounds_of};
use crate::sounds::nodes::{Nodes, Vote, Voter, closeness};
use crate::sounds::scores::Score;
use crate::stats::{discriminant, squared_distance};

const VOTERS: usize = 8;
const SHRINKAGE: f64 = 0.02;
/// A flow's features are taken to spread by at least this, however steady the taught sound was.
const LEAST_SPREAD: f64 = 0.02;
/// Axes beyond those that separate the sounds, so that a place also says how a sound was played.
const SPARE_AXES: usize = 1;
const FEWEST_AXES: usize = 8;
const MOST_AXES: usize = 32;
/// In units of the sounds' own spread.
const LEAST_REACH: f32 = 2.5;
/// Flow is heard alike at every response.
const RESPONSE: Response = Response::Ms10;

#[derive(Clone)]
pub struct FlowClassifier {
    /// A node's weights are a point on the axes.
    pub nodes: Nodes,
    /// The discriminant's, one after another.
    pub axes: Vec<f32>,
    /// Each sound's.
    pub bounds: Vec<Option<Bounds>>,
}

impl Input for Texture {
    fn features(&self) -> Vec<f32> {
        self.features.to_vec()
    }

    fn level_db(&self, _: Response) -> f32 {
        self.level_db
    }

    fn brightness(&self) -> f32 {
        self.brightness
    }

    fn noisiness(&self) -> f32 {
        self.noisiness
    }
}

impl Classifier for FlowClassifier {
    type Input = Texture;
    const RESPONSES: &[Response] = &[RESPONSE];
    const MOST_NODES: usize = 4096;

    fn fit(layout: &Layout, examples: &[Labelled<Texture>], progress: &Progress) -> Result<Self, Cancelled> {
        let features = feature_rows(examples.iter().map(|example| &example.input));
        let count = (layout.sound_count - 1 + SPARE_AXES).clamp(FEWEST_AXES, MOST_AXES);
        let axes = discriminant(features.view(), &sounds_of(examples), count, SHRINKAGE, LEAST_SPREAD);
        let nodes = layout.train(examples, features.dot(&axes.t()).view(), 0.0, progress)?;
        Ok(Self {
            nodes,
            axes: axes.into_iter().collect(),
            bounds: by_sound(examples).map(Bounds::of).collect(),
        })
    }

    fn nodes(&self) -> &Nodes {
        &self.nodes
    }

    fn vote(&self, texture: &Texture, _: Response) -> Vote {
        let point = self.point(texture);
        let voter = |Match { node, distance }| {
            let distance = distance / (point.len() as f32).sqrt();
            Voter { found: Match { node, distance }, weight: closeness(distance) }
        };
        self.nodes.vote(&self.nodes.som.best_matches::<VOTERS>(&point).map(voter))
    }

    fn least_reach(&self, texture: &Texture, sound: usize, _: &Score, _: Response) -> Option<f32> {
        self.bounds[sound].as_ref().is_none_or(|bounds| bounds.hold(texture)).then_some(LEAST_REACH)
    }

    fn is_valid(&self, sound_count: usize) -> bool {
        let columns = self.nodes.som.weights().ncols();
        columns <= MOST_AXES
            && self.axes.len() == columns * Texture::FEATURES
            && self.axes.iter().all(|weight| weight.is_finite())
            && self.bounds.len() == sound_count
    }
}

impl FlowClassifier {
    /// How far the texture is from any node, in the units of a vote.
    pub fn distances(&self, texture: &Texture) -> impl Fn(usize) -> f32 {
        let point = self.point(texture);
        move |node| {
            (squared_distance(aview1(&point), self.nodes.som.weights().row(node)) / point.len() as f32).sqrt()
        }
    }

    fn point(&self, texture: &Texture) -> ArrayVec<f32, MOST_AXES> {
        let axes = self.axes.chunks_exact(Texture::FEATURES).take(MOST_AXES);
        axes.map(|axis| aview1(axis).dot(&aview1(&texture.features))).collect()
    }
}
