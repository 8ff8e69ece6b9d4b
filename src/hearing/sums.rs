//! Sums that the compiler can vectorise, since their order of addition is spelled out.

pub const WIDTH: usize = 8;

/// The numbers in one vector.
pub type Wide = [f32; WIDTH];

/// The sum of `term` over the pairs of numbers in `a` and `b`.
#[inline(always)]
pub fn total(a: &[Wide], b: &[Wide], term: impl Fn(f32, f32) -> f32) -> f32 {
    let mut sums = [0.0; WIDTH];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..WIDTH {
            sums[lane] += term(a[lane], b[lane]);
        }
    }
    across(&sums)
}

/// The sum of one vector.
#[inline(always)]
pub fn across(&[a, b, c, d, e, f, g, h]: &Wide) -> f32 {
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}
