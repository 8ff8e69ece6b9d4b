//! Sums over a spectrum or a frame, in SIMD.

use pulp::Simd;

/// Two vectors or more on every machine, so that one addition need not wait for the last.
pub const WIDTH: usize = 16;

pub type Wide = [f32; WIDTH];

/// The sum over the numbers in `a` and `b` of the product of the two `factors` made from them.
#[inline(always)]
pub fn total<S: Simd>(
    simd: S,
    a: &[Wide],
    b: &[Wide],
    factors: impl Fn(S::f32s, S::f32s) -> (S::f32s, S::f32s),
) -> f32 {
    let mut sums = [simd.splat_f32s(0.0); 2];
    for (a, b) in a.iter().zip(b) {
        let (a, b) = (S::as_simd_f32s(a).0, S::as_simd_f32s(b).0);
        for vector in 0..WIDTH / S::F32_LANES {
            let (first, second) = factors(a[vector], b[vector]);
            sums[vector % 2] = simd.mul_add_e_f32s(first, second, sums[vector % 2]);
        }
    }
    simd.reduce_sum_f32s(simd.add_f32s(sums[0], sums[1]))
}

/// The plain sum of `values`.
#[inline(always)]
pub fn sum<S: Simd>(simd: S, values: &[Wide]) -> f32 {
    let one = simd.splat_f32s(1.0);
    total(simd, values, values, |value, _| (value, one))
}
