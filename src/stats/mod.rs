//! Statistics on tables of rows. Only a trained network runs on the audio thread; imports nothing.

mod discriminant;
mod linkage;
#[cfg(feature = "cli")]
mod mixture;
mod network;
mod pca;
mod scores;
#[cfg(feature = "cli")]
mod standardiser;

use ndarray::{Array1, ArrayView2};

pub use discriminant::discriminant;
pub use linkage::{Merge, Tree};
#[cfg(feature = "cli")]
pub use mixture::{Fitting, Mixture};
pub use network::{Network, normal};
pub use pca::Pca;
pub use scores::{adjusted_rand_index, calinski_harabasz, centre, members, silhouettes, squared_distance};
#[cfg(feature = "cli")]
pub use standardiser::Standardiser;

/// Summed in `f64`, so that a long column loses nothing; 0 for no rows.
fn column_means(rows: ArrayView2<f32>) -> Array1<f64> {
    let mut sums = Array1::zeros(rows.ncols());
    for row in rows.rows() {
        sums.zip_mut_with(&row, |sum, &value| *sum += f64::from(value));
    }
    sums / rows.nrows().max(1) as f64
}
