//! Finding the drums of a stroke, and naming each by its own nodes with the others counted as ringing.

use std::array::from_fn;

use super::{HitClassifier, Kit};
use crate::hearing::{Comparison, Hit, Response, Template, decibels, each, sum};
use crate::sounds::classifier::{JOINED_NEARNESS, Naming};
use crate::sounds::drum::Drum;

/// Companions need the whole of a template.
pub const RESPONSE: Response = Response::Ms25;
const DRUMS: usize = Drum::ALL.len();
/// A stroke that one drum explains with less misfit than this seldom has another in it.
const LONE_MISFIT: f32 = 0.08;
/// The drum that the stroke is most like needs only this chance. The thump of a kick is much like a tom.
const PLAINEST_CHANCES: [f32; DRUMS] = [0.35, 0.35, 0.35, 0.6, 0.35, 0.35];
/// Each stroke counts this much towards the share of those with several drums,
const STROKE_SHARE: f32 = 0.1;
/// and above this share, which takes two, the player is striking drums together.
const TOGETHER_SHARE: f32 = 0.11;

/// What is asked of a drum before it is sent.
struct Proof {
    chances: [f32; DRUMS],
    /// The least chance, in a stroke that one drum explains.
    lone_chance: f32,
    /// Drums that leave more misfit than this only stand in for something that was never taught.
    most_misfit: f32,
    /// An unknown stroke is taken for several drums if they explain it with less misfit than this.
    several_misfit: f32,
}

const ONE_AT_A_TIME: Proof =
    Proof { chances: [0.9; DRUMS], lone_chance: 1.0, most_misfit: 0.16, several_misfit: 0.1 };
const TOGETHER: Proof = Proof {
    chances: [0.4, 0.55, 0.35, 0.8, 0.4, 0.5],
    lone_chance: 0.6,
    most_misfit: 0.3,
    several_misfit: 0.18,
};

/// Asks less of a companion while the player is striking drums together.
#[derive(Default)]
pub struct Companions {
    /// The share of the last strokes that seemed to hold several drums.
    several_share: f32,
}

impl Companions {
    /// Calls `found` for each drum in the stroke, with what it was named by. `whole` names the stroke as one sound.
    pub fn name_each_drum(
        &mut self,
        classifier: &HitClassifier,
        hit: &Hit,
        whole: &Naming,
        mut found: impl FnMut(Naming, Comparison),
    ) {
        let proof = if self.several_share > TOGETHER_SHARE { &TOGETHER } else { &ONE_AT_A_TIME };
        let Some(kit) = &classifier.kit else { return };
        let Some(struck) = self.struck(kit, hit, whole, proof) else { return };
        let (parts, ringing, fresh) = (hit.split(struck), hit.ringing(), hit.fresh());
        let total = parts
            .iter()
            .flatten()
            .fold(each(|_, _| 1e-30), |total, own| each(|slice, band| total[slice][band] + own[slice][band]));
        let most_misfit = match whole.sound() {
            Some(_) => proof.most_misfit,
            None if parts.iter().flatten().count() > 1 && !hit.is_opening => proof.several_misfit,
            None => return,
        };
        for (drum, own) in Drum::ALL.into_iter().zip(&parts) {
            let Some(own) = own else { continue };
            let others = each(|slice, band| ringing[slice][band] + (total[slice][band] - own[slice][band]));
            let comparison = hit.comparison(&others, RESPONSE);
            let voters = classifier.voters(&comparison, RESPONSE, |sound| kit.drums[sound] == Some(drum));
            let vote = classifier.nodes.vote(&voters);
            if vote.distance < most_misfit {
                let share = each(|slice, band| fresh[slice][band] * (own[slice][band] / total[slice][band]));
                let level_db = decibels(sum(&RESPONSE.mean(&share)));
                found(Naming { vote, nearness: whole.nearness.max(JOINED_NEARNESS), level_db }, comparison);
            }
        }
    }

    /// The template of each drum that is in the stroke, unless it has no other than the plainest.
    fn struck<'a>(
        &mut self,
        kit: &'a Kit,
        hit: &Hit,
        whole: &Naming,
        proof: &Proof,
    ) -> Option<[Option<&'a Template>; DRUMS]> {
        let (chances, is_lone) = (kit.chances(hit), whole.vote.distance < LONE_MISFIT);
        let are_several = !is_lone && chances.iter().filter(|&&chance| chance > 0.5).count() > 1;
        self.several_share += STROKE_SHARE * (f32::from(are_several) - self.several_share) + 1e-20;
        let is_plainest = |drum: usize| kit.drums[whole.vote.sound] == Some(Drum::ALL[drum]);
        let least_chance = |drum: usize| match is_lone {
            _ if is_plainest(drum) => PLAINEST_CHANCES[drum],
            true => proof.chances[drum].max(proof.lone_chance),
            false => proof.chances[drum],
        };
        let struck =
            from_fn(|drum| kit.templates[drum].as_ref().filter(|_| chances[drum] > least_chance(drum)));
        let has_companion = (0..DRUMS).any(|drum| struck[drum].is_some() && !is_plainest(drum));
        (has_companion || !is_lone).then_some(struck)
    }
}
