//! What a taught flow is like in the respects that its map passes over.
//!
//! A map's axes keep only what tells the taught sounds apart, and on them hiss can pass for a violin.

use ndarray::{ArrayView1, Axis, aview1};

use super::example::{Moment, features};
use super::plan::Lesson;
use crate::hearing::Texture;
use crate::stats::squared_distance;

/// A sound reaches this many times as far from its middle as nearly all its examples lay,
const STRAYING: f32 = 1.3;
/// and at least as far as another pitch may take it.
const LEAST_RADIUS: f32 = 1.8;
/// Noisier than this is noise, unless the sound is usually within `NOISIER` of it.
const NOISE: f32 = 0.75;
const NOISIER: f32 = 0.3;

#[derive(Debug, Clone, PartialEq)]
pub struct Bounds {
    pub middle: Vec<f32>,
    pub radius: f32,
    pub noisiest: f32,
}

impl Bounds {
    /// `None` for hits, whose templates pass nothing over.
    pub fn of(lessons: &[Lesson]) -> Option<Self> {
        let moments = || lessons.iter().map(|lesson| &lesson.moment);
        let rows = matches!(moments().next()?, Moment::Flow(_)).then(|| features(moments()))?;
        let middle = rows.mean_axis(Axis(0))?;
        let apart = |row: ArrayView1<f32>| squared_distance(row, middle.view()).sqrt();
        Some(Self {
            radius: LEAST_RADIUS.max(STRAYING * quantile(rows.rows().into_iter().map(apart), 0.95)),
            noisiest: NOISE.max(quantile(moments().map(Moment::noisiness), 0.5) + NOISIER),
            middle: middle.to_vec(),
        })
    }

    pub fn hold(&self, texture: &Texture) -> bool {
        self.middle.len() == Texture::FEATURES
            && squared_distance(aview1(&self.middle), aview1(&texture.features)) < self.radius.powi(2)
            && texture.noisiness < self.noisiest
    }
}

/// 0 for no values.
pub fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get((share * values.len() as f32) as usize).copied().unwrap_or(0.0)
}
