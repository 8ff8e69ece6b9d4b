//! How high and how dense each node of a motif map is among the others, for Follow to steer by.

use crate::motifs::{Band, MotifMap};
use crate::som::{Lattice, Place};

/// Beside 1 for missing the height that is wanted. Nearness only chooses between nodes that are alike.
const DENSITY_WEIGHT: f32 = 0.3;
const DISTANCE_WEIGHT: f32 = 0.01;

pub(super) struct Ranks {
    lattice: Lattice,
    /// Each node's place, and its ranks in height and in density, from 0 to 1.
    nodes: Vec<(Place, [f32; 2])>,
}

impl Ranks {
    pub fn of(map: &MotifMap) -> Self {
        let lattice = map.lattice();
        let ranks = |measure: fn(&Band) -> f32| {
            let values: Vec<f32> = (0..lattice.node_count()).map(|node| measure(map.band(node))).collect();
            let mut sorted = values.clone();
            sorted.sort_by(f32::total_cmp);
            values.into_iter().map(move |value| {
                let ends =
                    sorted.partition_point(|&own| own < value) + sorted.partition_point(|&own| own <= value);
                ends as f32 / (2 * sorted.len()) as f32
            })
        };
        let both = ranks(Band::mean_pitch).zip(ranks(|band| band.played().count() as f32));
        let nodes = both.enumerate().map(|(node, ranks)| (lattice.flat_place(node), ranks.into())).collect();
        Self { lattice, nodes }
    }

    /// A place near `centre` that is higher and denser by these shares of all that the map has, or below
    /// zero lower and sparser.
    pub fn pushed(&self, centre: Place, push: [f32; 2]) -> Place {
        let home = self.lattice.node_at(centre);
        let Some(&(home_place, own)) = self.nodes.get(home).filter(|_| push != [0.0; 2]) else {
            return centre;
        };
        let wanted = [0, 1]
            .map(|axis| own[axis] + push[axis] * if push[axis] > 0.0 { 1.0 - own[axis] } else { own[axis] });
        let miss = |(place, ranks): &(Place, [f32; 2])| {
            let distance = (place[0] - centre[0]).powi(2) + (place[1] - centre[1]).powi(2);
            (ranks[0] - wanted[0]).powi(2)
                + DENSITY_WEIGHT * (ranks[1] - wanted[1]).powi(2)
                + DISTANCE_WEIGHT * distance
        };
        let right_way = self.nodes.iter().filter(|(_, ranks)| (ranks[0] - own[0]) * push[0] >= 0.0);
        let best = right_way.map(|node| (node.0, miss(node))).min_by(|a, b| a.1.total_cmp(&b.1));
        best.map(|(place, _)| place).filter(|&place| place != home_place).unwrap_or(centre)
    }
}
