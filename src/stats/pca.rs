//! Principal components.

use nalgebra::{DMatrix, SymmetricEigen};
use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, ArrayView2, Axis};

use super::column_means;

/// A component with less than this share of the first one's variance is rounding error.
const NEGLIGIBLE_VARIANCE: f64 = 1e-12;
/// Rows centred at a time, so that a long table is never copied whole.
const CHUNK_ROWS: usize = 400;
/// Finding every eigenvector takes cubic time, so a larger matrix yields only those asked for.
const LARGEST_SOLVED_WHOLE: usize = 200;
/// Together these separate components whose variances differ by a quarter or more from the rest.
const SPARE_DIRECTIONS: usize = 8;
const SUBSPACE_ITERATIONS: usize = 24;

/// The directions in which a table's rows vary most.
#[derive(Debug, Clone, PartialEq)]
pub struct Pca {
    mean: Array1<f32>,
    axes: Array2<f32>,
    variances: Vec<f32>,
}

impl Pca {
    /// Always gives `components` components; those beyond the rank of `rows` are zero.
    pub fn fit(rows: ArrayView2<f32>, components: usize) -> Self {
        let (count, columns) = rows.dim();
        let mean = column_means(rows);
        let directions = if count < columns {
            // The products of rows have the same spectrum as those of columns, in a smaller matrix.
            let centred = rows.mapv(f64::from) - &mean;
            let mixes = leading_eigenvectors(&centred.dot(&centred.t()), components);
            mixes.into_iter().map(|(scatter, mix)| (scatter, mix.dot(&centred) / scatter.sqrt())).collect()
        } else {
            leading_eigenvectors(&scatter(rows, &mean), components)
        };
        let mut axes = Array2::zeros((components, columns));
        let mut variances = vec![0.0; components];
        for (component, (scatter, axis)) in directions.into_iter().enumerate() {
            // Either sign would do; this one does not depend on the solver.
            let sign = axis.fold(0.0f64, |most, &x| if x.abs() > most.abs() { x } else { most }).signum();
            axes.row_mut(component).assign(&axis.mapv(|x| (x * sign) as f32));
            variances[component] = (scatter / (count.max(2) - 1) as f64) as f32;
        }
        Self { mean: mean.mapv(|mean| mean as f32), axes, variances }
    }

    /// One unit row a component.
    pub fn axes(&self) -> &Array2<f32> {
        &self.axes
    }

    /// The variance along each component, largest first.
    pub fn variances(&self) -> &[f32] {
        &self.variances
    }

    /// Each row's score on each component.
    pub fn transform(&self, rows: ArrayView2<f32>) -> Array2<f32> {
        let mut scores = Array2::zeros((rows.nrows(), self.axes.nrows()));
        general_mat_mul(1.0, &(&rows - &self.mean), &self.axes.t(), 0.0, &mut scores);
        scores
    }

    /// The rows that have these scores.
    pub fn restore(&self, scores: ArrayView2<f32>) -> Array2<f32> {
        let mut rows = Array2::zeros((scores.nrows(), self.mean.len()));
        general_mat_mul(1.0, &scores, &self.axes, 0.0, &mut rows);
        rows + &self.mean
    }
}

/// The summed products of the centred columns. Halves are split by size alone, so the order of
/// addition does not depend on the threads.
fn scatter(rows: ArrayView2<f32>, mean: &Array1<f64>) -> Array2<f64> {
    if rows.nrows() <= CHUNK_ROWS.max(rows.ncols()) {
        let centred = rows.mapv(f64::from) - mean;
        return centred.t().dot(&centred);
    }
    let (first, second) = rows.split_at(Axis(0), rows.nrows() / 2);
    let (first, second) = rayon::join(|| scatter(first, mean), || scatter(second, mean));
    first + second
}

/// Up to `count` eigenvalues of a scatter matrix with their vectors, largest first.
fn leading_eigenvectors(scatter: &Array2<f64>, count: usize) -> Vec<(f64, Array1<f64>)> {
    if scatter.is_empty() || scatter.iter().any(|value| !value.is_finite()) {
        return Vec::new();
    }
    let size = scatter.nrows();
    let scatter = DMatrix::from_iterator(size, size, scatter.iter().copied());
    let eigen = if size > LARGEST_SOLVED_WHOLE.max(4 * (count + SPARE_DIRECTIONS)) {
        let basis = dominant_subspace(&scatter, count + SPARE_DIRECTIONS);
        let within = SymmetricEigen::new(basis.transpose() * &scatter * &basis);
        SymmetricEigen { eigenvectors: basis * within.eigenvectors, ..within }
    } else {
        SymmetricEigen::new(scatter)
    };
    let least = eigen.eigenvalues.max() * NEGLIGIBLE_VARIANCE;
    let mut order: Vec<usize> =
        (0..eigen.eigenvalues.len()).filter(|&index| eigen.eigenvalues[index] > least).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    let pair = |index| (eigen.eigenvalues[index], eigen.eigenvectors.column(index).iter().copied().collect());
    order.into_iter().take(count).map(pair).collect()
}

/// Orthonormal columns that span the leading eigenvectors, by subspace iteration.
fn dominant_subspace(scatter: &DMatrix<f64>, dimensions: usize) -> DMatrix<f64> {
    let mut rng = fastrand::Rng::with_seed(0);
    let start = DMatrix::from_fn(scatter.nrows(), dimensions, |_, _| rng.f64() - 0.5);
    (0..SUBSPACE_ITERATIONS).fold(start, |basis, _| (scatter * basis).qr().q())
}
