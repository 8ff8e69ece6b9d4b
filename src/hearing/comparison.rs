//! How well templates explain a hit.

use pulp::{Arch, Simd, WithSimd};

use super::bands::{BANDS, sum};
use super::hit::{Hit, Response, SLICES, Slices, each};
use super::template::{Template, Weighed};

/// Ringing is restless, most of all in narrow bands, so a misfit in it counts for less.
const RINGING_VARIANCE: f32 = 4.0;
/// A float's bits, shifted right by two and raised by this, are within 4% of its fourth root. Both sides of a
/// comparison err alike, and it is ten times as quick.
const FOURTH_ROOT_BIAS: u32 = 0x2F9B_374E;

/// A hit, ready to be held against many templates.
///
/// Taking the ringing out of a hit leaves noise wherever the ringing was the louder. So the ringing
/// is added to each template instead, and bands that it masks then say nothing for or against.
/// Features are fourth roots of power: power itself sees only the strongest band, and decibels see
/// mostly noise.
pub struct Comparison {
    arch: Arch,
    /// How many of a template's features the response hears.
    features: usize,
    heard: Slices,
    ringing: Slices,
    fresh: Slices,
    /// How far each feature can be trusted for the hit's loudness, from 0 to 1.
    clearness: Slices,
    /// What an error in each feature counts for.
    scales: Slices,
}

impl Hit {
    /// `ringing` is all that sounds beside the drum that is to be named.
    pub fn comparison(&self, ringing: &Slices, response: Response) -> Comparison {
        let Weighed { weights, heard, ringing, fresh } = self.weighed(ringing);
        let emphases = response.emphases();
        let amplitudes = each(|slice, band| heard[slice][band].sqrt());
        let energy = |slice: usize| emphases[slice].powi(2) * sum(&amplitudes[slice]);
        let energy: f32 = (0..response.slices()).map(energy).sum();
        let restless = RINGING_VARIANCE * response.features() as f32;
        Comparison {
            arch: Arch::new(),
            features: response.features(),
            fresh,
            clearness: each(|slice, band| {
                (emphases[slice] * heard[slice][band] / (heard[slice][band] + ringing[slice][band])).powi(2)
            }),
            heard: each(|slice, band| f32::from_bits((heard[slice][band].to_bits() >> 2) + FOURTH_ROOT_BIAS)),
            scales: each(|slice, band| {
                let unrest = restless * ringing[slice][band].sqrt() / weights[slice][band];
                (energy / emphases[slice].powi(2) + unrest).sqrt().recip()
            }),
            ringing,
        }
    }
}

impl Comparison {
    /// Leaves out the first slice, which changes much if the onset is placed a frame earlier or later.
    pub fn after_attack(mut self) -> Self {
        self.clearness[0] = [0.0; BANDS];
        self.scales[0] = [0.0; BANDS];
        self
    }

    /// The share of what was heard that the template, at its best loudness, does not explain.
    pub fn misfit(&self, template: &Template) -> f32 {
        self.misfit_beyond(template, &[])
    }

    /// The same, less the errors along `axes`. They come one after another, each as long as the features heard.
    pub fn misfit_beyond(&self, template: &Template, axes: &[f32]) -> f32 {
        self.arch.dispatch(Misfit { comparison: self, template, axes })
    }
}

struct Misfit<'a> {
    comparison: &'a Comparison,
    template: &'a Template,
    axes: &'a [f32],
}

impl WithSimd for Misfit<'_> {
    type Output = f32;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> f32 {
        let Self { comparison, template, axes } = self;
        let count = comparison.features.min(Hit::FEATURES) / S::F32_LANES;
        let vectors = |values| &S::as_simd_f32s(values).0[..count];
        let part = |slices| vectors(<[_]>::as_flattened(slices));
        let (features, fresh, clearness) =
            (vectors(template), part(&comparison.fresh), part(&comparison.clearness));
        let (heard, ringing, scales) =
            (part(&comparison.heard), part(&comparison.ringing), part(&comparison.scales));
        let zero = simd.splat_f32s(0.0);

        let (mut shared, mut own) = (zero, zero);
        for index in 0..count {
            let trusted = simd.mul_f32s(features[index], clearness[index]);
            shared = simd.add_f32s(shared, simd.mul_f32s(trusted, fresh[index]));
            own = simd.add_f32s(own, simd.mul_f32s(trusted, features[index]));
        }
        let gain = simd.splat_f32s(simd.reduce_sum_f32s(shared) / (simd.reduce_sum_f32s(own) + 1e-20));

        let mut errors = [[0.0; BANDS]; SLICES];
        let errors = &mut S::as_mut_simd_f32s(errors.as_flattened_mut()).0[..count];
        let mut squares = zero;
        for index in 0..count {
            // The offset keeps the fourth power of an empty band from being denormal.
            let root = simd.add_f32s(simd.mul_f32s(gain, features[index]), simd.splat_f32s(1e-8));
            let amplitude = simd.mul_f32s(root, root);
            let power = simd.add_f32s(simd.mul_f32s(amplitude, amplitude), ringing[index]);
            let bits = simd.wrapping_dyn_shr_u32s(simd.transmute_u32s_f32s(power), simd.splat_u32s(2));
            let expected = simd.transmute_f32s_u32s(simd.add_u32s(bits, simd.splat_u32s(FOURTH_ROOT_BIAS)));
            errors[index] = simd.mul_f32s(simd.sub_f32s(expected, heard[index]), scales[index]);
            squares = simd.add_f32s(squares, simd.mul_f32s(errors[index], errors[index]));
        }

        let mut unexplained = simd.reduce_sum_f32s(squares);
        for axis in S::as_simd_f32s(axes).0.chunks_exact(count) {
            let mut along = zero;
            for (&weight, &error) in axis.iter().zip(&*errors) {
                along = simd.add_f32s(along, simd.mul_f32s(weight, error));
            }
            unexplained -= simd.reduce_sum_f32s(along).powi(2);
        }
        // A damaged map's misfit stays NaN, and so never seems a perfect fit.
        if unexplained < 0.0 { 0.0 } else { unexplained.sqrt() }
    }
}
