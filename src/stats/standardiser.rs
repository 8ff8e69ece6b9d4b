//! Columns brought to a common scale.

use ndarray::{Array1, Array2, ArrayView2};

use super::column_means;

/// A column that varies by less than this share of its mean varies only by rounding.
const CONSTANT_SPREAD: f64 = 1e-6;

/// Gives each column a mean of 0 and a standard deviation of 1. A constant column becomes 0.
#[derive(Debug, Clone, PartialEq)]
pub struct Standardiser {
    mean: Array1<f32>,
    scale: Array1<f32>,
}

impl Standardiser {
    pub fn fit(rows: ArrayView2<f32>) -> Self {
        let mean = column_means(rows);
        let scale = rows.columns().into_iter().zip(&mean).map(|(column, &mean)| {
            let squares = column.fold(0.0, |sum, &value| sum + (f64::from(value) - mean).powi(2));
            let deviation = (squares / column.len() as f64).sqrt();
            let varies = deviation > (CONSTANT_SPREAD * mean.abs()).max(f32::MIN_POSITIVE.into());
            if varies { deviation.recip() as f32 } else { 0.0 }
        });
        Self { scale: scale.collect(), mean: mean.mapv(|mean| mean as f32) }
    }

    pub fn transform(&self, rows: ArrayView2<f32>) -> Array2<f32> {
        (&rows - &self.mean) * &self.scale
    }
}
