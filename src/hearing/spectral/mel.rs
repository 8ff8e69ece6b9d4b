//! Mel bands and their cepstrum, on Slaney's scale and with his band areas, as in librosa.

use std::f32::consts::{LN_10, PI};
use std::ops::Range;
use std::sync::LazyLock;

use pulp::Simd;

use super::sums::{WIDTH, Wide, total};

pub const MEL_BANDS: usize = 40;
pub const MFCCS: usize = 13;

/// The level of an empty band is -100 dB.
const LEAST_POWER: f32 = 1e-10;
/// The scale is linear up to here, and logarithmic above.
const KNEE_HZ: f64 = 1000.0;
const KNEE_MEL: f64 = 15.0;
/// 27 mels span a ratio of 6.4.
const LOG_HZ_PER_MEL: f64 = 0.068_751_777_420_949_12;

/// Each band's share in each coefficient of an orthonormal DCT-II, padded to whole vectors.
static COSINES: LazyLock<[[f32; MFCCS.next_multiple_of(WIDTH)]; MEL_BANDS]> = LazyLock::new(|| {
    std::array::from_fn(|band| {
        std::array::from_fn(|order| {
            let scale = if order == 0 { 1.0 } else { 2.0 } / MEL_BANDS as f32;
            scale.sqrt() * (PI * order as f32 * (band as f32 + 0.5) / MEL_BANDS as f32).cos()
        })
    })
});

/// The MFCCs of band levels in dB. Safe on the audio thread once any `Descriptors` has been built.
#[inline(always)]
pub fn cepstrum(mel_db: &[f32; MEL_BANDS]) -> [f32; MFCCS] {
    let mut sums = [0.0; MFCCS.next_multiple_of(WIDTH)];
    for (level, cosines) in mel_db.iter().zip(&*COSINES) {
        for (sum, cosine) in sums.iter_mut().zip(cosines) {
            *sum += level * cosine;
        }
    }
    std::array::from_fn(|order| sums[order])
}

/// Overlapping triangles, each of unit area.
#[derive(Clone)]
pub(crate) struct MelBands {
    /// Each triangle's first vector of bins, and its weights from there on.
    triangles: [(usize, Vec<Wide>); MEL_BANDS],
}

impl MelBands {
    pub fn new(range_hz: Range<f32>, bin_hz: f64, bins: usize) -> Self {
        LazyLock::force(&COSINES);
        let (low, high) = (to_mel(range_hz.start.into()), to_mel(range_hz.end.into()));
        let edge_hz = |edge: usize| to_hz(low + (high - low) * edge as f64 / (MEL_BANDS + 1) as f64);
        let triangle = |band: usize| {
            let [foot, peak, end] = [band, band + 1, band + 2].map(edge_hz);
            let weight = |bin: usize| {
                let hz = bin as f64 * bin_hz;
                let height = ((hz - foot) / (peak - foot)).min((end - hz) / (end - peak)).max(0.0);
                (height * 2.0 / (end - foot)) as f32
            };
            let [first, last] = [foot, end].map(|hz| ((hz / bin_hz) as usize).min(bins - 1) / WIDTH);
            let vector = |vector: usize| std::array::from_fn(|lane| weight(vector * WIDTH + lane));
            (first, (first..=last).map(vector).collect())
        };
        Self { triangles: std::array::from_fn(triangle) }
    }

    #[inline(always)]
    pub fn levels_db<S: Simd>(&self, simd: S, magnitudes: &[Wide]) -> [f32; MEL_BANDS] {
        let mut levels = [0.0; MEL_BANDS];
        for (level, (first, weights)) in levels.iter_mut().zip(&self.triangles) {
            *level = total(
                simd,
                &magnitudes[*first..],
                weights,
                #[inline(always)]
                |magnitude, weight| (simd.mul_f32s(magnitude, magnitude), weight),
            );
        }
        for level in &mut levels {
            *level = level.max(LEAST_POWER).ln() * (10.0 / LN_10);
        }
        levels
    }
}

fn to_mel(hz: f64) -> f64 {
    if hz < KNEE_HZ { hz * KNEE_MEL / KNEE_HZ } else { KNEE_MEL + (hz / KNEE_HZ).ln() / LOG_HZ_PER_MEL }
}

fn to_hz(mel: f64) -> f64 {
    if mel < KNEE_MEL {
        mel * KNEE_HZ / KNEE_MEL
    } else {
        KNEE_HZ * ((mel - KNEE_MEL) * LOG_HZ_PER_MEL).exp()
    }
}
