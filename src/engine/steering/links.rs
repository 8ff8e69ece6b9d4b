//! Where the links between the two maps say that the live sound belongs.

use super::expression::Average;
use crate::engine::Program;
use crate::hearing::Character;
use crate::som::Place;
use crate::sounds::Label;

/// How much nearer a linked sound counts when it is the one that was named.
const NAMED_NEARNESS: f32 = 0.25;
/// Drums spend most of their time this far under their last peak, which is let sink. Strings ring on.
const DECAYED_DB: f32 = 9.0;
const PEAK_FALL_DB: f32 = 10.0 * Character::PERIOD_SECONDS;
const DECAYED_SHARE: f32 = 0.5;
/// A band's steady place moves only by more than these: in that share, and across the map.
const SHARE_HYSTERESIS: f32 = 0.05;
const PLACE_HYSTERESIS: f32 = 0.15;

pub(super) struct Links {
    /// For the last sound.
    pub latest: Option<Place>,
    /// For the hits of the last bar or so. None if the sound rings on, as a guitar does: a map of drums
    /// names its attacks too, but to no purpose.
    pub steady: Option<Place>,
    peak_db: f32,
    averages: [Average; 3],
}

impl Default for Links {
    fn default() -> Self {
        Self { latest: None, steady: None, peak_db: f32::MIN, averages: Default::default() }
    }
}

impl Links {
    pub fn hear(&mut self, Label { sound, place, .. }: Label, program: &Program) {
        let sounds = program.preset().sounds.as_deref().map_or(&[][..], |map| map.sounds());
        if let Some(sound) = sound.filter(|&sound| sounds.get(sound).is_some_and(|sound| !sound.ignore)) {
            self.latest = blend(program, sound, place);
        }
    }

    /// Call with each of [`Character`]'s reports, while the player plays.
    pub fn elapse(&mut self, level_db: f32) {
        self.peak_db = level_db.max(self.peak_db - PEAK_FALL_DB);
        let Some([x, y]) = self.latest else { return };
        let [across, up, decayed] = &mut self.averages;
        let place = [across.hear(x), up.hear(y)];
        let slack = if self.steady.is_some() { SHARE_HYSTERESIS } else { -SHARE_HYSTERESIS };
        let is_struck = decayed.hear((level_db < self.peak_db - DECAYED_DB).into()) + slack > DECAYED_SHARE;
        let stays = |steady: &Place| (steady[0] - place[0]).hypot(steady[1] - place[1]) < PLACE_HYSTERESIS;
        self.steady = is_struck.then(|| self.steady.filter(stays).unwrap_or(place));
    }
}

/// The linked places, weighted by how near `place` is to each link's sound.
fn blend(program: &Program, named: usize, place: [f32; 3]) -> Option<Place> {
    let (mut sum, mut total) = ([0.0; 2], 0.0);
    for &(sound, centre, target) in &program.links {
        let nearness = if sound == named { NAMED_NEARNESS } else { 1.0 };
        let squared: f32 = centre.iter().zip(place).map(|(a, b)| ((a - b) * nearness).powi(2)).sum();
        let weight = (squared + 1e-4).powi(-2);
        sum = [0, 1].map(|axis| sum[axis] + weight * target[axis]);
        total += weight;
    }
    (total > 0.0).then(|| sum.map(|side| side / total))
}
