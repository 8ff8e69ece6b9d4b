//! Moves the puck, a step at a time.

use super::expression::Expression;
use super::links::Links;
use super::matching::Matching;
use crate::controls::{Control, PathMode};
use crate::engine::Program;
use crate::engine::panel::Panel;
use crate::engine::time::{Clock, Motion, Step};
use crate::music::STEP_BEATS;
use crate::preset::Spot;
use crate::som::Place;
use crate::sounds::{Heard, Listen};

/// The busiest playing, opposed, leaves the strongest few notes.
const BUSYNESS_DENSITY: f32 = 0.4;
/// The share by which the loudest playing raises velocities.
const LOUDNESS_VELOCITY: f32 = 0.3;

/// What steering asks of the sequencer.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Course {
    /// Where the hand, the path or Match has put the puck.
    pub centre: Place,
    pub is_matched: bool,
    /// Where it is, after the pull of the sound and Glide.
    pub spot: Spot,
    pub(crate) added_density: f32,
    pub(crate) velocity_gain: f32,
}

impl Default for Course {
    fn default() -> Self {
        Self {
            centre: [0.5; 2],
            is_matched: false,
            spot: Spot::at([0.5; 2]),
            added_density: 0.0,
            velocity_gain: 1.0,
        }
    }
}

#[derive(Default)]
pub(crate) struct Steering {
    expression: Expression,
    links: Links,
    pub matching: Matching,
    /// Where Match has put the puck, and where the hand had it then.
    matched: Option<(Place, Spot)>,
    /// None before the first step, which arrives at once, whatever Glide says.
    target: Option<Place>,
    glide_left_beats: f64,
    path_start_beat: f64,
    pub course: Course,
}

impl Steering {
    pub fn hear(&mut self, now: u64, heard: &Heard, program: &Program) {
        self.matching.hear(now, heard, program);
        if let Heard::Character { brightness, busyness, loudness, level_db, threshold_db } = *heard {
            self.expression.hear(brightness, busyness, loudness, level_db > threshold_db);
            if self.expression.is_playing() {
                self.links.elapse(level_db);
            }
        } else if let Some(label) = heard.main_label() {
            self.links.hear(label, program);
        }
    }

    /// Forgets the sound and the glide: the next step begins where the puck is.
    pub fn rewind(&mut self) {
        *self = Self { path_start_beat: self.path_start_beat, course: self.course, ..Self::default() };
    }

    /// Moves on by one step.
    pub fn step(&mut self, now: u64, step: Step, clock: &Clock, panel: &mut Panel, program: &Program) {
        let on_path = self.along_path(step.beat, clock, panel, program);
        let controls = &panel.controls;
        let by_hand =
            Spot { scene: panel.overrides.scene, ..Spot::at([controls[Control::X], controls[Control::Y]]) };
        // The hand or a scene takes the puck from Match for the rest of the bar, and the path for good.
        let may_match = controls.is_on(Control::Match) && on_path.is_none();
        self.matched.take_if(|(_, hand)| *hand != by_hand || !may_match);
        if step.on_bar
            && clock.motion != Motion::Stopped
            && let Some(place) = self.matching.close_bar(now, step.beat, clock, controls, program)
            && may_match
        {
            self.matched = Some((place, by_hand));
            self.target = None;
        }
        let centre = self.matched.map(|(place, _)| Spot::at(place)).or(on_path).unwrap_or(by_hand);

        let follow = controls[Control::Follow];
        let is_band = program.map_at(centre).is_some_and(|map| map.lone_role().is_none());
        let linked = match program.preset().sounds.as_ref().map(|map| map.listen()) {
            _ if program.links.is_empty() => None,
            // One line can answer each stroke, but a band cannot change its section as often.
            Some(Listen::Hits) if is_band => self.links.steady,
            _ => self.links.latest.or(Some(centre.place)),
        };
        let target = match linked {
            _ if self.matched.is_some() => centre.place,
            Some(to) => {
                Spot::at([0, 1].map(|axis| centre.place[axis] + follow * (to[axis] - centre.place[axis])))
                    .place
            }
            None => program.pushed(
                centre,
                [self.expression.brightness(), self.expression.busyness()].map(|push| follow * push),
            ),
        };
        // Links replace the default rule, but an opposing line still makes room.
        let strength = if linked.is_some() { follow.min(0.0) } else { follow };
        self.course = Course {
            centre: centre.place,
            is_matched: self.matched.is_some(),
            spot: self.glide(centre, target, controls[Control::Glide].into()),
            added_density: strength * self.expression.busyness() * BUSYNESS_DENSITY,
            velocity_gain: 1.0 + strength * self.expression.loudness() * LOUDNESS_VELOCITY,
        };
    }

    fn glide(&mut self, centre: Spot, target: Place, glide_beats: f64) -> Spot {
        let last_target = self.target.replace(target);
        if last_target != Some(target) {
            self.glide_left_beats = glide_beats;
        }
        if centre.frame.is_some() && target == centre.place {
            centre
        } else if last_target.is_none() || self.glide_left_beats <= STEP_BEATS {
            self.glide_left_beats = 0.0;
            centre.moved_to(target)
        } else {
            let (from, share) = (self.course.spot.place, (STEP_BEATS / self.glide_left_beats) as f32);
            self.glide_left_beats -= STEP_BEATS;
            centre.moved_to([0, 1].map(|axis| from[axis] + share * (target[axis] - from[axis])))
        }
    }

    fn along_path(&mut self, beat: f64, clock: &Clock, panel: &mut Panel, program: &Program) -> Option<Spot> {
        if std::mem::take(&mut panel.path_restarts) || beat < self.path_start_beat {
            self.path_start_beat = beat - clock.beats_into_bar(beat);
        }
        let beats = f64::from(panel.controls[Control::PathBars]) * clock.metre.beats_per_bar();
        // Repeating paths count from the top of the song, so that every playback is the same.
        let laps = (beat - clock.origin_for(clock.metre)) / beats;
        match panel.controls.path_mode() {
            _ if !panel.on_path() => None,
            PathMode::Off => None,
            PathMode::Once => program.along_path(((beat - self.path_start_beat) / beats).min(1.0), false),
            PathMode::Loop => program.along_path(laps.rem_euclid(1.0), true),
            PathMode::BackAndForth => program.along_path(1.0 - (laps.rem_euclid(2.0) - 1.0).abs(), false),
        }
    }
}
