//! What a taught flow is like in the respects that its map passes over.
//!
//! A map's axes keep only what tells the taught sounds apart, and on them hiss can pass for a violin.

use ndarray::{ArrayView1, Axis, aview1};

use crate::hearing::Texture;
use crate::sounds::classifier::feature_rows;
use crate::sounds::layout::Labelled;
use crate::sounds::scores::quantile;
use crate::stats::squared_distance;

/// A sound reaches this many times as far from its middle as nearly all its examples lay,
const RADIUS_MARGIN: f32 = 1.3;
/// and at least as far as another pitch may take it.
const LEAST_RADIUS: f32 = 1.8;
/// Noisier than this is noise, unless the sound is usually within `NOISINESS_MARGIN` of it.
const NOISE_THRESHOLD: f32 = 0.75;
const NOISINESS_MARGIN: f32 = 0.3;

#[derive(Debug, Clone, PartialEq)]
pub struct Bounds {
    pub middle: Vec<f32>,
    pub radius: f32,
    pub noisiest: f32,
}

impl Bounds {
    /// `None` for no examples.
    pub fn of(examples: &[Labelled<Texture>]) -> Option<Self> {
        let textures = || examples.iter().map(|example| &example.input);
        let rows = feature_rows(textures());
        let middle = rows.mean_axis(Axis(0))?;
        let distance = |row: ArrayView1<f32>| squared_distance(row, middle.view()).sqrt();
        Some(Self {
            radius: LEAST_RADIUS.max(RADIUS_MARGIN * quantile(rows.rows().into_iter().map(distance), 0.95)),
            noisiest: NOISE_THRESHOLD
                .max(quantile(textures().map(|texture| texture.noisiness), 0.5) + NOISINESS_MARGIN),
            middle: middle.to_vec(),
        })
    }

    pub fn hold(&self, texture: &Texture) -> bool {
        self.middle.len() == Texture::FEATURES
            && squared_distance(aview1(&self.middle), aview1(&texture.features)) < self.radius.powi(2)
            && texture.noisiness < self.noisiest
    }
}
