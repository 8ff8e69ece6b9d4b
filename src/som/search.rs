//! Exact search for the nearest nodes.
//!
//! Nodes are packed in tiles of sixteen lattice neighbours. In a trained map these are alike, so a
//! tile fits a small ball, and a search skips each tile whose ball is further than its best so far.

use ndarray::ArrayView2;
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use super::Lattice;
use super::lanes::{LANES, Lanes, Ranking, pack, squared_distances, within_reach};

/// Pairs of tile and query in flight together: with two vectors each, they fill the registers.
const ABREAST: usize = 4;
/// Groups whose distances a single search keeps on its stack at once.
const GROUPS_AT_ONCE: usize = 16;
/// Rows searched together: enough that several share each tile while it is in the cache.
const BATCH_ROWS: usize = 256;

/// A node, and its Euclidean distance from the query.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Match {
    pub node: usize,
    pub distance: f32,
}

/// A map's weights, arranged for searching. Sixteen nodes make a tile, and sixteen tiles a group.
#[derive(Clone)]
pub(super) struct Index {
    arch: Arch,
    columns: usize,
    /// For each tile, its nodes and their packed weights.
    nodes: Vec<[u32; LANES]>,
    weights: Vec<Lanes>,
    /// For each group, its tiles' packed centres and their radii.
    centres: Vec<Lanes>,
    radii: Vec<Lanes>,
}

impl Index {
    pub fn new(lattice: Lattice, weights: ArrayView2<f32>) -> Self {
        let columns = weights.ncols();
        let flat = weights.to_slice().expect("weights are contiguous");
        let row = |&node: &u32| &flat[node as usize * columns..][..columns];
        let order = tile_order(lattice);
        let (nodes, weights, centres, radii) = (vec![], vec![], vec![], vec![]);
        let mut index = Self { arch: Arch::new(), columns, nodes, weights, centres, radii };
        index.weights.reserve_exact(order.len().div_ceil(LANES) * columns);
        for group in order.chunks(LANES * LANES) {
            let mut centres = Vec::new();
            let mut radii = Lanes([f32::NAN; LANES]);
            for (tile, radius) in group.chunks(LANES).zip(&mut radii.0) {
                index.nodes.push(std::array::from_fn(|lane| tile.get(lane).copied().unwrap_or(u32::MAX)));
                pack(tile.iter().map(row), columns, &mut index.weights);
                let packed = index.tile(index.nodes.len() - 1);
                let mean = |column: &Lanes| column.0[..tile.len()].iter().sum::<f32>() / tile.len() as f32;
                let centre: Vec<f32> = packed.iter().map(mean).collect();
                let [squares] = squared_distances(pulp::Scalar::new(), [packed], [&centre]);
                *radius = squares.0[..tile.len()].iter().copied().fold(0.0, f32::max).sqrt();
                centres.push(centre);
            }
            pack(centres.iter().map(Vec::as_slice), columns, &mut index.centres);
            index.radii.push(radii);
        }
        index
    }

    /// Never allocates.
    pub fn nearest<const K: usize>(&self, query: &[f32]) -> [Match; K] {
        let fits = query.len() == self.columns;
        matches(if fits { self.arch.dispatch(One::<K> { index: self, query }) } else { Ranking::EMPTY })
    }

    pub fn nearest_to_rows<const K: usize>(&self, rows: ArrayView2<f32>) -> Vec<[Match; K]> {
        assert_eq!(rows.ncols(), self.columns, "rows are as long as the map's weights");
        let rows = rows.as_standard_layout();
        let batches =
            rows.as_slice().expect("a standard layout").par_chunks(BATCH_ROWS * self.columns.max(1));
        let mut found = vec![matches(Ranking::EMPTY); rows.nrows()];
        let no_visitors = || vec![Vec::new(); self.nodes.len()];
        batches.zip(found.par_chunks_mut(BATCH_ROWS)).for_each_init(
            no_visitors,
            |visitors, (rows, found)| {
                self.arch.dispatch(Many { index: self, rows, found, visitors });
            },
        );
        found
    }

    #[inline(always)]
    fn tile(&self, tile: usize) -> &[Lanes] {
        &self.weights[tile * self.columns..][..self.columns]
    }

    #[inline(always)]
    fn group(&self, group: usize) -> &[Lanes] {
        &self.centres[group * self.columns..][..self.columns]
    }

    /// The tile whose centre is nearest, given the distances to the groups from `first_group` on.
    #[inline(always)]
    fn nearest_tile(first_group: usize, squares: &[Lanes]) -> usize {
        let mut nearest = Ranking::<1>::EMPTY;
        for (group, squares) in squares.iter().enumerate() {
            nearest.offer(squares, &std::array::from_fn(|lane| (group * LANES + lane) as u32));
        }
        first_group * LANES + nearest.get(0).0
    }

    /// Visits the tiles besides `scanned` that could still improve on `best`.
    #[inline(always)]
    fn each_rival<const K: usize>(
        &self,
        first_group: usize,
        squares: &[Lanes],
        scanned: usize,
        best: Ranking<K>,
        mut visit: impl FnMut(usize),
    ) {
        let reach = best.get(K - 1).1;
        for (squares, first_group) in squares.chunks(4).zip((first_group..).step_by(4)) {
            let mut rivals = 0u64;
            for (offset, (squares, radii)) in squares.iter().zip(&self.radii[first_group..]).enumerate() {
                rivals |= u64::from(within_reach(squares, radii, reach)) << (offset * LANES);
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

fn matches<const K: usize>(best: Ranking<K>) -> [Match; K] {
    std::array::from_fn(|place| best.get(place)).map(|(node, distance)| Match { node, distance })
}

/// `ABREAST` indices from `first` on, repeating the last where `count` runs out.
#[inline(always)]
fn abreast(first: usize, count: usize) -> [usize; ABREAST] {
    std::array::from_fn(|offset| (first + offset).min(count - 1))
}

/// The search for one query, which takes several tiles abreast.
struct One<'a, const K: usize> {
    index: &'a Index,
    query: &'a [f32],
}

impl<const K: usize> WithSimd for One<'_, K> {
    type Output = Ranking<K>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Ranking<K> {
        let Self { index, query } = self;
        let mut best = Ranking::EMPTY;
        for first_group in (0..index.radii.len()).step_by(GROUPS_AT_ONCE) {
            let groups = GROUPS_AT_ONCE.min(index.radii.len() - first_group);
            let mut to_centres = [Lanes([0.0; LANES]); GROUPS_AT_ONCE];
            for first in (0..groups).step_by(ABREAST) {
                let blocks = abreast(first, groups).map(|group| index.group(first_group + group));
                to_centres[first..][..ABREAST].copy_from_slice(&squared_distances(
                    simd,
                    blocks,
                    [query; ABREAST],
                ));
            }
            let nearest = Index::nearest_tile(first_group, &to_centres[..groups]);
            best.offer(&squared_distances(simd, [index.tile(nearest)], [query])[0], &index.nodes[nearest]);

            let (mut rivals, mut count) = ([0u16; GROUPS_AT_ONCE * LANES], 0);
            index.each_rival(first_group, &to_centres[..groups], nearest, best, |tile| {
                rivals[count] = tile as u16;
                count += 1;
            });
            for first in (0..count).step_by(ABREAST) {
                let tiles = abreast(first, count).map(|rival| usize::from(rivals[rival]));
                let squares = squared_distances(simd, tiles.map(|tile| index.tile(tile)), [query; ABREAST]);
                for (squares, tile) in squares.iter().zip(tiles).take(count - first) {
                    best.offer(squares, &index.nodes[tile]);
                }
            }
        }
        best
    }
}

/// The search for a batch of rows, which takes each tile once, with its visitors abreast.
struct Many<'a, const K: usize> {
    index: &'a Index,
    rows: &'a [f32],
    found: &'a mut [[Match; K]],
    /// For each tile, the rows that must scan it. Left empty for the next batch.
    visitors: &'a mut [Vec<usize>],
}

impl<const K: usize> WithSimd for Many<'_, K> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { index, rows, found, visitors } = self;
        let (count, groups) = (found.len(), index.radii.len());
        let query = |row: usize| &rows[row * index.columns..][..index.columns];
        let mut best = [Ranking::<K>::EMPTY; BATCH_ROWS];
        let mut to_centres = [(); ABREAST].map(|()| vec![Lanes([0.0; LANES]); groups]);
        for first in (0..count).step_by(ABREAST) {
            let queries = abreast(first, count).map(query);
            for group in 0..groups {
                let squares = squared_distances(simd, [index.group(group); ABREAST], queries);
                for (to_centres, squares) in to_centres.iter_mut().zip(squares) {
                    to_centres[group] = squares;
                }
            }
            let mut nearest = [0; ABREAST];
            for (nearest, to_centres) in nearest.iter_mut().zip(&to_centres) {
                *nearest = Index::nearest_tile(0, to_centres);
            }
            let squares = squared_distances(simd, nearest.map(|tile| index.tile(tile)), queries);
            for (slot, row) in (first..count).take(ABREAST).enumerate() {
                best[row].offer(&squares[slot], &index.nodes[nearest[slot]]);
                index.each_rival(0, &to_centres[slot], nearest[slot], best[row], |tile| {
                    visitors[tile].push(row)
                });
            }
        }
        for (tile, visitors) in visitors.iter_mut().enumerate() {
            for rows in visitors.chunks(ABREAST) {
                let queries = abreast(0, rows.len()).map(|slot| query(rows[slot]));
                let squares = squared_distances(simd, [index.tile(tile); ABREAST], queries);
                for (squares, &row) in squares.iter().zip(rows) {
                    best[row].offer(squares, &index.nodes[tile]);
                }
            }
            visitors.clear();
        }
        for (found, best) in found.iter_mut().zip(best) {
            *found = matches(best);
        }
    }
}
