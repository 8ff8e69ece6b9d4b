//! How loud bands are and how much they grow: what beats are heard by, live and in a library.

use std::array::from_fn;

use super::bands::larger;

/// The fourth root of each band's power, which grows about as loudness does.
#[inline(always)]
pub fn loudness<const N: usize>(powers: &[f32; N]) -> [f32; N] {
    from_fn(|band| powers[band].sqrt().sqrt())
}

/// Each band at its loudest in these frames.
#[inline(always)]
pub fn loudest<const N: usize>(frames: &[[f32; N]]) -> [f32; N] {
    frames.iter().fold([0.0; N], |most, frame| from_fn(|band| larger(most[band], frame[band])))
}

/// How much each band has grown. Growth by less than the share `ripple` is a held note's wavering.
#[inline(always)]
pub fn growth<const N: usize>(after: &[f32; N], before: &[f32; N], ripple: f32) -> [f32; N] {
    from_fn(|band| larger(after[band] - (1.0 + ripple) * before[band], 0.0))
}
