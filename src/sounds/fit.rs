//! A trained lattice, and the vote of its best-matching units. Never allocates.

use ndarray::aview1;
use serde::{Deserialize, Serialize};

use super::example::Moment;
use super::{Listen, Response};
use crate::hearing::{Hit, Texture, vectorised};
use crate::som::{Match, Som};

pub const MOST_AXES: usize = 32;
const VOTERS: usize = 8;
/// A voter's weight falls with this power of its distance.
const SHARPNESS: i32 = 6;

/// One lattice and one labelling, which every response shares.
#[derive(Serialize, Deserialize)]
pub struct Fit {
    /// A node's weights are a hit's template, or a flow's point on the axes.
    pub som: Som,
    /// For flow, the discriminant's axes, one after another.
    pub axes: Vec<f32>,
    /// Each node's sound.
    pub labels: Vec<usize>,
    /// Each sound's place.
    pub centres: Vec<[f32; 3]>,
}

pub struct Vote {
    pub sound: usize,
    /// Its share of the vote.
    pub share: f32,
    /// Its best-matching unit. For hits the distance is the misfit, and for flow it is in units of
    /// the sounds' own spread.
    pub best: Match,
    /// Between the voters.
    pub place: [f32; 3],
}

impl Fit {
    pub fn vote(&self, moment: &Moment, response: Response) -> Vote {
        let voters = match moment {
            Moment::Hit(hit) => self.match_hit(hit, response),
            Moment::Flow(texture) => self.match_flow(texture),
        };
        let nearest = voters[0].distance.min(f32::MAX) + 1e-4;
        let weights = voters.map(|voter| (nearest / (voter.distance + 1e-4)).powi(SHARPNESS).max(1e-12));
        let total: f32 = weights.iter().sum();
        let share_of = |sound: usize| -> f32 {
            let agreeing = voters.iter().zip(weights).filter(|(voter, _)| self.labels[voter.node] == sound);
            agreeing.map(|(_, weight)| weight / total).sum()
        };
        let ballots = voters.iter().map(|&voter| (voter, share_of(self.labels[voter.node])));
        let (best, share) =
            ballots.fold((voters[0], 0.0), |won, next| if next.1 > won.1 { next } else { won });
        let mut place = [0.0; 3];
        for (voter, weight) in voters.iter().zip(weights) {
            let there = self.som.lattice().place(voter.node);
            place.iter_mut().zip(there).for_each(|(axis, there)| *axis += there * weight / total);
        }
        Vote {
            sound: self.labels[best.node],
            share: share.min(1.0),
            best,
            place: place.map(|axis| axis.min(1.0)),
        }
    }

    /// The distance to a node depends on what was ringing, so the map's own search cannot serve.
    fn match_hit(&self, hit: &Hit, response: Response) -> [Match; VOTERS] {
        let comparison = hit.comparison(response);
        let templates = self.som.weights().as_slice().unwrap_or_default().chunks_exact(Hit::FEATURES);
        let mut best = [Match { node: 0, distance: f32::INFINITY }; VOTERS];
        vectorised(
            #[inline(always)]
            || {
                for (node, template) in templates.enumerate() {
                    let distance = comparison.misfit(template);
                    if distance < best[VOTERS - 1].distance {
                        let rank = best.partition_point(|better| better.distance <= distance);
                        best.copy_within(rank..VOTERS - 1, rank + 1);
                        best[rank] = Match { node, distance };
                    }
                }
            },
        );
        best
    }

    fn match_flow(&self, texture: &Texture) -> [Match; VOTERS] {
        let mut point = [0.0; MOST_AXES];
        let point = &mut point[..self.som.weights().ncols()];
        for (value, axis) in point.iter_mut().zip(self.axes.chunks_exact(Texture::FEATURES)) {
            *value = aview1(axis).dot(&aview1(&texture.features));
        }
        let per_axis = (point.len() as f32).sqrt();
        self.som.best_matches(point).map(|found| Match { distance: found.distance / per_axis, ..found })
    }

    /// Whether [`Fit::vote`] is safe for this kind of sound, and names one of `sound_count` sounds.
    pub fn is_valid(&self, listen: Listen, sound_count: usize) -> bool {
        let (nodes, columns) = self.som.weights().dim();
        let has_its_columns = match listen {
            Listen::Hits => columns == Hit::FEATURES,
            Listen::Flow => columns <= MOST_AXES && self.axes.len() == columns * Texture::FEATURES,
        };
        has_its_columns
            && nodes <= listen.most_nodes()
            && self.axes.iter().all(|weight| weight.is_finite())
            && self.labels.len() == nodes
            && self.labels.iter().all(|&sound| sound < sound_count)
            && self.centres.len() == sound_count
            && self.centres.iter().flatten().all(|axis| (0.0..=1.0).contains(axis))
    }
}
