//! What is taken of the host's samples.

use super::spectral::AUDIBLE;

/// The sample, or silence in place of one that is damaged or nearly denormal.
#[inline(always)]
pub fn audible(sample: f32) -> f32 {
    if AUDIBLE.contains(&sample.abs()) { sample } else { 0.0 }
}
