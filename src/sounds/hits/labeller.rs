//! The labels that a hit gets, given what was played before it: one for each drum, and each only once.

use arrayvec::ArrayVec;

use super::HitClassifier;
use super::companions::{self, Companions};
use super::gate::Gate;
use crate::hearing::{Comparison, Hit, Response};
use crate::sounds::classifier::Naming;
use crate::sounds::scores::{overshoot_db, velocity};
use crate::sounds::{Drum, Label, Listening, SoundMap};

/// A sound's range moves by these shares of what a hit falls short of it or passes it by,
const FOLLOWING_SHARES: [f32; 2] = [0.25, 0.6];
/// and every hit takes it this share of the way back.
const RETURNING_SHARE: f32 = 0.01;
/// Both wait until a hit lies this far outside it, since a player also passes the levels of a lesson.
const SLACK_DB: f32 = 3.0;
/// A drum that is too soft for any velocity, and this much softer than another in its stroke, each against its own
/// loudest, is only part of that one's sound.
const FAINT_DB: f32 = 16.0;
/// A very soft hit that rises less than this is mostly ringing, and leaves the blend where it is.
const BURIED_RISE_DB: f32 = 6.0;
/// More than can be sent within the longest rebound.
const RECENT_LABELS: usize = 12;
/// A voice's sound this far below the softest that was taught is the room.
const VOICE_ROOM_DB: f32 = 8.0;

/// How far a stroke has been heard.
#[derive(Clone, Copy)]
pub struct Stage {
    /// Its onset's.
    pub frame: u64,
    pub response: Response,
    /// It is being heard for the first time.
    pub responds: bool,
    /// It is to be named as one sound, beside any drums that are found in it.
    pub names_whole: bool,
}

pub struct Labeller {
    gate: Gate,
    companions: Companions,
    /// The sounds that were last sent, each with its onset's frame. The newest is first.
    recent: [Option<(usize, u64)>; RECENT_LABELS],
    /// How much louder each sound is being played than it was taught.
    gains_db: [f32; SoundMap::MAX_SOUNDS],
}

impl Default for Labeller {
    fn default() -> Self {
        Self {
            gate: Gate::default(),
            companions: Companions::default(),
            recent: [None; RECENT_LABELS],
            gains_db: [0.0; SoundMap::MAX_SOUNDS],
        }
    }
}

impl Labeller {
    /// Forgets how loud the playing has been.
    pub fn forget_levels(&mut self) {
        *self = Self { recent: self.recent, ..Self::default() };
    }

    /// Says whether the stroke may yet have companions.
    pub fn label(
        &mut self,
        hit: &Hit,
        stage: Stage,
        map: &SoundMap,
        listening: &Listening,
        mut send: impl FnMut(Label),
    ) -> bool {
        let (Some(hits), Stage { frame, response, .. }) = (map.hits(), stage) else { return false };
        let (classifier, whole) = (&hits.classifier, hits.name(hit, response));
        let is_ignored = whole.sound().is_some_and(|sound| map.sounds()[sound].ignore);
        if stage.responds && !is_ignored && !self.is_meant(hit, &whole, stage, map, listening) {
            return false;
        }
        let blend = |naming: &Naming, comparison: Comparison| {
            let comparison = comparison.after_attack();
            map.blend(&naming.vote, response, |node| comparison.misfit(&classifier.templates()[node]))
        };
        let is_end = |naming: &Naming| map.sounds()[naming.vote.sound].blend.is_some();
        let whole_blend = |naming: &Naming| {
            is_end(naming).then(|| blend(naming, hit.comparison(&hit.ringing(), response)))?
        };
        let mut drums = ArrayVec::<_, { Drum::ALL.len() }>::new();
        if response == companions::RESPONSE && !is_ignored {
            self.companions
                .name_each_drum(classifier, hit, &whole, |own, by| drums.push((own, blend(&own, by))));
        }
        // A stroke that holds both ends of the blend lies between them, though each alone is at its own.
        if drums.iter().filter(|(own, _)| is_end(own)).count() > 1 {
            drums.iter_mut().for_each(|(own, blend)| *blend = whole_blend(own));
        }
        // Two drums together can be most like a third, which was not struck.
        let is_denied = classifier.drum(whole.vote.sound).is_some_and(|drum| {
            !drums.is_empty() && drums.iter().all(|(own, _)| classifier.drum(own.vote.sound) != Some(drum))
        });
        // Where the plainest drum has been told from the others, it has only its own share of the level.
        let plainest = (stage.names_whole && !is_denied).then(|| {
            match drums.iter().find(|(own, _)| own.vote.sound == whole.vote.sound) {
                Some(&(own, blend)) => (Naming { level_db: own.level_db, ..whole }, blend),
                None => (whole, whole_blend(&whole)),
            }
        });
        let levels_db = |own: &Naming| map.levels_db(own.vote.sound, response);
        let strength_db = |own: &Naming| own.level_db - levels_db(own)[1];
        let strongest_db = drums.iter().map(|(own, _)| strength_db(own)).fold(f32::MIN, f32::max);
        drums.retain(|(own, _)| {
            let has_velocity =
                overshoot_db(own.level_db - self.gains_db[own.vote.sound], levels_db(own)) >= 0.0;
            has_velocity || strength_db(own) > strongest_db - FAINT_DB
        });
        let companions = drums.iter().map(|&drum| (drum, true));
        for ((naming, blend), is_companion) in
            plainest.map(|drum| (drum, false)).into_iter().chain(companions)
        {
            if !self.repeats(naming.sound(), frame, is_companion, classifier) {
                let levels_db = levels_db(&naming);
                let blend = blend.filter(|_| !self.is_buried(hit, &naming, response, levels_db));
                send(naming.label(self.note(&naming, frame, levels_db), blend));
            }
        }
        classifier.kit.is_some() && !is_ignored
    }

    /// Whether it is the player's, and not bleed, a breath or more of a mouth's last sound.
    fn is_meant(
        &mut self,
        hit: &Hit,
        naming: &Naming,
        stage: Stage,
        map: &SoundMap,
        listening: &Listening,
    ) -> bool {
        let ([softest_db, loudest_db], is_voice) = (map.span_db(stage.response), map.is_voice());
        if !self.gate.admits(
            hit,
            (stage.frame, stage.response),
            naming,
            is_voice,
            loudest_db,
            listening.sensitivity(),
        ) {
            return false;
        }
        let is_heard =
            stage.names_whole && naming.level_db > softest_db - VOICE_ROOM_DB * 2.0 * listening.sensitivity();
        !is_voice
            || naming.sound().is_none()
            || is_heard && self.gate.begins_note(stage.frame, naming.level_db)
    }

    /// Whether it is a stroke that has been sent, triggering again.
    fn repeats(
        &self,
        sound: Option<usize>,
        frame: u64,
        is_companion: bool,
        classifier: &HitClassifier,
    ) -> bool {
        let drum = |sound: usize| classifier.drum(sound);
        // Two toms or two cymbals may follow each other as closely as they like.
        let is_single = |drum: Drum| is_companion || matches!(drum, Drum::Kick | Drum::Snare | Drum::Hat);
        self.recent.iter().flatten().any(|&(sent, then)| {
            let is_same =
                |sound| sound == sent || drum(sound).is_some_and(is_single) && drum(sound) == drum(sent);
            frame.abs_diff(then) < classifier.stroke_frames(sent) && sound.is_none_or(is_same)
        })
    }

    /// Whether it is softer than was taught and hardly stands out, as when an open hat clashes in its own wash.
    fn is_buried(&self, hit: &Hit, naming: &Naming, response: Response, [soft_db, _]: [f32; 2]) -> bool {
        naming.level_db - self.gains_db[naming.vote.sound] < soft_db && hit.rise_db(response) < BURIED_RISE_DB
    }

    /// Remembers a hit that is being sent, and gives its velocity.
    fn note(&mut self, naming: &Naming, frame: u64, levels_db: [f32; 2]) -> u8 {
        let gain_db = &mut self.gains_db[naming.vote.sound];
        let level_db = naming.level_db - *gain_db;
        if let Some(sound) = naming.sound() {
            self.recent.rotate_right(1);
            self.recent[0] = Some((sound, frame));
            let overshoot_db = overshoot_db(level_db, levels_db);
            let share = FOLLOWING_SHARES[usize::from(overshoot_db > 0.0)];
            if overshoot_db.abs() > SLACK_DB || gain_db.abs() > 0.5 {
                *gain_db += share * overshoot_db - RETURNING_SHARE * *gain_db;
            }
        }
        velocity(level_db, levels_db)
    }
}
