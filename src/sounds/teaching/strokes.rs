//! One example for each stroke of a lesson, however often the stroke triggered.

use crate::hearing::FRAMES_PER_SECOND;
use crate::sounds::Example;

/// What is this far below the loudest of its own take is a stick brushing the head, or a breath.
const STRAY_DB: f32 = 25.0;
/// What rises by less than this share of the take's greatest rise is a stroke's own clatter.
const LEAST_RISE_SHARE: f32 = 0.05;
/// Triggers this close together are one stroke.
const STROKE_SECONDS: f64 = 0.1;
/// So many strokes this close together are a roll, in which it cannot be told what triggered twice.
const ROLL_STROKES: usize = 4;
const ROLL_SECONDS: f64 = 0.21;
/// A stroke that swells, as a crash does, may trigger on a faint front within this time of its body. Played live,
/// it is then often named by that front.
const FRONT_SECONDS: f64 = 0.011;
/// What begins this near either end of a file may be only the cut.
pub const EDGE_SECONDS: f64 = 0.003;
/// A file that opens on a sound, and has a hit within a stroke's time or this nearly as loud, may open on a tail.
const NEARLY_DB: f32 = 10.0;

/// An onset, or a moment of a flow.
pub struct Found {
    pub seconds: f64,
    pub example: Example,
    pub(super) level_db: f32,
    pub(super) rise_db: f32,
    pub(super) is_opening: bool,
    /// A louder hit began before it had been heard out.
    pub(super) is_overtaken: bool,
}

/// Those within `depth_db` of the loudest.
pub fn loud(found: &[Found], depth_db: f32) -> Vec<&Found> {
    let loudest_db = found.iter().fold(f32::MIN, |loudest, found| loudest.max(found.level_db));
    found.iter().filter(|found| found.level_db > loudest_db - depth_db).collect()
}

/// Each stroke, and how many frames after its onset it last triggered again. Every other one is taken from
/// its front, if it has one.
pub fn meant(found: &[Found], was_cut: bool) -> Vec<(&Found, Option<u8>)> {
    let triggers = loud(past_opening(found, was_cut), STRAY_DB);
    let whole = || triggers.iter().filter(|found| !found.is_overtaken);
    let least_rise_db = LEAST_RISE_SHARE * whole().fold(0.0, |most: f32, found| most.max(found.rise_db));
    let mut strokes: Vec<&Found> = whole().filter(|found| found.rise_db >= least_rise_db).copied().collect();
    strokes.dedup_by(|next, kept| next.seconds - kept.seconds <= STROKE_SECONDS);
    let rebound_frames = |stroke: &Found| {
        let [_, .., last] = near(&triggers, stroke) else { return None };
        Some(((last.seconds - stroke.seconds) * FRAMES_PER_SECOND as f64) as u8)
    };
    let mut meant = Vec::new();
    for run in strokes.chunk_by(|stroke, next| next.seconds - stroke.seconds < ROLL_SECONDS) {
        meant.extend(
            run.iter().map(|&stroke| (stroke, rebound_frames(stroke).filter(|_| run.len() < ROLL_STROKES))),
        );
    }
    for (stroke, _) in meant.iter_mut().skip(1).step_by(2) {
        let is_front =
            |other: &&&Found| (stroke.seconds - FRONT_SECONDS..stroke.seconds).contains(&other.seconds);
        *stroke = near(&triggers, stroke).iter().find(is_front).unwrap_or(stroke);
    }
    meant
}

/// The triggers within a stroke's time of this one, and itself.
fn near<'a, 'b>(all: &'a [&'b Found], centre: &Found) -> &'a [&'b Found] {
    let [start, end] = [-STROKE_SECONDS, STROKE_SECONDS]
        .map(|gap| all.partition_point(|found| found.seconds < centre.seconds + gap));
    &all[start..end]
}

/// Leaves out the tail or the noise in which the audio begins.
fn past_opening(found: &[Found], was_cut: bool) -> &[Found] {
    let openings = found.iter().take_while(|found| found.is_opening).count();
    let (Some(first), rest) = (found[..openings].last(), &found[openings..]) else { return found };
    let outweighs = |next: &Found| {
        next.seconds < STROKE_SECONDS
            || first.seconds < EDGE_SECONDS && next.level_db > first.level_db - NEARLY_DB
    };
    let is_hit = was_cut && !rest.first().is_some_and(outweighs);
    &found[openings - usize::from(is_hit)..]
}
