//! The SIMD kernels of the search, on sixteen points at a time.

use pulp::Simd;

pub const LANES: usize = 16;

/// One number for each of sixteen points: a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Lanes(pub [f32; LANES]);

/// Appends up to sixteen points as one [`Lanes`] a column. Unused lanes lie infinitely far away.
pub fn pack<'a>(points: impl Iterator<Item = &'a [f32]>, columns: usize, packed: &mut Vec<Lanes>) {
    let start = packed.len();
    packed.resize(start + columns, Lanes([f32::INFINITY; LANES]));
    for (lane, point) in (0..LANES).zip(points) {
        for (column, &value) in packed[start..].iter_mut().zip(point) {
            column.0[lane] = value;
        }
    }
}

/// The squared distances from each query to the sixteen points packed in its block.
///
/// Several pairs run together to hide the latency of each sum. Subtracting before squaring costs
/// little beside the usual dot product, and stays exact for data far from the origin.
#[inline(always)]
pub fn squared_distances<S: Simd, const N: usize>(
    simd: S,
    blocks: [&[Lanes]; N],
    queries: [&[f32]; N],
) -> [Lanes; N] {
    let columns = queries[0].len();
    for pair in 0..N {
        assert!(blocks[pair].len() == columns && queries[pair].len() == columns);
    }
    let mut squares = [Lanes([0.0; LANES]); N];
    for first in (0..LANES / S::F32_LANES).step_by(2) {
        let mut sums = [[simd.splat_f32s(0.0); 2]; N];
        for column in 0..columns {
            for pair in 0..N {
                let points = S::as_simd_f32s(&blocks[pair][column].0).0;
                let query = simd.splat_f32s(queries[pair][column]);
                for (sum, &points) in sums[pair].iter_mut().zip(&points[first..]) {
                    let gap = simd.sub_f32s(query, points);
                    *sum = simd.mul_add_e_f32s(gap, gap, *sum);
                }
            }
        }
        for pair in 0..N {
            S::as_mut_simd_f32s(&mut squares[pair].0).0[first..first + 2].copy_from_slice(&sums[pair]);
        }
    }
    squares
}

/// The `K` least squared distances so far, each above its label in one integer.
///
/// Distances order as their bits do, with NaN last, and ties go to the lower label.
#[derive(Clone, Copy)]
pub struct Ranking<const K: usize>([u64; K]);

impl<const K: usize> Ranking<K> {
    pub const EMPTY: Self = Self([(f32::INFINITY.to_bits() as u64) << 32; K]);

    #[inline(always)]
    pub fn offer(&mut self, squares: &Lanes, labels: &[u32; LANES]) {
        let mut bits: [u32; LANES] = bytemuck::cast(squares.0);
        for _ in 0..K {
            let least = bits.iter().fold(u32::MAX, |least, &bits| least.min(bits));
            if K > 1 && u64::from(least) << 32 > self.0[K - 1] {
                break;
            }
            let mut label = u32::MAX;
            for lane in 0..LANES {
                label = label.min(if bits[lane] == least { labels[lane] } else { u32::MAX });
            }
            for lane in 0..LANES {
                bits[lane] |= if labels[lane] == label { u32::MAX } else { 0 };
            }
            let mut entry = u64::from(least) << 32 | u64::from(label);
            for place in &mut self.0 {
                (*place, entry) = (entry.min(*place), entry.max(*place));
            }
        }
    }

    /// The label and the distance in `place`, from 0.
    #[inline(always)]
    pub fn get(&self, place: usize) -> (usize, f32) {
        (self.0[place] as u32 as usize, f32::from_bits((self.0[place] >> 32) as u32).sqrt())
    }
}

/// One bit for each ball that comes within `reach` of a query, given the squared distances to their centres.
#[inline(always)]
pub fn within_reach(squares: &Lanes, radii: &Lanes, reach: f32) -> u32 {
    // Rounding in a long sum must not hide a point on the very edge.
    const SLACK: f32 = 1.0001;
    let mut mask = 0;
    for lane in 0..LANES {
        let limit = (reach + radii.0[lane]) * SLACK;
        mask |= u32::from(squares.0[lane] <= limit * limit) << lane;
    }
    mask
}
