//! The update of batch training: each node becomes the mean of the rows won near it.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, Array3, ArrayView2, Axis, s};

use super::{Lattice, Match};

/// The Gaussian stops falling here, 20 σ out, so that a node far from every row still has a mean,
/// and the product of three axes is still a normal `f64`.
const LEAST_INFLUENCE: f64 = 1e-90;

/// How the neighbourhood measures the lattice.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Ruler {
    /// [`Lattice::distance`].
    #[default]
    Euclidean,
    /// [`Lattice::path_length`]. Its cost grows with nodes × winning nodes.
    PathLength,
}

/// The nodes that may win rows in an epoch: those on the chosen columns, rows and layers.
pub(super) struct Contenders {
    lattice: Lattice,
    lines: [Vec<usize>; 3],
}

impl Contenders {
    /// Nodes at most `stride` apart, from edge to edge.
    pub fn every(stride: f32, lattice: Lattice) -> Self {
        let lines = lattice.sides().map(|side| {
            let gaps = ((side - 1) as f32 / stride).ceil() as usize;
            (0..=gaps).map(|line| (line * (side - 1) + gaps / 2) / gaps.max(1)).collect()
        });
        Self { lattice, lines }
    }

    /// A lattice of the contenders alone. Its nodes number them.
    pub fn grid(&self) -> Lattice {
        let [width, height, depth] = self.lines.each_ref().map(Vec::len);
        Lattice::rectangular(width, height).with_depth(depth)
    }

    /// The node of the whole lattice that each contender is.
    pub fn nodes(&self) -> Vec<usize> {
        let [xs, ys, zs] = &self.lines;
        let line = |y, z| xs.iter().map(move |&x| self.lattice.node([x, y, z]));
        zs.iter().flat_map(|&z| ys.iter().flat_map(move |&y| line(y, z))).collect()
    }

    /// New weights for the whole lattice, given the contender that won each row.
    pub fn update(&self, rows: ArrayView2<f32>, winners: &[Match], ruler: Ruler, sigma: f32) -> Array2<f32> {
        let columns = rows.ncols();
        // A last column counts the rows, so that one spreading gives both sum and total influence.
        let mut sums = vec![0.0; self.grid().node_count() * (columns + 1)];
        for (row, winner) in rows.to_slice().expect("contiguous rows").chunks_exact(columns).zip(winners) {
            let sums = &mut sums[winner.node * (columns + 1)..][..=columns];
            sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += f64::from(value));
            sums[columns] += 1.0;
        }
        let sums = reshaped(sums, columns + 1);
        let spread = match ruler {
            Ruler::Euclidean => self.spread_by_axis(&sums, sigma),
            Ruler::PathLength => self.spread_along_paths(&sums, sigma),
        };
        let mut weights = Vec::with_capacity(spread.nrows() * columns);
        for sums in spread.as_slice().expect("contiguous sums").chunks_exact(columns + 1) {
            let scale = sums[columns].recip();
            weights.extend(sums[..columns].iter().map(|sum| (sum * scale) as f32));
        }
        reshaped(weights, columns)
    }

    /// A Gaussian of straight distance is a product over the axes, so it spreads one axis at a time.
    fn spread_by_axis(&self, sums: &Array2<f64>, sigma: f32) -> Array2<f64> {
        let (lattice, [xs, ys, zs]) = (self.lattice, &self.lines);
        let ([width, height, depth], columns) = (lattice.sides(), sums.ncols());
        let kernel = |axis: usize, shift: f32| {
            let (lines, spacing) = (&self.lines[axis], lattice.spacing(axis));
            let side = lattice.sides()[axis];
            let at_offset = |offset| (offset as f32 - (side - 1) as f32 + shift) * spacing;
            let curve: Vec<f64> = (0..2 * side - 1)
                .map(|offset| influence(lattice.gap(axis, at_offset(offset), 0.0), sigma))
                .collect();
            Array2::from_shape_fn((side, lines.len()), |(to, from)| curve[side - 1 + to - lines[from]])
        };
        let up = kernel(1, 0.0);
        let mut layers = Array3::zeros((zs.len(), height, width * columns));
        let mut lines = Array3::zeros((ys.len(), width, columns));
        // Even and odd rows of hexagons see the same source at different offsets.
        let kinds: usize = if lattice.is_hexagonal() { 2 } else { 1 };
        for kind in 0..kinds.min(height) {
            let across = [0, 1].map(|row| kernel(0, lattice.indent(kind) - lattice.indent(row)));
            let mut sources = sums.axis_chunks_iter(Axis(0), xs.len());
            for mut layer in layers.outer_iter_mut() {
                for ((mut line, y), source) in lines.outer_iter_mut().zip(ys).zip(&mut sources) {
                    general_mat_mul(1.0, &across[y % 2], &source, 0.0, &mut line);
                }
                let lines =
                    lines.view().into_shape_with_order((ys.len(), width * columns)).expect("same size");
                let rows = s![kind..;kinds, ..];
                general_mat_mul(1.0, &up.slice(rows), &lines, 0.0, &mut layer.slice_mut(rows));
            }
        }
        let layers = reshaped(layers.into_raw_vec_and_offset().0, height * width * columns);
        let spread = if depth > 1 { kernel(2, 0.0).dot(&layers) } else { layers };
        reshaped(spread.into_raw_vec_and_offset().0, columns)
    }

    fn spread_along_paths(&self, sums: &Array2<f64>, sigma: f32) -> Array2<f64> {
        let (lattice, nodes) = (self.lattice, self.nodes());
        let winners: Vec<usize> =
            (0..nodes.len()).filter(|&node| sums[[node, sums.ncols() - 1]] > 0.0).collect();
        let curve: Vec<f64> =
            (0..lattice.sides().iter().sum()).map(|steps: usize| influence(steps as f32, sigma)).collect();
        let mut spread = Array2::zeros((lattice.node_count(), sums.ncols()));
        // A few winners at a time keep the kernel small on a large map.
        for winners in winners.chunks(64) {
            let kernel = Array2::from_shape_fn((lattice.node_count(), winners.len()), |(node, winner)| {
                curve[lattice.path_length(node, nodes[winners[winner]])]
            });
            general_mat_mul(1.0, &kernel, &sums.select(Axis(0), winners), 1.0, &mut spread);
        }
        spread
    }
}

fn influence(distance: f32, sigma: f32) -> f64 {
    (-0.5 * f64::from(distance / sigma).powi(2)).exp().max(LEAST_INFLUENCE)
}

fn reshaped<T>(values: Vec<T>, columns: usize) -> Array2<T> {
    Array2::from_shape_vec((values.len() / columns, columns), values).expect("whole rows")
}
