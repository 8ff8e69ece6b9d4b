//! The SIMD kernels of the search, on sixteen points at a time.

use pulp::Simd;

pub const LANES: usize = 16;

/// One number for each of sixteen points: a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    pub const ZERO: Self = Self([0.0; LANES]);
    const FAR: Self = Self([f32::INFINITY; LANES]);

    #[inline(always)]
    fn vectors<S: Simd>(&self) -> &[S::f32s] {
        S::as_simd_f32s(&self.0).0
    }

    #[inline(always)]
    fn vectors_mut<S: Simd>(&mut self) -> &mut [S::f32s] {
        S::as_mut_simd_f32s(&mut self.0).0
    }

    #[inline(always)]
    fn least<S: Simd>(&self, simd: S) -> f32 {
        let mut least = self.vectors::<S>()[0];
        for &vector in &self.vectors::<S>()[1..] {
            least = simd.min_f32s(least, vector);
        }
        simd.reduce_min_f32s(least)
    }

    /// `self` in the lanes where `keys` equals `key`, and `other` elsewhere.
    #[inline(always)]
    fn where_equal<S: Simd>(mut self, simd: S, keys: &Self, key: f32, other: &Self) -> Self {
        for (index, vector) in self.vectors_mut::<S>().iter_mut().enumerate() {
            let equal = simd.equal_f32s(keys.vectors::<S>()[index], simd.splat_f32s(key));
            *vector = simd.select_f32s(equal, *vector, other.vectors::<S>()[index]);
        }
        self
    }
}

/// Appends up to sixteen points as one [`Lanes`] a column. Unused lanes lie infinitely far away.
pub fn pack<'a>(points: impl Iterator<Item = &'a [f32]>, columns: usize, packed: &mut Vec<Lanes>) {
    let start = packed.len();
    packed.resize(start + columns, Lanes::FAR);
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
    let mut squares = [Lanes::ZERO; N];
    for first in (0..LANES / S::F32_LANES).step_by(2) {
        let mut sums = [[simd.splat_f32s(0.0); 2]; N];
        for column in 0..columns {
            for pair in 0..N {
                let points = blocks[pair][column].vectors::<S>();
                let query = simd.splat_f32s(queries[pair][column]);
                for (sum, &points) in sums[pair].iter_mut().zip(&points[first..]) {
                    let gap = simd.sub_f32s(query, points);
                    *sum = simd.mul_add_e_f32s(gap, gap, *sum);
                }
            }
        }
        for pair in 0..N {
            squares[pair].vectors_mut::<S>()[first..first + 2].copy_from_slice(&sums[pair]);
        }
    }
    squares
}

/// A node, and its Euclidean distance from the query.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Match {
    pub node: usize,
    pub distance: f32,
}

/// The `K` nearest nodes so far, each as its squared distance above its number in one integer.
///
/// Distances order as their bits do, and ties go to the lower node. NaN never enters.
#[derive(Clone, Copy)]
pub struct Ranking<const K: usize>([u64; K]);

impl<const K: usize> Ranking<K> {
    pub const EMPTY: Self = Self([(f32::INFINITY.to_bits() as u64) << 32; K]);

    #[inline(always)]
    pub fn offer<S: Simd>(&mut self, simd: S, mut squares: Lanes, nodes: &Lanes) {
        for _ in 0..K {
            let least = squares.least(simd);
            let distance = u64::from(least.to_bits()) << 32;
            if distance > self.0[K - 1] {
                break;
            }
            let node = nodes.where_equal(simd, &squares, least, &Lanes::FAR).least(simd);
            squares = Lanes::FAR.where_equal(simd, nodes, node, &squares);
            let mut entry = distance | u64::from(node as u32);
            for place in &mut self.0 {
                let further = entry.max(*place);
                *place = entry.min(*place);
                entry = further;
            }
        }
    }

    /// The node in `place`, counted from 0.
    #[inline(always)]
    pub fn get(&self, place: usize) -> Match {
        let entry = self.0[place];
        Match { node: entry as u32 as usize, distance: f32::from_bits((entry >> 32) as u32).sqrt() }
    }
}

/// The index of a distance that is within 0.05% of the least of up to 4096. 0 if none is finite.
#[inline(always)]
pub fn roughly_least<S: Simd>(simd: S, squares: &[Lanes]) -> usize {
    const INDEX_BITS: u32 = 0xfff;
    const INDICES: [u32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
    let mut least = simd.splat_u32s(f32::MAX.to_bits() & !INDEX_BITS);
    for (block, squares) in squares.iter().enumerate() {
        for (&squares, &lanes) in squares.vectors::<S>().iter().zip(S::as_simd_u32s(&INDICES).0) {
            let indices = simd.or_u32s(lanes, simd.splat_u32s((block * LANES) as u32));
            let rounded = simd.and_u32s(simd.transmute_u32s_f32s(squares), simd.splat_u32s(!INDEX_BITS));
            least = simd.min_u32s(least, simd.or_u32s(rounded, indices));
        }
    }
    (simd.reduce_min_f32s(simd.transmute_f32s_u32s(least)).to_bits() & INDEX_BITS) as usize
}

/// One bit for each ball that comes within `reach` of a query, given the squared distances to
/// their centres, of which `discount` does not count. A ball whose radius is NaN never does.
#[inline(always)]
pub fn within_reach<S: Simd>(simd: S, squares: &Lanes, radii: &Lanes, reach: f32, discount: f32) -> u16 {
    #[rustfmt::skip]
    const BITS: Lanes = Lanes([
        1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0, 256.0, 512.0, 1024.0, 2048.0, 4096.0, 8192.0, 16384.0, 32768.0,
    ]);
    let (none, mut bits) = (simd.splat_f32s(0.0), simd.splat_f32s(0.0));
    for (index, &bit) in BITS.vectors::<S>().iter().enumerate() {
        let limit = simd.add_f32s(simd.splat_f32s(reach), radii.vectors::<S>()[index]);
        let limit = simd.mul_add_e_f32s(limit, limit, simd.splat_f32s(discount));
        let within = simd.less_than_or_equal_f32s(squares.vectors::<S>()[index], limit);
        bits = simd.add_f32s(bits, simd.select_f32s(within, bit, none));
    }
    simd.reduce_sum_f32s(bits) as u16
}
