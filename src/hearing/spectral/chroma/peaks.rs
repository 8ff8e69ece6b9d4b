//! The peaks of a magnitude spectrum, and their pitches.

use std::ops::Range;

/// The greatest of some magnitudes. Their bits order as they do, and unlike floats they vectorise.
pub fn greatest(magnitudes: &[f32]) -> f32 {
    f32::from_bits(magnitudes.iter().fold(0, |most, level| most.max(level.to_bits() as i32)) as u32)
}

/// Those of `bins` that are over `faintest` and over their neighbours, which they must all have.
///
/// Which bins those are cannot be foreseen, so they are marked without a branch, a word at a time.
pub fn peak_bins(magnitudes: &[f32], bins: Range<usize>, faintest: f32) -> impl Iterator<Item = usize> {
    let end = bins.end;
    bins.step_by(u32::BITS as usize).flat_map(move |start| {
        let mut marks = 0_u32;
        let stretch = &magnitudes[start - 1..=end.min(start + u32::BITS as usize)];
        for (bit, &[below, level, above]) in stretch.array_windows().enumerate() {
            marks |= u32::from((level > faintest) & (level > below) & (level >= above)) << bit;
        }
        std::iter::from_fn(move || {
            let bit = (marks != 0).then(|| marks.trailing_zeros())?;
            marks &= marks - 1;
            Some(start + bit as usize)
        })
    })
}

#[derive(Clone, Copy, Default)]
pub struct Peak {
    pub pitch: f32,
    pub level: f32,
    /// The curvature of its log magnitude: 1.39 for a steady sine, and less for a thud.
    pub sharpness: f32,
}

impl Peak {
    /// Its pitch is the top of a parabola through the log magnitudes of `bin` and its neighbours.
    #[inline]
    pub fn at(magnitudes: &[f32], bin: usize, bin_hz: f32) -> Self {
        let level = magnitudes[bin];
        let fall = |side: usize| (level / magnitudes[side].max(1e-6 * level)).ln();
        let (fall_below, fall_above) = (fall(bin - 1), fall(bin + 1));
        let sharpness = (fall_below + fall_above).max(f32::EPSILON);
        let hz = (bin as f32 + 0.5 * (fall_below - fall_above) / sharpness) * bin_hz;
        Self { pitch: 69.0 + 12.0 * (hz / 440.0).log2(), level, sharpness }
    }
}
