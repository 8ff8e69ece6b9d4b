//! A hit as a template, and as a mix of templates.

use std::array::from_fn;

use super::bands::{BANDS, sum};
use super::hit::{Hit, Response, Slices, each, slice_freedoms, without};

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

    pub(super) fn weighed(&self, ringing: &Slices) -> Weighed {
        let freedoms = slice_freedoms();
        let weights = each(|slice, band| freedoms[slice][band].sqrt());
        let weighed = |power: f32, slice: usize, band: usize| power * weights[slice][band] + 1e-20;
        let ringing =
            each(|slice, band| weighed(ringing[slice][band].min(self.slices[slice][band]), slice, band));
        let heard = each(|slice, band| weighed(self.slices[slice][band], slice, band));
        let fresh = each(|slice, band| without(heard[slice][band], ringing[slice][band]).sqrt().sqrt());
        Weighed { weights, heard, ringing, fresh }
    }
}

/// A hit's powers, scaled so that steadier bands count for more.
pub(super) struct Weighed {
    pub weights: Slices,
    pub heard: Slices,
    pub ringing: Slices,
    /// Fourth roots of what was heard beyond the ringing.
    pub fresh: Slices,
}
