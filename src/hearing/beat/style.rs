//! How usual a guess makes the music: its tempo, its opening and its bar.

use std::array::from_fn;

use super::grid::SLOTS;
use super::hints::{Hints, MOST_PULSES};
use super::observations::Observation;
use super::pattern::Pattern;
use super::stroke::{DRY, LOW, Marks, RING, Stroke};
use super::tables::{CHORDS, DRUMS, ROLES, Table, role};

/// What the drums' table counts for with drums alone, and with notes, among which there may be drums.
const DRUM_WEIGHTS: (f32, f32) = (1.6, 0.25);
/// Each stroke of a sparse player says more: most at the lower of these rates, and no more above the higher.
const SPARSE_PER_SECOND: (f32, f32) = (0.625, 2.5);

/// The log odds that a first stroke is the one and not off the beat, and what a kick and notes add to that.
const OPENING_ODDS: f32 = 2.4;
const LOW_OPENING_ODDS: f32 = 2.8;
const PITCHED_OPENING_ODDS: f32 = 1.5;
/// The share of that which goes to the other beats.
const PICKUP_SHARE: f32 = 0.4;
/// It has halved by then.
const OPENING_S: f32 = 16.0;

const USUAL_BPM: f32 = 108.0;
/// The deviations of the tempo's logarithm from that, and from a good hint.
const TEMPO_SPREAD: f32 = 0.26;
const HINT_SPREAD: f32 = 0.06;
/// The log odds against a hint that is only rough.
const ROUGH_HINT_COST: f32 = 4.0;

/// What is usual for one player, who is somewhere between a drummer and a chord player.
#[derive(Default)]
pub struct Style {
    table: Table,
    opening: f32,
    /// Whether they play notes, and not drums alone.
    pub is_pitched: bool,
}

impl Style {
    /// As of this observation, for a player who began with the stroke `first`.
    pub fn new(observation: &Observation, first: &Stroke) -> Self {
        let pitched = (observation.usual[RING] / DRY - 1.0).clamp(0.0, 1.0);
        let drums = DRUM_WEIGHTS.0 + pitched * (DRUM_WEIGHTS.1 - DRUM_WEIGHTS.0);
        let sparse = (SPARSE_PER_SECOND.1
            / observation.per_second.clamp(SPARSE_PER_SECOND.0, SPARSE_PER_SECOND.1))
        .sqrt();
        let blend = |role: usize, slot: usize| {
            from_fn(|mark| sparse * (drums * DRUMS[role][slot][mark] + pitched * CHORDS[role][slot][mark]))
        };
        let opening = OPENING_ODDS + LOW_OPENING_ODDS * first.marks[LOW] + PITCHED_OPENING_ODDS * pitched;
        Self {
            table: from_fn(|role| from_fn(|slot| blend(role, slot))),
            opening: opening / (1.0 + (observation.stroke.at_s - first.at_s) as f32 / OPENING_S),
            is_pitched: pitched > 0.5,
        }
    }

    /// The log odds of a tempo.
    pub fn tempo(&self, bpm: f64, hints: &Hints) -> f32 {
        let off = (bpm as f32 / hints.bpm.map_or(USUAL_BPM, |bpm| bpm as f32)).ln();
        let odds = |spread: f32| -0.5 * (off / spread).powi(2);
        match hints.bpm {
            Some(_) => odds(HINT_SPREAD).max(odds(TEMPO_SPREAD / 2.0) - ROUGH_HINT_COST),
            None => odds(TEMPO_SPREAD),
        }
    }

    /// The log odds of a pattern and of its opening slot, with the bar line on each of its `pulses`.
    pub fn fits(&self, pattern: &Pattern, opening: Option<usize>, pulses: usize) -> [f32; MOST_PULSES] {
        let mut fits = [0.0; MOST_PULSES];
        if let Some(slot) = opening.filter(|slot| slot.is_multiple_of(SLOTS)) {
            fits.fill(PICKUP_SHARE * self.opening);
            fits[slot / SLOTS % pulses] = self.opening;
        }
        for pulse in 0..pulses {
            let means: [Marks; SLOTS] = from_fn(|slot| pattern.mean(pulse * SLOTS + slot));
            let mut by_role = [0.0; ROLES];
            for (fit, odds) in by_role.iter_mut().zip(&self.table) {
                let mut by_mark = Marks::default();
                for (odds, means) in odds.iter().zip(&means) {
                    by_mark = from_fn(|mark| by_mark[mark] + odds[mark] * means[mark]);
                }
                *fit = by_mark.iter().sum();
            }
            let ones = (0..=pulse).rev().chain((pulse + 1..pulses).rev());
            ones.enumerate().for_each(|(into_bar, one)| fits[one] += by_role[role(into_bar, pulses)]);
        }
        fits
    }
}
