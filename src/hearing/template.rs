//! A hit as a template, and how well templates explain a hit.

use std::array::from_fn;

use super::bands::{BANDS, sum};
use super::hit::{Hit, Response, SLICES, Slices, each, slice_freedoms, without};

/// Ringing is restless, most of all in narrow bands, so a misfit in it counts for less.
const RINGING_VARIANCE: f32 = 4.0;
/// The gains of drums that sound together have settled after so many steps.
const GAIN_STEPS: usize = 6;

pub type Template = [f32; Hit::FEATURES];

impl Hit {
    /// The hit as it would sound alone, with its loudness divided out. Shorter responses use only
    /// the first features.
    pub fn template(&self) -> Template {
        let Weighed { fresh, .. } = self.weighed(&self.ringing());
        let features = fresh.as_flattened();
        let length = features.iter().map(|feature| feature * feature).sum::<f32>().sqrt().max(1e-12);
        from_fn(|index| features[index] / length)
    }

    /// `ringing` is all that sounds beside the drum that is to be named.
    pub fn comparison(&self, ringing: &Slices, response: Response) -> Comparison {
        let Weighed { weights, heard, ringing, fresh } = self.weighed(ringing);
        let emphases = response.emphases();
        let energy = |slice: usize| emphases[slice].powi(2) * sum(&heard[slice].map(f32::sqrt));
        let energy: f32 = (0..response.slices()).map(energy).sum();
        let restless = RINGING_VARIANCE * response.features() as f32;
        Comparison {
            slices: response.slices(),
            fresh,
            clearness: each(|slice, band| {
                (emphases[slice] * heard[slice][band] / (heard[slice][band] + ringing[slice][band])).powi(2)
            }),
            heard: heard.map(|powers| powers.map(fourth_root)),
            scales: each(|slice, band| {
                let unrest = restless * ringing[slice][band].sqrt() / weights[slice][band];
                (energy / emphases[slice].powi(2) + unrest).sqrt().recip()
            }),
            ringing,
        }
    }

    /// The powers that each of these drums has in the hit, at the gains that together explain it best.
    pub fn split<const DRUMS: usize>(
        &self,
        templates: [Option<&Template>; DRUMS],
    ) -> [Option<Slices>; DRUMS] {
        let Weighed { weights, heard, ringing, fresh } = self.weighed(&self.ringing());
        let total = |powers: &Slices| powers.iter().map(sum).sum::<f32>() + 1e-30;
        let scale = |powers: &mut Slices, gain: f32| {
            powers.as_flattened_mut().iter_mut().for_each(|power| *power *= gain)
        };
        // At a total of 1, nothing overflows or turns denormal.
        let level = total(&heard);
        let [heard, ringing] = [heard, ringing].map(|powers| each(|slice, band| powers[slice][band] / level));
        let share = total(&each(|slice, band| fresh[slice][band].powi(4))) / level;
        let mut drums = templates.map(|template| {
            let template = template?;
            let mut powers = each(|slice, band| (template[slice * BANDS + band] + 1e-4).powi(4));
            let gain = share / total(&powers) / templates.iter().flatten().count() as f32;
            scale(&mut powers, gain);
            Some(powers)
        });
        let emphases = Response::Ms25.emphases();
        for _ in 0..GAIN_STEPS {
            let mut expected = ringing;
            for own in drums.iter().flatten() {
                expected = each(|slice, band| expected[slice][band] + own[slice][band] + 1e-20);
            }
            let trust = each(|slice, band| emphases[slice].powi(2) / expected[slice][band].sqrt());
            let lack = each(|slice, band| (heard[slice][band] / expected[slice][band]).sqrt().sqrt());
            for own in drums.iter_mut().flatten() {
                let trusted = each(|slice, band| own[slice][band] * trust[slice][band]);
                let wanted = each(|slice, band| trusted[slice][band] * lack[slice][band]);
                scale(own, (total(&wanted) / total(&trusted)).powi(2).max(0.05));
            }
        }
        drums.map(|own| own.map(|own| each(|slice, band| level * own[slice][band] / weights[slice][band])))
    }

    fn weighed(&self, ringing: &Slices) -> Weighed {
        let weights = slice_freedoms().map(|freedoms| freedoms.map(f32::sqrt));
        let weighed = |power: f32, slice: usize, band: usize| power * weights[slice][band] + 1e-20;
        let ringing =
            each(|slice, band| weighed(ringing[slice][band].min(self.slices[slice][band]), slice, band));
        let heard = each(|slice, band| weighed(self.slices[slice][band], slice, band));
        let fresh = from_fn(|slice| without(&heard[slice], &ringing[slice]).map(|power| power.sqrt().sqrt()));
        Weighed { weights, heard, ringing, fresh }
    }
}

/// A hit's powers, scaled so that steadier bands count for more.
struct Weighed {
    weights: Slices,
    heard: Slices,
    ringing: Slices,
    /// Fourth roots of what was heard beyond the ringing.
    fresh: Slices,
}

/// Within 4%, from a float's bits. Both sides of a comparison err alike, and it is ten times as quick.
#[inline(always)]
fn fourth_root(power: f32) -> f32 {
    f32::from_bits((power.to_bits() >> 2) + 0x2F9B_374E)
}

/// A hit, ready to be held against many templates.
///
/// Taking the ringing out of a hit leaves noise wherever the ringing was the louder. So the ringing
/// is added to each template instead, and bands that it masks then say nothing for or against.
/// Features are fourth roots of power: power itself sees only the strongest band, and decibels see
/// mostly noise.
pub struct Comparison {
    slices: usize,
    heard: Slices,
    ringing: Slices,
    fresh: Slices,
    /// How far each feature can be trusted for the hit's loudness, from 0 to 1.
    clearness: Slices,
    /// What an error in each feature counts for.
    scales: Slices,
}

impl Comparison {
    /// Leaves out the first slice, which changes much if the onset is placed a frame earlier or later.
    pub fn after_attack(mut self) -> Self {
        (self.clearness[0], self.scales[0]) = ([0.0; BANDS], [0.0; BANDS]);
        self
    }

    /// The share of what was heard that the template, at its best loudness, does not explain.
    #[inline(always)]
    pub fn misfit(&self, template: &[f32]) -> f32 {
        let mut squares = [0.0; BANDS];
        self.each_error(template, |_, band, error| squares[band] += error * error);
        sum(&squares).sqrt()
    }

    /// The parts of the misfit, laid out as the template is.
    #[inline(always)]
    pub fn errors(&self, template: &[f32]) -> Slices {
        let mut errors = [[0.0; BANDS]; SLICES];
        self.each_error(template, |slice, band, error| errors[slice][band] = error);
        errors
    }

    #[inline(always)]
    fn each_error(&self, template: &[f32], mut visit: impl FnMut(usize, usize, f32)) {
        let template = template.as_chunks::<BANDS>().0.iter().zip(0..self.slices.min(SLICES));
        let [mut shared, mut own] = [[0.0; BANDS]; 2];
        for (features, slice) in template.clone() {
            for band in 0..BANDS {
                let trusted = features[band] * self.clearness[slice][band];
                shared[band] += trusted * self.fresh[slice][band];
                own[band] += trusted * features[band];
            }
        }
        let gain = sum(&shared) / (sum(&own) + 1e-20);
        for (features, slice) in template {
            for (band, feature) in features.iter().enumerate() {
                // The offset keeps the fourth power of an empty band from being denormal.
                let amplitude = (gain * feature + 1e-8).powi(2);
                let expected = fourth_root(amplitude * amplitude + self.ringing[slice][band]);
                visit(slice, band, (expected - self.heard[slice][band]) * self.scales[slice][band]);
            }
        }
    }
}
