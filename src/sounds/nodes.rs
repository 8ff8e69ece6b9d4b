//! A trained lattice with a sound for each node, and the vote of its best-matching units. Never allocates.

use crate::som::{Match, Som};

/// A voter's weight falls with this power of its distance.
const DISTANCE_EXPONENT: i32 = 8;

pub struct Nodes {
    pub som: Som,
    /// Each node's sound.
    pub labels: Vec<usize>,
    /// Each sound's place.
    pub centres: Vec<[f32; 3]>,
}

#[derive(Clone, Copy)]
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
pub struct Voter {
    pub found: Match,
    pub weight: f32,
}

impl Nodes {
    /// Voters come nearest first.
    pub fn vote(&self, voters: &[Voter]) -> Vote {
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

    /// Whether every vote names one of `sound_count` sounds, each of which has a place.
    pub fn is_valid(&self, sound_count: usize) -> bool {
        self.labels.len() == self.som.lattice().node_count()
            && self.labels.iter().all(|&sound| sound < sound_count)
            && self.centres.len() == sound_count
            && self.centres.iter().flatten().all(|axis| (0.0..=1.0).contains(axis))
    }
}

/// Finite and above 0, even for a damaged map's distances.
pub fn closeness(distance: f32) -> f32 {
    (distance.min(1e3) + 1e-3).powi(-DISTANCE_EXPONENT)
}
