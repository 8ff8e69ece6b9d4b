//! A map as one response hears it: from features to best-matching units to a name.

use serde::{Deserialize, Serialize};

use super::example::{MOST_FEATURES, Moment};
use super::{Listen, Response};
use crate::som::Som;

pub const MOST_AXES: usize = 32;
/// The best-matching units that vote.
const VOTERS: usize = 4;
/// The velocity of the softest taught hit. Softer ones go on down to 1.
const SOFTEST_VELOCITY: f32 = 24.0;

pub struct Naming {
    pub sound: Option<usize>,
    pub confidence: f32,
    pub velocity: u8,
    pub node: usize,
    pub place: [f32; 3],
}

impl Naming {
    pub fn without_map(level_db: f32) -> Self {
        let velocity = velocity(level_db, [-50.0, -10.0]);
        Self { sound: None, confidence: 0.0, velocity, node: 0, place: [0.5; 3] }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct View {
    /// One row of feature weights for each of the map's columns, row after row.
    pub axes: Vec<f32>,
    pub som: Som,
    /// How far from its nodes a sound is still itself.
    pub reach: f32,
    /// Each sound's softest and loudest.
    pub levels_db: Vec<[f32; 2]>,
}

impl View {
    /// `labels` gives each node's sound. Never allocates.
    pub fn name(&self, moment: &Moment, response: Response, labels: &[usize]) -> Naming {
        let (mut features, mut point) = ([0.0; MOST_FEATURES], [0.0; MOST_AXES]);
        let point = &mut point[..self.som.weights().ncols()];
        let features = &mut features[..self.axes.len() / point.len()];
        moment.describe(features);
        for (value, axis) in point.iter_mut().zip(self.axes.chunks_exact(features.len())) {
            *value = ndarray::aview1(axis).dot(&ndarray::aview1(features));
        }
        let voters = self.som.best_matches::<VOTERS>(point);
        let best = voters[0];
        let sound = labels[best.node];
        let (mut place, mut agreeing, mut total) = ([0.0; 3], 0.0, 0.0);
        for voter in voters {
            let weight = ((best.distance + 1e-3) / (voter.distance + 1e-3)).powi(4).max(1e-9);
            let there = self.som.lattice().place(voter.node);
            place.iter_mut().zip(there).for_each(|(axis, there)| *axis += weight * there);
            agreeing += if labels[voter.node] == sound { weight } else { 0.0 };
            total += weight;
        }
        let nearness = (1.0 - (best.distance / self.reach).powi(2)).max(0.0);
        Naming {
            sound: (nearness > 0.0).then_some(sound),
            confidence: nearness * agreeing / total,
            velocity: velocity(moment.level_db(response), self.levels_db[sound]),
            node: best.node,
            place: place.map(|axis| (axis / total).min(1.0)),
        }
    }

    /// Whether [`View::name`] is safe with a map of this kind and this many sounds.
    pub fn is_valid(&self, listen: Listen, response: Response, sound_count: usize) -> bool {
        let columns = self.som.weights().ncols();
        columns <= MOST_AXES
            && self.axes.len() == columns * listen.feature_count(response)
            && self.axes.iter().all(|weight| weight.abs() < 1e12)
            && self.reach.is_normal()
            && self.levels_db.len() == sound_count
            && self.levels_db.iter().all(|[soft, loud]| soft < loud && (loud - soft).is_finite())
    }
}

fn velocity(level_db: f32, [soft_db, loud_db]: [f32; 2]) -> u8 {
    let share = (level_db - soft_db) / (loud_db - soft_db);
    ((SOFTEST_VELOCITY + share * (127.0 - SOFTEST_VELOCITY)).round() as u8).clamp(1, 127)
}
