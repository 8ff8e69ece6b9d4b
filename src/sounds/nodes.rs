//! A trained lattice with a sound for each node, and the vote of its best-matching units. Never allocates.

use crate::som::{Match, Som};

pub const MOST_SOUNDS: usize = 256;
/// A voter's weight falls with this power of its distance.
const DISTANCE_EXPONENT: i32 = 8;

#[derive(Clone)]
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
        let (sound_of, mut shares) = (|voter: &Voter| self.labels[voter.found.node], [0.0; MOST_SOUNDS]);
        voters.iter().for_each(|voter| shares[sound_of(voter)] += voter.weight / total);
        let ballots = voters.iter().map(|voter| (voter.found.node, shares[sound_of(voter)]));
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
