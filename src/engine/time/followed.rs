//! Turns beliefs about the player's beat into the time that the band plays.

use crate::hearing::{Belief, Hints};

/// What the band does on a sixteenth.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Pace {
    Play {
        /// In pulses a minute, until the next sixteenth.
        bpm: f64,
        /// Added to the band's place in the bar, only on a pulse. Its timing does not jump.
        shift_pulses: i32,
    },
    /// Only on a bar line.
    Stop,
}

/// A bar line is taken when it is this near: more than a frame, so that none slips by.
const ENTRY_WINDOW_S: f64 = 0.025;
/// The band does not come in after a longer rest than this, unless such rests are the player's habit.
const PAUSE_PULSES: f64 = 2.2;
/// The longest rest that is played through: from the last beat of one bar to the end of the next.
const BREAK_BARS: f64 = 1.28;
/// The same for a player who holds each chord for a bar. It is less than two bars and a sixteenth, so that
/// the band ends within two bars of the last bar played, however late in it the last chord came.
const HELD_BARS: f64 = 2.04;
/// The band stops after this many bars of sound in which it is less sure than `LOST_SURENESS` of any beat.
const LOST_BARS: f64 = 2.0;
const LOST_SURENESS: f32 = 0.1;

/// Over how many pulses an error in time is worked off, at the loosest and at the tightest.
const CATCH_UP_PULSES: (f64, f64) = (2.0, 0.2);
/// The most that the tempo bends for that.
const MOST_BEND: f64 = 0.25;
/// A steady player's tempo does not bend for a smaller error than this.
const SLACK_S: f64 = 0.006;
/// Nor does any tempo change by a smaller share than this.
const LEAST_CHANGE: f64 = 0.005;

#[derive(Default)]
pub struct Followed {
    bpm: f64,
    lost_pulses: f64,
}

/// The nearest way round a bar of so many `pulses`.
fn wrapped(distance: f64, pulses: f64) -> f64 {
    distance - pulses * (distance / pulses).round()
}

impl Followed {
    /// While the band waits: the seconds until the bar line on which to come in, and the tempo.
    /// The belief was formed `age_s` ago.
    pub fn entry(&mut self, belief: &Belief, age_s: f64) -> Option<(f64, f64)> {
        let pulses = belief.pulses_per_bar as f64;
        let pause_pulses = (1.2 * belief.usual_rest_pulses).min(1.1 * pulses).max(PAUSE_PULSES);
        if !belief.is_sure() || belief.quiet_pulses > pause_pulses {
            return None;
        }
        let wait_s = wrapped(-belief.into_bar, pulses) * 60.0 / belief.bpm - age_s;
        (wait_s.abs() <= ENTRY_WINDOW_S).then(|| {
            *self = Self { bpm: belief.bpm, lost_pulses: 0.0 };
            (wait_s.max(0.0), belief.bpm)
        })
    }

    /// On each of the band's sixteenths, which is `into_bar` pulses into its bar. `tightness` is from 0 to 1.
    pub fn step(
        &mut self,
        belief: &Belief,
        age_s: f64,
        into_bar: f64,
        tightness: f32,
        hints: &Hints,
    ) -> Pace {
        let pulses = hints.pulses_per_bar.max(1) as f64;
        let step_pulses = if hints.is_compound { 1.0 / 6.0 } else { 0.25 };
        let is_on = |every: f64| wrapped(into_bar, every).abs() < step_pulses / 2.0;
        self.lost_pulses = if belief.sureness < LOST_SURENESS { self.lost_pulses + step_pulses } else { 0.0 };
        if is_on(pulses) && self.is_over(belief, pulses) {
            return Pace::Stop;
        }
        if belief.bpm == 0.0 {
            return Pace::Play { bpm: self.bpm, shift_pulses: 0 };
        }
        let behind = wrapped(belief.into_bar + age_s * belief.bpm / 60.0 - into_bar, pulses);
        let late = behind - behind.round();
        self.bend(belief, late, f64::from(tightness.clamp(0.0, 1.0)));
        // Half way between two beats it is not yet known which one the band will land on.
        let shift_pulses = if is_on(1.0) && late.abs() < 0.25 { behind.round() as i32 } else { 0 };
        Pace::Play { bpm: self.bpm, shift_pulses }
    }

    fn is_over(&self, belief: &Belief, pulses: f64) -> bool {
        let rest_bars = if belief.usual_rest_pulses > 0.8 * pulses { HELD_BARS } else { BREAK_BARS };
        belief.bpm == 0.0 || belief.quiet_pulses > rest_bars * pulses || self.lost_pulses > LOST_BARS * pulses
    }

    /// Sets the tempo for a band that is so many pulses `late`.
    fn bend(&mut self, belief: &Belief, late: f64, tightness: f64) {
        let slack = if belief.is_steady { SLACK_S * belief.bpm / 60.0 } else { 0.0 };
        let catch_up_pulses = CATCH_UP_PULSES.0 * (CATCH_UP_PULSES.1 / CATCH_UP_PULSES.0).powf(tightness);
        let bend = (late - late.clamp(-slack, slack)) / catch_up_pulses;
        let bpm = belief.bpm * (1.0 + bend.clamp(-MOST_BEND, MOST_BEND));
        if (bpm / self.bpm - 1.0).abs() > LEAST_CHANGE {
            self.bpm = bpm;
        }
    }
}
