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
const NOTICE_S: f64 = 0.025;

#[derive(Default)]
pub struct Followed {
    bpm: f64,
    /// For how many pulses there has been no beat to be heard.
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
        if belief.sureness < 0.5
            || belief.quiet_pulses > (1.2 * belief.usual_rest_pulses).clamp(2.2, 1.1 * pulses.max(2.0))
        {
            return None;
        }
        let wait_s = wrapped(-belief.into_bar, pulses) * 60.0 / belief.bpm - age_s;
        (wait_s.abs() <= NOTICE_S).then(|| {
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
        self.lost_pulses = if belief.sureness < 0.1_f32 { self.lost_pulses + step_pulses } else { 0.0 };
        let rest_bars = if belief.usual_rest_pulses > 0.8 * pulses { 2.1 } else { 1.3 };
        let is_over =
            belief.bpm == 0.0 || belief.quiet_pulses > rest_bars * pulses || self.lost_pulses > 2.0 * pulses;
        if is_over && is_on(pulses) {
            return Pace::Stop;
        }
        if belief.bpm == 0.0 {
            return Pace::Play { bpm: self.bpm, shift_pulses: 0 };
        }
        let ahead = wrapped(belief.into_bar + age_s * belief.bpm / 60.0 - into_bar, pulses);
        let behind = ahead - ahead.round();
        let catch_up_pulses = 2.0 * 0.125_f64.powf(f64::from(tightness.clamp(0.0, 1.0)));
        let slack = if belief.is_steady { 0.008 * belief.bpm / 60.0 } else { 0.0 };
        let bpm = belief.bpm
            * (1.0 + ((behind - behind.clamp(-slack, slack)) / catch_up_pulses).clamp(-0.25, 0.25));
        if (bpm / self.bpm - 1.0).abs() > 0.005 {
            self.bpm = bpm;
        }
        let shift_pulses = if is_on(1.0) && behind.abs() < 0.25 { ahead.round() as i32 } else { 0 };
        Pace::Play { bpm: self.bpm, shift_pulses }
    }
}
