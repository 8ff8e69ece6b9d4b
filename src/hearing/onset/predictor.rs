//! What the low bands' own ringing does not explain.
//!
//! A tom rings on for a second, and a soft kick under it barely changes the level. It does change
//! the phase. Each low band is predicted from two of its earlier values, fitted by least squares.

use realfft::num_complex::Complex32 as Complex;

use crate::hearing::bands::Bands;
use crate::hearing::filter_bank::{FilterBank, Phasors};

/// Up to about 2 kHz. Higher bands hold too many partials to predict.
const LOW_BANDS: usize = 16;
/// The ages, in frames, of the two values. The prediction knows nothing newer than the first.
const NEAR_FRAMES: usize = 12;
const FAR_FRAMES: usize = 20;
const KEPT_FRAMES: usize = 32;
/// The fit remembers about 25 ms.
const FORGETTING_FACTOR: f32 = 0.98;
/// One pure tone fits in many ways; this picks the tamest.
const RIDGE: f32 = 1e-4;
/// A prediction that is wrong by more than the band's own power times this is unstable, and its error is capped.
const MOST_ERROR_RATIO: f32 = 4.0;
/// Added to sums that would otherwise decay into denormals.
const DENORMAL_GUARD: f32 = 1e-20;

type Low = [f32; LOW_BANDS];

#[derive(Clone, Copy, Default)]
struct Complexes {
    re: Low,
    im: Low,
}

impl Complexes {
    #[inline(always)]
    fn get(&self, band: usize) -> Complex {
        Complex::new(self.re[band], self.im[band])
    }

    #[inline(always)]
    fn set(&mut self, band: usize, value: Complex) {
        self.re[band] = value.re;
        self.im[band] = value.im;
    }

    /// Lets the sum fade and adds `term` to it.
    #[inline(always)]
    fn gather(&mut self, band: usize, term: Complex) -> Complex {
        let sum = Complex::new(
            FORGETTING_FACTOR * self.re[band] + term.re + DENORMAL_GUARD,
            FORGETTING_FACTOR * self.im[band] + term.im + DENORMAL_GUARD,
        );
        self.set(band, sum);
        sum
    }
}

#[derive(Clone, Copy, Default)]
struct Past {
    value: Complexes,
    /// The weights of the near and the far value, as they were fitted then.
    weights: [Complexes; 2],
}

#[derive(Default)]
pub struct Predictor {
    past: [Past; KEPT_FRAMES],
    /// The powers of the near and the far value, as real and imaginary parts.
    powers: Complexes,
    /// Correlations: near with far, near with now, and far with now.
    correlations: [Complexes; 3],
}

impl Predictor {
    /// The bank's newest frame, with the low bands' powers replaced by those of their errors.
    #[inline(always)]
    pub fn measure(&mut self, bank: &FilterBank) -> Bands {
        let (frame, Phasors { re, im }) = (bank.powers().frames() as usize, bank.phasors());
        let (then, far) = (
            self.past[frame.wrapping_sub(NEAR_FRAMES) % KEPT_FRAMES],
            self.past[frame.wrapping_sub(FAR_FRAMES) % KEPT_FRAMES].value,
        );
        let (mut powers, mut fitted) = (*bank.powers().frame(0), Past::default());
        for band in 0..LOW_BANDS {
            let (now, near, far) = (Complex::new(re[band], im[band]), then.value.get(band), far.get(band));
            let error = now - then.weights[0].get(band) * near - then.weights[1].get(band) * far;
            powers[band] = (2.0 * error.norm_sqr()).min(MOST_ERROR_RATIO * powers[band]);

            let own = self.powers.gather(band, Complex::new(near.norm_sqr(), far.norm_sqr()));
            let scale = 1.0 / (own.re + own.im + 1e-14);
            let (near_power, far_power) = (own.re * scale + RIDGE, own.im * scale + RIDGE);
            let between = self.correlations[0].gather(band, near.conj() * far).scale(scale);
            let by_near = self.correlations[1].gather(band, near.conj() * now).scale(scale);
            let by_far = self.correlations[2].gather(band, far.conj() * now).scale(scale);
            let inverse = 1.0 / (near_power * far_power - between.norm_sqr());
            fitted.weights[0].set(band, (by_near.scale(far_power) - between * by_far).scale(inverse));
            fitted.weights[1].set(band, (by_far.scale(near_power) - between.conj() * by_near).scale(inverse));
            fitted.value.set(band, now);
        }
        self.past[frame % KEPT_FRAMES] = fitted;
        powers
    }
}
