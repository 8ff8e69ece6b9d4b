//! What is taken of the host's samples.

use std::ops::Range;

/// Samples of any other size count as silence: below are denormals in the making, above is damage.
const AUDIBLE: Range<f32> = 1e-10..1e6;

/// The sample, or silence in place of one that is damaged or nearly denormal.
#[inline(always)]
pub fn audible(sample: f32) -> f32 {
    if AUDIBLE.contains(&sample.abs()) { sample } else { 0.0 }
}
