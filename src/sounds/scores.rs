//! What cross-validation says of each sound: how well it is told apart, and how far it strays.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::Response;
use super::bounds::{Bounds, quantile};
use super::example::Moment;
use super::fit::Vote;
use super::plan::{Lesson, Plan};
use crate::som::{Cancelled, Progress};

const FOLDS: usize = 4;
/// A sound reaches this many times as far as the nearest three quarters of its untaught examples lay,
const STRAYING: f32 = 1.7;
/// and at least this far, since it is played in more ways than it was taught.
const LEAST_FLOW_REACH: f32 = 2.5;
/// For each response.
const LEAST_HIT_REACH: [f32; 3] = [0.225, 0.25, 0.26];
/// Steady noise begins like a hit when listening does. A real hit has nothing ringing under it then,
/// so it can be held to this.
const LEAST_OPENING_REACH: f32 = 0.18;
/// This far below the softest that was taught lies the room.
pub const ROOM_DB: f32 = 22.0;
/// Taught levels that span less are widened to this, or a steady player would get wild velocities.
const LEAST_RANGE_DB: f32 = 15.0;
/// A sound rebounds if this share of its examples did. Far over half are cuts that start in a tail.
const REBOUNDING: RangeInclusive<f32> = 0.25..=0.6;
/// A rebound keeps its time within this many frames. Gaps that differ more were played.
const REBOUND_SLACK: f32 = 16.0;

/// How a sound's examples were named by maps that were trained without them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Score {
    pub tried: usize,
    pub right: usize,
    /// The other sounds that they were taken for, and how often, commonest first. The rest were unknown.
    pub taken_for: Vec<(usize, usize)>,
    /// How far from the map three quarters of them lay.
    pub(crate) spread: f32,
    /// The softest and the loudest that was taught.
    pub(crate) levels_db: [f32; 2],
    /// For a sound that triggers twice of itself, the frames within which it does.
    pub(crate) rebound: Option<u8>,
    pub(crate) bounds: Option<Bounds>,
}

impl Score {
    /// `None` for a sound with a single example, which cannot be both taught and tried.
    pub fn accuracy(&self) -> Option<f32> {
        (self.tried > 0).then(|| self.right as f32 / self.tried as f32)
    }

    /// How like the sound a moment is that lies `distance` from its nodes: 1 at best, and 0 if unknown.
    pub(super) fn nearness(&self, moment: &Moment, distance: f32, response: Response) -> f32 {
        let least_reach = match moment {
            Moment::Flow(texture) if self.bounds.as_ref().is_some_and(|own| !own.hold(texture)) => {
                return 0.0;
            }
            Moment::Flow(_) => LEAST_FLOW_REACH,
            Moment::Hit(hit) if !hit.is_opening => LEAST_HIT_REACH[response as usize],
            Moment::Hit(hit) if hit.level_db(response) < self.levels_db[0] - ROOM_DB => return 0.0,
            Moment::Hit(_) => LEAST_OPENING_REACH,
        };
        (1.0 - (distance / least_reach.max(STRAYING * self.spread)).powi(4)).max(0.0)
    }

    pub(super) fn is_valid(&self, sound_count: usize) -> bool {
        let [soft_db, loud_db] = self.levels_db;
        self.right <= self.tried
            && self.taken_for.iter().all(|&(sound, _)| sound < sound_count)
            && (1e-3..f32::MAX).contains(&(loud_db - soft_db))
    }
}

/// For each response, each sound's score. Lessons come sound by sound.
///
/// A fold is one unbroken stretch of every sound's lessons, since neighbours in a take flatter each other.
pub fn cross_validate(
    plan: &Plan,
    lessons: &[Lesson],
    progress: &Progress,
) -> Result<Vec<Vec<Score>>, Cancelled> {
    let by_sound: Vec<&[Lesson]> = lessons.chunk_by(|a, b| a.sound == b.sound).collect();
    let responses = plan.listen.responses();
    let try_fold = |fold: &usize, progress: &Progress| -> Result<Vec<(Lesson, Vec<Vote>)>, Cancelled> {
        let (mut taught, mut tried) = (Vec::new(), Vec::new());
        for own in &by_sound {
            for (index, lesson) in own.iter().enumerate() {
                let is_tried = own.len() > 1 && index * FOLDS / own.len() == *fold;
                if is_tried { &mut tried } else { &mut taught }.push(*lesson);
            }
        }
        progress.report(0.0)?;
        // The watcher is shown the real map only.
        let fit = plan.fit(&taught, &Progress::default())?;
        let votes =
            |lesson: &Lesson| responses.iter().map(|&response| fit.vote(&lesson.moment, response)).collect();
        Ok(tried.par_iter().map(|lesson| (*lesson, votes(lesson))).collect())
    };
    let folds =
        progress.over(&Vec::from_iter(0..FOLDS), try_fold).into_iter().collect::<Result<Vec<_>, _>>()?;
    progress.report(1.0)?;
    let at_response = |(column, &response): (usize, &Response)| {
        let votes: Vec<_> = folds.iter().flatten().map(|(lesson, votes)| (lesson, &votes[column])).collect();
        let limits = |own: &&[Lesson]| {
            let distances =
                votes.iter().filter(|vote| vote.0.sound == own[0].sound).map(|vote| vote.1.distance);
            let spread = quantile(distances, 0.75);
            Score {
                spread,
                bounds: Bounds::of(own),
                rebound: rebound(own),
                levels_db: level_range(own, response),
                ..Score::default()
            }
        };
        tally(by_sound.iter().map(limits).collect(), &votes, response)
    };
    Ok(responses.iter().enumerate().map(at_response).collect())
}

fn tally(mut scores: Vec<Score>, votes: &[(&Lesson, &Vote)], response: Response) -> Vec<Score> {
    for &(&Lesson { ref moment, sound, .. }, vote) in votes {
        let is_known = scores[vote.sound].nearness(moment, vote.distance, response) > 0.0;
        let score = &mut scores[sound];
        score.tried += 1;
        match score.taken_for.iter_mut().find(|(other, _)| *other == vote.sound) {
            _ if !is_known => {}
            _ if vote.sound == sound => score.right += 1,
            Some((_, times)) => *times += 1,
            None => score.taken_for.push((vote.sound, 1)),
        }
    }
    scores.iter_mut().for_each(|score| score.taken_for.sort_by_key(|&(_, times)| Reverse(times)));
    scores
}

fn rebound(lessons: &[Lesson]) -> Option<u8> {
    let gaps = lessons.iter().filter_map(|lesson| lesson.moment.rebound()).map(f32::from);
    let share = gaps.clone().count() as f32 / lessons.len() as f32;
    let [early, late] = [0.2, 0.8].map(|share| quantile(gaps.clone(), share));
    (REBOUNDING.contains(&share) && late - early < REBOUND_SLACK).then_some((late + REBOUND_SLACK) as u8)
}

/// The levels that a sound's velocities span, leaving out the odd stray.
fn level_range(lessons: &[Lesson], response: Response) -> [f32; 2] {
    let level_at = |share| quantile(lessons.iter().map(|lesson| lesson.moment.level_db(response)), share);
    let (soft_db, loud_db) = (level_at(0.04), level_at(0.96));
    let lacking_db = (LEAST_RANGE_DB - (loud_db - soft_db)).max(0.0);
    [soft_db - 0.75 * lacking_db, loud_db + 0.25 * lacking_db]
}
