//! The update of batch training: each node becomes the mean of the rows won near it.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, Array3, ArrayView2, Axis, s};
use rayon::prelude::*;

use super::{Lattice, Match};

/// The Gaussian stops falling here, 20 σ out, so that a node far from every row still has a mean,
/// and the product of three axes is still a normal `f64`.
const LEAST_INFLUENCE: f64 = 1e-90;
/// Columns are updated in blocks of a cache line, each block on any thread.
const BLOCK_COLUMNS: usize = 16;

/// How the neighbourhood measures the lattice.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Ruler {
    /// [`Lattice::distance`].
    #[default]
    Euclidean,
    /// [`Lattice::path_length`]. Its time and memory grow with nodes × winning nodes.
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

    /// Sets the `weights` of the whole lattice, given the contender that won each row.
    pub fn update(
        &self,
        rows: ArrayView2<f32>,
        winners: &[Match],
        ruler: Ruler,
        sigma: f32,
        weights: &mut Array2<f32>,
    ) {
        let kernel = match ruler {
            Ruler::Euclidean => Kernel::ByAxis(self.axis_kernels(sigma)),
            Ruler::PathLength => self.path_kernel(winners, sigma),
        };
        let blocks: Vec<_> = weights.axis_chunks_iter_mut(Axis(1), BLOCK_COLUMNS).collect();
        blocks.into_par_iter().enumerate().for_each(|(block, mut weights)| {
            let columns = weights.ncols();
            let sums = self.sums(rows, winners, block * BLOCK_COLUMNS, columns);
            let spread = match &kernel {
                Kernel::ByAxis(kernels) => self.spread_by_axis(&sums, kernels),
                Kernel::Whole { winners, influence } => influence.dot(&sums.select(Axis(0), winners)),
            };
            let spread = spread.as_standard_layout();
            let spread = spread.as_slice().expect("a standard layout").chunks_exact(columns + 1);
            for (node, sums) in weights.rows_mut().into_iter().zip(spread) {
                let (node, scale) = (node.into_slice().expect("contiguous weights"), sums[columns].recip());
                node.iter_mut().zip(sums).for_each(|(weight, sum)| *weight = (sum * scale) as f32);
            }
        });
    }

    /// Each contender's sums over the rows that it won, in `columns` columns from `first` on.
    ///
    /// A last column counts the rows, so that one spreading gives both sum and total influence.
    fn sums(&self, rows: ArrayView2<f32>, winners: &[Match], first: usize, columns: usize) -> Array2<f64> {
        let mut sums = vec![0.0; self.grid().node_count() * (columns + 1)];
        for (row, winner) in rows.to_slice().expect("contiguous rows").chunks_exact(rows.ncols()).zip(winners)
        {
            let sums = &mut sums[winner.node * (columns + 1)..][..=columns];
            sums.iter_mut().zip(&row[first..][..columns]).for_each(|(sum, &value)| *sum += f64::from(value));
            sums[columns] += 1.0;
        }
        reshaped(sums, columns + 1)
    }

    fn axis_kernels(&self, sigma: f32) -> AxisKernels {
        let lattice = self.lattice;
        let kernel = |axis: usize, shift: f32| {
            let (lines, side) = (&self.lines[axis], lattice.sides()[axis]);
            let at_offset = |offset| {
                let offset = (offset as f32 - (side - 1) as f32 + shift) * lattice.spacing(axis);
                influence(lattice.gap(axis, offset, 0.0), sigma)
            };
            let curve: Vec<f64> = (0..2 * side - 1).map(at_offset).collect();
            Array2::from_shape_fn((side, lines.len()), |(to, from)| curve[side - 1 + to - lines[from]])
        };
        let across_to = |to| [0, 1].map(|from| kernel(0, lattice.indent(to) - lattice.indent(from)));
        let kinds = if lattice.is_hexagonal() { lattice.height().min(2) } else { 1 };
        AxisKernels { across: (0..kinds).map(across_to).collect(), up: kernel(1, 0.0), deep: kernel(2, 0.0) }
    }

    fn spread_by_axis(&self, sums: &Array2<f64>, kernels: &AxisKernels) -> Array2<f64> {
        let ([width, height, depth], [xs, ys, zs], columns) =
            (self.lattice.sides(), &self.lines, sums.ncols());
        let mut layers = Array3::zeros((zs.len(), height, width * columns));
        let mut lines = Array3::zeros((ys.len(), width, columns));
        for (kind, across) in kernels.across.iter().enumerate() {
            let mut sources = sums.axis_chunks_iter(Axis(0), xs.len());
            for mut layer in layers.outer_iter_mut() {
                for ((mut line, y), source) in lines.outer_iter_mut().zip(ys).zip(&mut sources) {
                    general_mat_mul(1.0, &across[y % 2], &source, 0.0, &mut line);
                }
                let lines =
                    lines.view().into_shape_with_order((ys.len(), width * columns)).expect("same size");
                let rows = s![kind..;kernels.across.len(), ..];
                general_mat_mul(1.0, &kernels.up.slice(rows), &lines, 0.0, &mut layer.slice_mut(rows));
            }
        }
        let layers = reshaped(layers.into_raw_vec_and_offset().0, height * width * columns);
        let spread = if depth > 1 { kernels.deep.dot(&layers) } else { layers };
        reshaped(spread.into_raw_vec_and_offset().0, columns)
    }

    fn path_kernel(&self, winners: &[Match], sigma: f32) -> Kernel {
        let (lattice, nodes) = (self.lattice, self.nodes());
        let mut winners: Vec<usize> = winners.iter().map(|winner| winner.node).collect();
        winners.sort_unstable();
        winners.dedup();
        let longest_path: usize = lattice.sides().iter().sum();
        let curve: Vec<f64> = (0..longest_path).map(|steps| influence(steps as f32, sigma)).collect();
        let influence = Array2::from_shape_fn((lattice.node_count(), winners.len()), |(node, winner)| {
            curve[lattice.path_length(node, nodes[winners[winner]])]
        });
        Kernel::Whole { winners, influence }
    }
}

/// The influence of the contenders on every node.
enum Kernel {
    /// A Gaussian of straight distance is a product over the axes, so it spreads one axis at a time.
    ByAxis(AxisKernels),
    /// One row a node, and one column for each contender that won a row.
    Whole { winners: Vec<usize>, influence: Array2<f64> },
}

/// Each has one row for each line of the lattice, and one column for each line of contenders.
struct AxisKernels {
    /// To each kind of row, from even and from odd rows: hexagons see the two at different offsets.
    across: Vec<[Array2<f64>; 2]>,
    up: Array2<f64>,
    deep: Array2<f64>,
}

fn influence(distance: f32, sigma: f32) -> f64 {
    (-0.5 * f64::from(distance / sigma).powi(2)).exp().max(LEAST_INFLUENCE)
}

fn reshaped(values: Vec<f64>, columns: usize) -> Array2<f64> {
    Array2::from_shape_vec((values.len() / columns, columns), values).expect("whole rows")
}
