//! A trained lattice, and the vote of its best-matching units. Never allocates.

use arrayvec::ArrayVec;
use ndarray::aview1;

use super::discernment::Discernment;
use super::example::Moment;
use super::{Listen, Response};
use crate::hearing::{Hit, Texture, vectorised};
use crate::som::{Match, Som};

pub const MOST_AXES: usize = 32;
const FLOW_VOTERS: usize = 8;
/// Enough to reach past the nodes of one stray example.
const HIT_VOTERS: usize = 32;
/// A voter's weight falls with this power of its distance.
const SHARPNESS: i32 = 8;

/// One lattice and one labelling, which every response shares.
pub struct Fit {
    /// A node's weights are a hit's template, or a flow's point on the axes.
    pub som: Som,
    /// For flow, the discriminant's axes, one after another.
    pub axes: Vec<f32>,
    /// Each node's sound.
    pub labels: Vec<usize>,
    /// Each sound's place.
    pub centres: Vec<[f32; 3]>,
    /// For hits, at each response. Without them every node counts alike.
    pub discernments: Option<[Discernment; 3]>,
}

pub struct Vote {
    pub sound: usize,
    /// Its share of the vote.
    pub share: f32,
    /// Its best-matching unit.
    pub node: usize,
    /// From the nearest node of any sound: for hits the misfit, and for flow in units of the sounds'
    /// own spread.
    pub distance: f32,
    /// Between the voters.
    pub place: [f32; 3],
}

/// One of the best-matching units, and what its vote weighs.
#[derive(Clone, Copy)]
struct Voter {
    found: Match,
    weight: f32,
}

impl Fit {
    pub fn vote(&self, moment: &Moment, response: Response) -> Vote {
        match moment {
            Moment::Hit(hit) => self.count(&self.hit_voters(hit, response)),
            Moment::Flow(texture) => self.count(
                &self.match_flow(texture).map(|found| Voter { found, weight: closeness(found.distance) }),
            ),
        }
    }

    /// Voters come nearest first.
    fn count(&self, voters: &[Voter]) -> Vote {
        let total: f32 = voters.iter().map(|voter| voter.weight).sum();
        let share_of = |sound: usize| -> f32 {
            let agreeing = voters.iter().filter(|voter| self.labels[voter.found.node] == sound);
            agreeing.map(|voter| voter.weight / total).sum()
        };
        let ballots = voters.iter().map(|voter| (voter.found.node, share_of(self.labels[voter.found.node])));
        let (node, share) =
            ballots.fold((voters[0].found.node, 0.0), |won, next| if next.1 > won.1 { next } else { won });
        let mut place = [0.0; 3];
        for voter in voters {
            let there = self.som.lattice().place(voter.found.node);
            place.iter_mut().zip(there).for_each(|(axis, there)| *axis += there * voter.weight / total);
        }
        Vote {
            sound: self.labels[node],
            share: share.min(1.0),
            node,
            distance: voters[0].found.distance,
            place: place.map(|axis| axis.min(1.0)),
        }
    }

    /// The distance to a node depends on what was ringing, so the map's own search cannot serve.
    fn hit_voters(&self, hit: &Hit, response: Response) -> ArrayVec<Voter, HIT_VOTERS> {
        let (comparison, mut voters) = (hit.comparison(response), ArrayVec::<Voter, HIT_VOTERS>::new());
        let templates = self.som.weights().as_slice().unwrap_or_default().as_chunks::<{ Hit::FEATURES }>().0;
        vectorised(
            #[inline(always)]
            || {
                for (node, template) in templates.iter().enumerate() {
                    let found = Match { node, distance: comparison.misfit(template) };
                    if voters.get(HIT_VOTERS - 1).is_none_or(|last| found.distance < last.found.distance) {
                        voters.truncate(HIT_VOTERS - 1);
                        let rank = voters.partition_point(|better| better.found.distance <= found.distance);
                        voters.insert(rank, Voter { found, weight: closeness(found.distance) });
                    }
                }
                let Some(discernments) = &self.discernments else { return };
                let discernment = &discernments[response as usize];
                for Voter { found: Match { node, .. }, weight } in &mut voters {
                    let distance = discernment.distance(&comparison, &templates[*node], response);
                    *weight = (discernment.trust(*node) + 1e-4) * closeness(distance);
                }
            },
        );
        voters
    }

    fn match_flow(&self, texture: &Texture) -> [Match; FLOW_VOTERS] {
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
            && self.discernments.iter().flatten().all(|discernment| discernment.is_valid(nodes))
            && self.labels.len() == nodes
            && self.labels.iter().all(|&sound| sound < sound_count)
            && self.centres.len() == sound_count
            && self.centres.iter().flatten().all(|axis| (0.0..=1.0).contains(axis))
    }
}

/// Finite and above 0, even for a damaged map's distances.
fn closeness(distance: f32) -> f32 {
    (distance.min(1e3) + 1e-3).powi(-SHARPNESS)
}
