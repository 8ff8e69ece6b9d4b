//! A map's weights, arranged for searching.
//!
//! Nodes are packed in tiles of sixteen lattice neighbours. In a trained map these are alike, so a
//! tile fits a small ball, and a search skips each tile whose ball is further than its best so far.

use ndarray::ArrayView2;
use pulp::{Arch, Simd, WithSimd};

use super::Lattice;
use super::lanes::{LANES, Lanes, Ranking, pack, squared_distances, within_reach};

/// Rounding in a long sum must not hide a node on the very edge of a ball.
const SLACK: f32 = 1.0001;
/// Steps from a tile's mean toward the centre of its smallest ball, which saves a quarter of the scans.
const TIGHTENING_STEPS: usize = 12;
/// Most of the way from a query to its best node stands at right angles to the map, and so leads no nearer
/// to another tile. A rough search takes this share of it to lie along the map, and shrinks the balls to
/// this share. On audio features that takes a third of the time, and trains a map that fits as well.
const ROUGH_REACH: f32 = 0.27;
const ROUGH_RADIUS: f32 = 0.75;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Precision {
    Exact,
    /// Now and then gives a node that is nearly the best.
    Rough,
}

/// Sixteen nodes make a tile, and sixteen tiles a group.
#[derive(Clone)]
pub(super) struct Index {
    pub arch: Arch,
    pub columns: usize,
    precision: Precision,
    /// For each tile, its nodes' numbers and their packed weights.
    pub nodes: Vec<Lanes>,
    weights: Vec<Lanes>,
    /// For each group, its tiles' packed centres and their radii.
    centres: Vec<Lanes>,
    radii: Vec<Lanes>,
}

impl Index {
    pub fn new(lattice: Lattice, weights: ArrayView2<f32>, precision: Precision) -> Self {
        let (flat, columns) = (weights.to_slice().expect("weights are contiguous"), weights.ncols());
        let row = |&node: &u32| &flat[node as usize * columns..][..columns];
        let order = tile_order(lattice);
        let weights = Vec::with_capacity(order.len().div_ceil(LANES) * columns);
        let mut index = Self {
            arch: Arch::new(),
            columns,
            precision,
            nodes: vec![],
            weights,
            centres: vec![],
            radii: vec![],
        };
        for group in order.chunks(LANES * LANES) {
            let mut centres = Vec::with_capacity(LANES);
            let mut radii = Lanes([f32::NAN; LANES]);
            for (tile, radius) in group.chunks(LANES).zip(&mut radii.0) {
                pack(tile.iter().map(row), columns, &mut index.weights);
                let packed = index.tile(index.nodes.len());
                let mut centre = vec![0.0; columns];
                *radius = index.arch.dispatch(Enclose {
                    packed,
                    count: tile.len(),
                    precision,
                    centre: &mut centre,
                });
                centres.push(centre);
                let number = |lane| tile.get(lane).map_or(f32::INFINITY, |&node| node as f32);
                index.nodes.push(Lanes(std::array::from_fn(number)));
            }
            pack(centres.iter().map(Vec::as_slice), columns, &mut index.centres);
            index.radii.push(radii);
        }
        index
    }

    pub fn group_count(&self) -> usize {
        self.radii.len()
    }

    #[inline(always)]
    pub fn tile(&self, tile: usize) -> &[Lanes] {
        &self.weights[tile * self.columns..][..self.columns]
    }

    #[inline(always)]
    pub fn group(&self, group: usize) -> &[Lanes] {
        &self.centres[group * self.columns..][..self.columns]
    }

    /// Visits the tiles besides `scanned` that could still improve on `best`, given the squared
    /// distances to the centres in the groups from `first_group` on.
    #[inline(always)]
    pub fn each_rival<S: Simd, const K: usize>(
        &self,
        simd: S,
        (first_group, squares): (usize, &[Lanes]),
        scanned: usize,
        best: Ranking<K>,
        mut visit: impl FnMut(usize),
    ) {
        let distance = best.get(K - 1).distance;
        let (reach, discount) = match self.precision {
            Precision::Exact => (SLACK * distance, 0.0),
            Precision::Rough => (ROUGH_REACH * distance, (1.0 - ROUGH_REACH.powi(2)) * distance * distance),
        };
        // Four groups share a mask, since the end of each loop over its bits is mispredicted.
        for (word, squares) in squares.chunks(4).enumerate() {
            let first_group = first_group + 4 * word;
            let mut rivals = 0u64;
            for (offset, (squares, radii)) in squares.iter().zip(&self.radii[first_group..]).enumerate() {
                rivals |= u64::from(within_reach(simd, squares, radii, reach, discount)) << (offset * LANES);
            }
            let first_tile = first_group * LANES;
            rivals &= !1u64.unbounded_shl(scanned.wrapping_sub(first_tile) as u32);
            while rivals != 0 {
                visit(first_tile + rivals.trailing_zeros() as usize);
                rivals &= rivals - 1;
            }
        }
    }
}

/// The nodes in an order that keeps each run of sixteen close together on the lattice.
fn tile_order(lattice: Lattice) -> Vec<u32> {
    let [width, height, depth] = lattice.sides();
    let (rows, layers) = if depth > 1 { (2, 2) } else { (4, 1) };
    let mut order = Vec::with_capacity(lattice.node_count());
    for front in (0..depth).step_by(layers) {
        for (band, bottom) in (0..height).step_by(rows).enumerate() {
            for step in 0..width {
                // Bands run to and fro, so that a tile that spans two of them stays compact.
                let x = if band % 2 == 0 { step } else { width - 1 - step };
                for z in front..depth.min(front + layers) {
                    order.extend((bottom..height.min(bottom + rows)).map(|y| lattice.node([x, y, z]) as u32));
                }
            }
        }
    }
    order
}

/// Finds the ball round the first `count` packed points: sets its centre and gives its radius.
struct Enclose<'a> {
    packed: &'a [Lanes],
    count: usize,
    precision: Precision,
    centre: &'a mut [f32],
}

impl WithSimd for Enclose<'_> {
    type Output = f32;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> f32 {
        let Self { packed, count, precision, centre } = self;
        for (centre, column) in centre.iter_mut().zip(packed) {
            *centre = column.0[..count].iter().sum::<f32>() / count as f32;
        }
        let (steps, share) =
            if precision == Precision::Exact { (TIGHTENING_STEPS, SLACK) } else { (0, ROUGH_RADIUS) };
        let mut step = 0;
        loop {
            let [Lanes(squares)] = squared_distances(simd, [packed], [centre]);
            let furthest = (0..count).max_by_key(|&lane| squares[lane].to_bits()).unwrap_or(0);
            if step == steps {
                return squares[furthest].sqrt() * share;
            }
            let pull = 1.0 / (LANES / 2 + step) as f32;
            for (centre, column) in centre.iter_mut().zip(packed) {
                *centre += (column.0[furthest] - *centre) * pull;
            }
            step += 1;
        }
    }
}
