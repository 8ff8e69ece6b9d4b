//! Half the sample rate, by a half-band filter. Most music is at twice the rate that it is analysed at, and
//! this takes a sixth of the time of resampling it.

use std::array::from_fn;
use std::f32::consts::PI;

use pulp::{Arch, Simd, WithSimd};

/// Odd samples weighed on each side. From 44.1 kHz, the response is flat up to 10 kHz, and what folds back
/// below that is 50 dB down.
const TAPS: usize = 16;
/// Samples made side by side: four vectors.
const ABREAST: usize = 32;
/// Samples made at a time, so that their sources stay in the processor's cache.
const CHUNK: usize = 64 * ABREAST;

/// With no delay added.
pub(super) fn halved(samples: &[f32]) -> Vec<f32> {
    // A sinc under a Hamming window. At the even samples it is 0, but for a half in the middle.
    let weights: [f32; TAPS] = from_fn(|tap| {
        let angle = PI * (2 * tap + 1) as f32;
        (angle / 2.0).sin() / angle * (0.54 + 0.46 * (angle / (2 * TAPS) as f32).cos())
    });
    let pairs = samples.as_chunks::<2>().0;
    let mut halved = Vec::with_capacity(pairs.len());
    let mut odd = Vec::new();
    for start in (0..pairs.len()).step_by(CHUNK) {
        let around = &pairs[start.saturating_sub(TAPS)..pairs.len().min(start + CHUNK + TAPS)];
        odd.clear();
        odd.resize(TAPS.saturating_sub(start), 0.0);
        odd.extend(around.iter().map(|&[_, odd]| odd));
        odd.resize(CHUNK + 2 * TAPS, 0.0);
        let mut sums = [0.0; CHUNK];
        Arch::new().dispatch(Filter { odd: &odd, weights: &weights, sums: &mut sums });
        halved.extend(pairs[start..].iter().zip(&sums).map(|([even, _], sum)| 0.5 * even + sum));
    }
    halved
}

struct Filter<'a> {
    /// `TAPS` more at either end than there are `sums`.
    odd: &'a [f32],
    weights: &'a [f32; TAPS],
    sums: &'a mut [f32; CHUNK],
}

impl WithSimd for Filter<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let sources = self.odd.array_windows::<{ ABREAST + 2 * TAPS }>().step_by(ABREAST);
        for (sums, odd) in self.sums.as_chunks_mut::<ABREAST>().0.iter_mut().zip(sources) {
            let from = |first: usize| S::as_simd_f32s(&odd[first..][..ABREAST]).0;
            let mut lanes = [0.0; ABREAST];
            for (tap, &weight) in self.weights.iter().enumerate() {
                let (earlier, later) = (from(TAPS - 1 - tap), from(TAPS + tap));
                for (at, sum) in S::as_mut_simd_f32s(&mut lanes).0.iter_mut().enumerate() {
                    let both = simd.add_f32s(earlier[at], later[at]);
                    *sum = simd.mul_add_e_f32s(simd.splat_f32s(weight), both, *sum);
                }
            }
            *sums = lanes;
        }
    }
}
