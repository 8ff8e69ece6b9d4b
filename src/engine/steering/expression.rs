//! How bright, busy and loud the playing is within the player's own range, steadily enough to steer by.

use crate::hearing::Character;

/// After this long under the threshold the player is resting, which is no part of their range.
const REST_SECONDS: f32 = 1.0;
/// A healthy input level leaves velocities as written.
const NEUTRAL_LOUDNESS: f32 = 0.7;
/// Ranges this wide, on scales from -1 to 1, steer across the whole map.
const ENOUGH_BRIGHTNESS: f32 = 0.15;
const ENOUGH_BUSYNESS: f32 = 0.6;
const ENOUGH_LOUDNESS: f32 = 0.8;
/// A kit swings from kick to hat, and some of that is left in the average. So its range must be this many times wider.
const ENOUGH_DEVIATIONS: f32 = 1.5;
const AVERAGE_SECONDS: f32 = 1.3;
/// Until then the average is still finding the player, and tells nothing of their range.
const SETTLING_SECONDS: f32 = 3.0;
/// The range of the last song fades in about this time.
const RANGE_SECONDS: f32 = 120.0;
/// A reading moves only by more than this, so a range is stretched a little past the scale to reach its ends.
const HYSTERESIS: f32 = 0.45;
const STRETCHED_WIDTH: f32 = 2.0 + HYSTERESIS;

/// Each runs from -1 to 1, and is 0 until something has been played.
#[derive(Default)]
pub(super) struct Expression {
    brightness: Gauge,
    busyness: Gauge,
    loudness: Gauge,
    /// How much longer the player counts as playing.
    playing_seconds: f32,
}

impl Expression {
    /// Takes each of [`Character`]'s reports.
    pub fn hear(&mut self, brightness: f32, busyness: f32, loudness: f32, is_sounding: bool) {
        self.playing_seconds = if is_sounding {
            REST_SECONDS
        } else {
            (self.playing_seconds - Character::PERIOD_SECONDS).max(0.0)
        };
        if self.is_playing() {
            self.brightness.hear(2.0 * brightness - 1.0, ENOUGH_BRIGHTNESS);
            self.busyness.hear(busyness, ENOUGH_BUSYNESS);
            self.loudness.hear((loudness - NEUTRAL_LOUDNESS) / (1.0 - NEUTRAL_LOUDNESS), ENOUGH_LOUDNESS);
        }
    }

    pub fn is_playing(&self) -> bool {
        self.playing_seconds > 0.0
    }

    pub fn brightness(&self) -> f32 {
        self.brightness.reading
    }

    pub fn busyness(&self) -> f32 {
        if self.is_playing() { self.busyness.reading } else { 0.0 }
    }

    pub fn loudness(&self) -> f32 {
        self.loudness.reading
    }
}

/// Averages the strokes of a groove away, and leaves how the playing changes from bar to bar.
#[derive(Default, Clone, Copy)]
pub(super) struct Average {
    stages: [f32; 2],
    seconds: f32,
}

impl Average {
    pub fn hear(&mut self, value: f32) -> f32 {
        self.seconds += Character::PERIOD_SECONDS;
        // At first it is a plain mean, which starts from the player and not from zero.
        let rate = Character::PERIOD_SECONDS
            / (self.seconds / 3.0).clamp(Character::PERIOD_SECONDS, AVERAGE_SECONDS);
        self.stages.iter_mut().fold(value, |input, stage| {
            *stage = if (input - *stage).abs() < 1e-5 { input } else { *stage + rate * (input - *stage) };
            *stage
        })
    }
}

#[derive(Default)]
struct Gauge {
    average: Average,
    /// How far single strokes lie from the average.
    deviation: Average,
    low: f32,
    high: f32,
    reading: f32,
}

impl Gauge {
    /// A range as wide as `enough` is stretched to the whole scale. In a narrower one, as a steady groove
    /// has, the `value` counts more nearly as it is.
    fn hear(&mut self, value: f32, enough: f32) {
        let (stroke, value) = (value, self.average.hear(value));
        let enough = enough.max(ENOUGH_DEVIATIONS * self.deviation.hear((stroke - value).abs()));
        let forgotten = if self.average.seconds < SETTLING_SECONDS {
            1.0
        } else {
            Character::PERIOD_SECONDS / RANGE_SECONDS
        };
        self.low = value.min(self.low + forgotten * (value - self.low));
        self.high = value.max(self.high + forgotten * (value - self.high));
        let (middle, width) = ((self.low + self.high) / 2.0, self.high - self.low);
        let fitted =
            STRETCHED_WIDTH * (value - middle) / width.max(enough) + middle * (1.0 - width / enough).max(0.0);
        if (fitted - self.reading).abs() > HYSTERESIS {
            self.reading = fitted.clamp(-1.0, 1.0);
        }
    }
}
