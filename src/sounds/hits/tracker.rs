//! From onsets to named hits, one for each stroke.

use super::{HitClassifier, HitExample};
use crate::hearing::{FilterBank, Hit, Onset, Response};
use crate::sounds::classifier::{Naming, Scored};
use crate::sounds::scores::velocity;
use crate::sounds::{Example, Heard};

/// The levels that velocities span when nothing has been taught.
const UNTAUGHT_LEVELS_DB: [f32; 2] = [-50.0, -10.0];

/// The onsets that wait until enough of their hits has been heard.
#[derive(Default)]
pub struct HitTracker {
    unnamed: Option<Onset>,
    untaught: Option<Onset>,
    /// The last hit's sound, and the frame until which it is not sent again.
    stroke: Option<(usize, u64)>,
}

impl HitTracker {
    pub fn begin(&mut self, onset: Onset) {
        self.unnamed = Some(onset);
        self.untaught = Some(onset);
    }

    /// The onset that `response` has just heard out. Each is given once.
    pub fn due_for_naming(&mut self, bank: &FilterBank, response: Response) -> Option<Onset> {
        self.unnamed.take_if(|onset| is_heard(onset, bank, response))
    }

    /// As [`Self::due_for_naming`], for an example that serves every response.
    pub fn due_for_teaching(&mut self, bank: &FilterBank) -> Option<Onset> {
        self.untaught.take_if(|onset| is_heard(onset, bank, Response::Ms25))
    }

    /// `None` if it is the last stroke triggering again.
    pub fn name(
        &mut self,
        onset: Onset,
        bank: &FilterBank,
        map: Option<&Scored<HitClassifier>>,
        response: Response,
    ) -> Option<Heard<'static>> {
        let hit = Hit::at(onset, bank.powers());
        let Naming { sound, confidence, velocity, node, place } = match map {
            Some(map) => map.name(&hit, response),
            None => unknown(hit.level_db(response)),
        };
        let is_same_stroke =
            |(named, end): (usize, u64)| onset.frame < end && sound.is_none_or(|sound| sound == named);
        if self.stroke.is_some_and(is_same_stroke) {
            return None;
        }
        self.stroke =
            map.zip(sound).map(|(map, sound)| (sound, onset.frame + map.classifier.stroke_frames(sound)));
        let samples_since_onset =
            (bank.powers().frames() - onset.frame) as u32 * bank.frame_length() as u32 - 1;
        Some(Heard::Hit { sound, confidence, velocity, node, place, samples_since_onset })
    }

    pub fn example(onset: Onset, bank: &FilterBank) -> Example {
        Example::Hit(HitExample::of(&Hit::at(onset, bank.powers())))
    }
}

fn is_heard(onset: &Onset, bank: &FilterBank, response: Response) -> bool {
    bank.powers().frames() >= onset.frame + response.frames() as u64
}

fn unknown(level_db: f32) -> Naming {
    let velocity = velocity(level_db, UNTAUGHT_LEVELS_DB);
    Naming { sound: None, confidence: 0.0, velocity, node: 0, place: [0.5; 3] }
}
