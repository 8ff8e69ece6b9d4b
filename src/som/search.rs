//! The search for the nearest nodes: the tile with the nearest centre first, and then its rivals.

use ndarray::ArrayView2;
use pulp::{Simd, WithSimd};
use rayon::prelude::*;

use super::index::Index;
use super::lanes::{LANES, Lanes, Match, Ranking, roughly_least, squared_distances};

/// Pairs of tile and query in flight together: with two vectors each, they fill the registers.
const ABREAST: usize = 4;
/// Groups whose distances a single search keeps on its stack at once.
const GROUPS_AT_ONCE: usize = 16;
/// Rows searched together: enough that several share each tile while it is in the cache.
const BATCH_ROWS: usize = 256;

impl Index {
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
}

fn matches<const K: usize>(best: Ranking<K>) -> [Match; K] {
    std::array::from_fn(|place| best.get(place))
}

/// What `pick` gives for the indices from `first` on, repeating the last where `count` runs out.
#[inline(always)]
fn abreast<T>(first: usize, count: usize, pick: impl Fn(usize) -> T) -> [T; ABREAST] {
    // Spelled out, since `array::map` is not inlined into SIMD code.
    let last = count - 1;
    [pick(first), pick(last.min(first + 1)), pick(last.min(first + 2)), pick(last.min(first + 3))]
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
        for first_group in (0..index.group_count()).step_by(GROUPS_AT_ONCE) {
            let groups = GROUPS_AT_ONCE.min(index.group_count() - first_group);
            let mut to_centres = [Lanes::ZERO; GROUPS_AT_ONCE];
            for first in (0..groups).step_by(ABREAST) {
                let blocks = abreast(first, groups, |group| index.group(first_group + group));
                to_centres[first..][..ABREAST].copy_from_slice(&squared_distances(
                    simd,
                    blocks,
                    [query; ABREAST],
                ));
            }
            let to_centres = &to_centres[..groups];
            let nearest = first_group * LANES + roughly_least(simd, to_centres);
            best.offer(
                simd,
                squared_distances(simd, [index.tile(nearest)], [query])[0],
                &index.nodes[nearest],
            );

            let (mut rivals, mut count) = ([0u16; GROUPS_AT_ONCE * LANES], 0);
            index.each_rival(simd, (first_group, to_centres), nearest, best, |tile| {
                rivals[count] = tile as u16;
                count += 1;
            });
            for tiles in rivals[..count].chunks(ABREAST) {
                let blocks = abreast(0, tiles.len(), |slot| index.tile(tiles[slot].into()));
                for (&squares, &tile) in squared_distances(simd, blocks, [query; ABREAST]).iter().zip(tiles) {
                    best.offer(simd, squares, &index.nodes[usize::from(tile)]);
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
    visitors: &'a mut [Vec<u16>],
}

impl<const K: usize> WithSimd for Many<'_, K> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { index, rows, found, visitors } = self;
        let (count, groups) = (found.len(), index.group_count());
        let query = |row: usize| &rows[row * index.columns..][..index.columns];
        let mut best = [Ranking::<K>::EMPTY; BATCH_ROWS];
        let mut to_centres = vec![Lanes::ZERO; ABREAST * groups];
        for first in (0..count).step_by(ABREAST) {
            let queries = abreast(first, count, query);
            for group in 0..groups {
                for (slot, &squares) in
                    squared_distances(simd, [index.group(group); ABREAST], queries).iter().enumerate()
                {
                    to_centres[slot * groups + group] = squares;
                }
            }
            let to_centres = abreast(0, ABREAST, |slot| &to_centres[slot * groups..][..groups]);
            let mut nearest = [0; ABREAST];
            for slot in 0..ABREAST {
                nearest[slot] = roughly_least(simd, to_centres[slot]);
            }
            let squares =
                squared_distances(simd, abreast(0, ABREAST, |slot| index.tile(nearest[slot])), queries);
            for slot in 0..ABREAST {
                best[first + slot].offer(simd, squares[slot], &index.nodes[nearest[slot]]);
            }
            for (slot, row) in (first..count).take(ABREAST).enumerate() {
                let visit = |tile: usize| visitors[tile].push(row as u16);
                index.each_rival(simd, (0, to_centres[slot]), nearest[slot], best[row], visit);
            }
        }
        for (tile, visitors) in visitors.iter_mut().enumerate() {
            let (block, nodes) = (index.tile(tile), &index.nodes[tile]);
            for first in (0..visitors.len()).step_by(ABREAST) {
                let rows = abreast(first, visitors.len(), |visitor| usize::from(visitors[visitor]));
                let squares =
                    squared_distances(simd, [block; ABREAST], abreast(0, ABREAST, |slot| query(rows[slot])));
                for slot in 0..ABREAST {
                    if first + slot < visitors.len() {
                        best[rows[slot]].offer(simd, squares[slot], nodes);
                    }
                }
            }
            visitors.clear();
        }
        for (found, best) in found.iter_mut().zip(best) {
            *found = matches(best);
        }
    }
}
