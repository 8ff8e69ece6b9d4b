//! Where the puck is. The hand or the path sets its centre, and the live sound pulls it from there.

use super::Program;
use super::panel::Panel;
use super::program::Slopes;
use super::time::Clock;
use crate::controls::{Control, PathMode};
use crate::music::STEP_BEATS;
use crate::preset::Spot;
use crate::som::Place;
use crate::sounds::{Heard, Label};

/// The brightest and the darkest sound are a whole map apart.
const BRIGHTNESS_REACH: f32 = 1.0;
const BUSYNESS_REACH: f32 = 0.3;
/// The busiest playing, opposed, leaves the strongest few notes.
const BUSYNESS_DENSITY: f32 = 0.4;
/// A healthy input level leaves velocities as written.
const NEUTRAL_LOUDNESS: f32 = 0.7;
/// Smaller changes of the pull are ignored, so that it does not flutter between two nodes.
const PULL_HYSTERESIS: f32 = 0.03;
/// How much nearer a linked sound counts when it is the one that was named.
const NAMED_NEARNESS: f32 = 0.25;

/// What steering asks of the sequencer.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Course {
    /// Where the hand or the path has put the puck.
    pub centre: Place,
    /// Where it is, after the pull of the sound and Glide.
    pub spot: Spot,
    pub(super) added_density: f32,
    pub(super) velocity_gain: f32,
}

impl Default for Course {
    fn default() -> Self {
        Self { centre: [0.5; 2], spot: Spot::at([0.5; 2]), added_density: 0.0, velocity_gain: 1.0 }
    }
}

pub(super) struct Steering {
    brightness: f32,
    busyness: f32,
    loudness: f32,
    /// Where the links say that the last sound belongs.
    linked: Option<Place>,
    pull: Place,
    target: Place,
    glide_left_beats: f64,
    /// The next step arrives at once, whatever Glide says.
    jumps: bool,
    path_start_beat: f64,
    pub course: Course,
}

impl Default for Steering {
    fn default() -> Self {
        Self {
            brightness: 0.5,
            busyness: 0.0,
            loudness: NEUTRAL_LOUDNESS,
            linked: None,
            pull: [0.0; 2],
            target: [0.5; 2],
            glide_left_beats: 0.0,
            jumps: true,
            path_start_beat: 0.0,
            course: Course::default(),
        }
    }
}

impl Steering {
    pub fn hear(&mut self, heard: &Heard, program: &Program) {
        match *heard {
            Heard::Character { brightness, busyness, loudness, level_db, threshold_db } => {
                self.busyness = busyness;
                if level_db > threshold_db {
                    self.brightness = brightness;
                    self.loudness = loudness;
                }
            }
            _ => {
                let Some(Label { sound: Some(sound), place, .. }) = heard.main_label() else { return };
                let sounds = program.preset().sounds.as_deref().map_or(&[][..], |map| map.sounds());
                if sounds.get(sound).is_some_and(|sound| !sound.ignore) {
                    self.linked = blend_links(program, sound, place);
                }
            }
        }
    }

    /// Forgets the sound and the glide: the next step begins where the puck is.
    pub fn rewind(&mut self) {
        *self = Self { path_start_beat: self.path_start_beat, course: self.course, ..Self::default() };
    }

    /// Moves on by one step, to `beat`.
    pub fn step(&mut self, beat: f64, clock: &Clock, panel: &mut Panel, program: &Program) {
        let on_path = self.along_path(beat, clock, panel, program);
        let controls = &panel.controls;
        let centre = on_path.unwrap_or(Spot {
            scene: panel.overrides.scene,
            ..Spot::at([controls[Control::X], controls[Control::Y]])
        });
        let follow = controls[Control::Follow];
        let by_links = !program.links.is_empty();

        let pull = self.pull_from(centre, program);
        if (pull[0] - self.pull[0]).hypot(pull[1] - self.pull[1]) > PULL_HYSTERESIS || by_links {
            self.pull = pull;
        }
        let target = Spot::at([0, 1].map(|axis| centre.place[axis] + follow * self.pull[axis])).place;
        if std::mem::replace(&mut self.target, target) != target {
            self.glide_left_beats = controls[Control::Glide].into();
        }
        let jumps = std::mem::take(&mut self.jumps);
        let spot = if centre.frame.is_some() && target == centre.place {
            centre
        } else if jumps || self.glide_left_beats <= STEP_BEATS {
            self.glide_left_beats = 0.0;
            centre.moved_to(target)
        } else {
            let (from, share) = (self.course.spot.place, (STEP_BEATS / self.glide_left_beats) as f32);
            self.glide_left_beats -= STEP_BEATS;
            centre.moved_to([0, 1].map(|axis| from[axis] + share * (target[axis] - from[axis])))
        };

        // Links replace the default rule, but an opposing line still makes room.
        let character = if by_links { follow.min(0.0) } else { follow };
        self.course = Course {
            centre: centre.place,
            spot,
            added_density: character * self.busyness * BUSYNESS_DENSITY,
            velocity_gain: 1.0 + character * (self.loudness - NEUTRAL_LOUDNESS),
        };
    }

    /// Brighter goes higher and busier goes denser, unless links say where each sound goes.
    fn pull_from(&self, centre: Spot, program: &Program) -> Place {
        let Slopes { higher, denser } = program.slopes_at(centre);
        let (bright, busy) = ((self.brightness - 0.5) * BRIGHTNESS_REACH, self.busyness * BUSYNESS_REACH);
        [0, 1].map(|axis| match self.linked {
            _ if program.links.is_empty() => bright * higher[axis] + busy * denser[axis],
            Some(linked) => linked[axis] - centre.place[axis],
            None => 0.0,
        })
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

/// The linked places, weighted by how near `place` is to each link's sound.
fn blend_links(program: &Program, named: usize, place: [f32; 3]) -> Option<Place> {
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
