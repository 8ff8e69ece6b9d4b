//! Naming each drum of a stroke by its own nodes, with the others counted as ringing.

use super::HitClassifier;
use crate::hearing::{Comparison, Hit, Response, decibels, each, sum};
use crate::sounds::classifier::{JOINED_NEARNESS, Naming};
use crate::sounds::drum::Drum;

/// Companions need the whole of a template.
pub const RESPONSE: Response = Response::Ms25;
/// A stroke that one drum explains with less misfit than this has no other in it.
const LONE_MISFIT: f32 = 0.08;
/// Drums that leave more misfit than this only stand in for something that was never taught.
const MOST_MISFIT: f32 = 0.26;
/// An unknown stroke is taken for several drums if they explain it with less misfit than this.
const SEVERAL_MISFIT: f32 = 0.12;

impl HitClassifier {
    /// Calls `found` for each drum in the stroke, with what it was named by. `whole` names the stroke as one sound.
    pub fn name_each_drum(&self, hit: &Hit, whole: &Naming, mut found: impl FnMut(Naming, &Comparison)) {
        let Some(kit) = self.kit.as_ref().filter(|_| whole.vote.distance >= LONE_MISFIT) else {
            return;
        };
        let (parts, ringing, fresh) = (hit.split(kit.struck(hit)), hit.ringing(), hit.fresh());
        let total = parts
            .iter()
            .flatten()
            .fold(each(|_, _| 1e-30), |total, own| each(|slice, band| total[slice][band] + own[slice][band]));
        let are_several = parts.iter().flatten().count() > 1;
        for (drum, own) in Drum::ALL.into_iter().zip(&parts) {
            let Some(own) = own else { continue };
            let others = each(|slice, band| ringing[slice][band] + (total[slice][band] - own[slice][band]));
            let comparison = hit.comparison(&others, RESPONSE);
            let vote =
                self.nodes.vote(&self.voters(&comparison, RESPONSE, |sound| kit.drums[sound] == Some(drum)));
            let most_misfit = match whole.sound() {
                Some(_) => MOST_MISFIT,
                None if are_several && !hit.is_opening => SEVERAL_MISFIT,
                None => 0.0,
            };
            if vote.distance < most_misfit {
                let share = each(|slice, band| fresh[slice][band] * (own[slice][band] / total[slice][band]));
                let level_db = decibels(sum(&RESPONSE.mean(&share)));
                found(Naming { vote, nearness: whole.nearness.max(JOINED_NEARNESS), level_db }, &comparison);
            }
        }
    }
}
