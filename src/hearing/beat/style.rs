//! What music is usually like: its tempo, how it opens, and what is struck where in a bar.

use super::hints::{Hints, MOST_PULSES};
use super::pattern::{Pattern, SLOTS};
use super::stroke::{AIR, BODY, CHANGE, CRACK, FORCE, LOW, STRUCK};

/// The log odds of a tempo.
pub fn tempo(bpm: f64, hints: &Hints) -> f32 {
    let (usual, spread) = hints.bpm.map_or((110.0_f32, 0.2_f32), |bpm| (bpm as f32, 0.06_f32));
    -0.5 * ((bpm as f32 / usual).ln() / spread).powi(2)
}

/// The log odds that a player's first stroke is on this slot of the bar.
pub fn opening(slot: usize) -> f32 {
    match slot {
        0 => 4.0_f32,
        _ if slot.is_multiple_of(SLOTS) => 1.5_f32,
        _ => 0.0,
    }
}

/// The log odds of the pattern with the bar line on each of its pulses.
pub fn fits(pattern: &Pattern, hints: &Hints) -> [f32; MOST_PULSES] {
    let pulses = hints.pulses_per_bar;
    let mut fits = [0.0; MOST_PULSES];
    for (one, fit) in fits[..pulses].iter_mut().enumerate() {
        for pulse in 0..pulses {
            let on = pattern.mean((one + pulse) % pulses * SLOTS);
            let and = pattern.mean((one + pulse) % pulses * SLOTS + 4);
            *fit += on[FORCE] - and[FORCE] + 0.0 * (on[STRUCK] + on[AIR] + on[BODY]);
            *fit += match pulse {
                0 => 3.0 * on[LOW] - 2.0 * on[CRACK] + 3.0 * on[CHANGE],
                2 => 1.5 * on[LOW] - 2.0 * on[CRACK] + on[CHANGE],
                _ => 2.0 * on[CRACK] - on[LOW],
            };
        }
    }
    fits
}
