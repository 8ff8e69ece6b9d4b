//! From onsets to labels: the plainest drum of each stroke at the response, and the others at 25 ms.

use arrayvec::ArrayVec;

use super::companions;
use super::labeller::{Labeller, Stage};
use crate::hearing::{Bands, FilterBank, Hit, Onset, Onsets, Response};
use crate::sounds::scores::velocity;
use crate::sounds::{Heard, Label, Listening, SoundMap};

/// The levels that velocities span when nothing has been taught.
const UNTAUGHT_LEVELS_DB: [f32; 2] = [-50.0, -10.0];
/// More than can begin within the longest response.
const MOST_STROKES: usize = 6;

/// An onset that waits until enough of its hit has been heard.
struct Stroke {
    onset: Onset,
    has_responded: bool,
    /// One of its drums has been sent.
    is_named: bool,
}

#[derive(Default)]
pub struct HitTracker {
    strokes: ArrayVec<Stroke, MOST_STROKES>,
    pub labeller: Labeller,
}

/// What a tracker goes by, at one frame.
pub struct Hearing<'a> {
    pub bank: &'a FilterBank,
    pub onsets: &'a Onsets,
    pub map: Option<&'a SoundMap>,
    pub listening: &'a Listening,
    /// The most that anything but the player brings to each band.
    pub bleed: Option<&'a Bands>,
}

impl HitTracker {
    pub fn begin(&mut self, onset: Onset) {
        _ = self.strokes.try_push(Stroke { onset, has_responded: false, is_named: false });
    }

    /// Call once a frame. Returns how many strokes have proved to be more than bleed.
    pub fn follow(&mut self, hearing: &Hearing, send: &mut impl FnMut(Heard)) -> usize {
        let Hearing { bank, onsets, map, listening, bleed } = *hearing;
        let mut count = 0;
        self.strokes.retain(|Stroke { onset, has_responded, is_named }| {
            let age = (bank.powers().frames() - onset.frame) as usize;
            let responds = !*has_responded && age >= listening.response.frames();
            let ends = age >= companions::RESPONSE.frames();
            if !responds && !ends {
                return true;
            }
            let hit = Hit::at(*onset, bank.powers());
            let response = if ends { companions::RESPONSE } else { listening.response };
            if responds && bleed.is_some_and(|bleed| !hit.stands_out_from(bleed, response)) {
                return false;
            }
            count += usize::from(responds);
            *has_responded = true;
            let mut send = |label: Label| {
                let samples_since_onset = (age * bank.frame_length() - 1) as u32;
                send(Heard::Hit { label, samples_since_onset, is_companion: *is_named });
                *is_named |= label.sound.is_some();
            };
            // The start of a hit that is being overtaken is not worth a name of its own.
            let stage = Stage {
                frame: onset.frame,
                response,
                responds,
                names_whole: responds && !onsets.is_overtaken(onset),
            };
            match map {
                Some(map) => self.labeller.label(&hit, stage, map, listening, send) && !ends,
                None => {
                    stage.names_whole.then(|| send(untaught(&hit, response)));
                    false
                }
            }
        });
        count
    }
}

fn untaught(hit: &Hit, response: Response) -> Label {
    let velocity = velocity(hit.level_db(response), UNTAUGHT_LEVELS_DB);
    Label { sound: None, confidence: 0.0, velocity, node: 0, place: [0.5; 3], blend: None }
}
