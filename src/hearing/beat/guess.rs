//! One guess at the beat, and how well it has foreseen the strokes.

use std::f32::consts::TAU;

use super::grid::{Grid, SLOTS};
use super::hints::{Hints, MOST_PULSES};
use super::observations::Observation;
use super::pattern::Pattern;
use super::pulse::{Feel, Pulse};
use super::stroke::{Stroke, distance};
use super::style::Style;

/// How far from its slot a stroke falls, for a tight player and for a strummer.
pub const TIGHT_S: f64 = 0.013;
pub const SLOPPY_S: f64 = 0.022;
/// How many strokes a second are on no slot at all.
const STRAYS_PER_SECOND: f32 = 0.17;
/// A slot is not considered for a stroke that is more than this many deviations away.
const FURTHEST_DEVIATIONS: f32 = 3.75;
/// Bounds the work that a long gap brings.
const MOST_RESTS: usize = 2 * MOST_PULSES * SLOTS;
/// The least and most that one stroke's sound says, so that a fill does little harm.
const LIKENESS: (f32, f32) = (-0.51, 2.0);

/// What timing and likeness count for beside style. Timing counts ever less beyond `AMPLE_TIMING`, since a
/// groove that repeats does not bring new evidence in every bar.
const TIMING_WEIGHT: f32 = 0.82;
const LIKENESS_WEIGHT: f32 = 0.48;
const AMPLE_TIMING: f32 = 17.0;
/// The log odds against a loose tempo, and against swing.
const LOOSE_COST: f32 = 0.4;
const SWING_COST: f32 = 0.82;
/// By how much another bar line must be better to move the leader's.
const BAR_HYSTERESIS: f32 = 0.84;

#[derive(Clone)]
pub struct Guess {
    pub pulse: Pulse,
    grid: Grid,
    jitter_s: f64,
    pattern: Pattern,
    /// The first slot that has not gone by.
    next: usize,
    /// The fading log odds of the strokes' times and of their sounds, against chance.
    timing: f32,
    likeness: f32,
    /// The slot of the player's very first stroke, if it was there for that.
    opening: Option<usize>,
    /// Which of its pulses begins a bar.
    one: usize,
    /// Whether the player has said so.
    pub is_marked: bool,
    /// Log odds in its favour from a count-in or taps.
    pub given_odds: f32,
    /// All that speaks for it, as log odds. The highest leads.
    pub score: f32,
}

/// Where a stroke belongs.
struct Landing {
    /// The likeliest slot, unless it is a stray.
    slot: Option<usize>,
    /// The odds of that, and of all that it might be together.
    odds: f32,
    total: f32,
}

impl Guess {
    /// The pulse has to be on a slot.
    pub fn new(pulse: Pulse, grid: Grid, jitter_s: f64, hints: &Hints) -> Self {
        Self {
            pulse,
            grid,
            jitter_s,
            pattern: Pattern::new(hints),
            next: grid.slot_before(pulse.place + 0.01),
            timing: 0.0,
            likeness: 0.0,
            opening: None,
            one: 0,
            is_marked: false,
            given_odds: 0.0,
            score: 0.0,
        }
    }

    /// Takes the stroke on which it was started, which is no evidence.
    pub fn begin(&mut self, stroke: &Stroke, is_opening: bool) {
        self.opening = is_opening.then_some(self.next);
        self.pattern.learn(self.next, stroke.weight, &stroke.marks);
        self.next += 1;
    }

    pub fn hear(&mut self, observation: &Observation) {
        let Stroke { at_s, weight, ref marks, .. } = observation.stroke;
        self.pulse.advance(at_s);
        let priors = self.grid.chances(observation.per_second / self.pulse.rate as f32);
        let jitter = (self.jitter_s * self.pulse.rate).powi(2);
        let before = self.grid.slot_before(self.pulse.place);
        let Landing { slot, odds, total } = self.landing(before, jitter, &priors);

        // Every slot up to here counts as a rest, and the odds then turn one into a stroke.
        let mut rests = slot.map_or(1.0, |slot| 1.0 - self.pattern.chance(slot, &priors));
        let end = slot.unwrap_or(before);
        for slot in self.next.max(end.saturating_sub(MOST_RESTS))..end {
            rests *= 1.0 - self.pattern.chance(slot, &priors);
            self.pattern.rest(slot);
        }
        self.next = self.next.max(before);
        self.timing = observation.kept * self.timing + weight * total.ln() + rests.max(1e-20).ln()
            - observation.by_chance;
        self.likeness *= observation.kept;
        if let Some(slot) = slot {
            let nearer = distance(marks, &observation.usual)
                - distance(marks, &self.pattern.sound(slot, &observation.usual));
            self.likeness += weight * (nearer / observation.spread).clamp(LIKENESS.0, LIKENESS.1);
            // A faint stroke, or one that may belong elsewhere, pulls less.
            self.pulse.correct(self.grid.place_of(slot), jitter * f64::from(total / odds / weight));
            self.pattern.learn(slot, weight, marks);
            self.next = slot + 1;
        }
    }

    fn landing(&self, before: usize, jitter: f64, priors: &[f32; SLOTS]) -> Landing {
        let variance = (self.pulse.variance() + jitter) as f32;
        let height = self.pulse.rate as f32 / (TAU * variance).sqrt();
        let mut landing = Landing { slot: None, odds: STRAYS_PER_SECOND, total: STRAYS_PER_SECOND };
        for slot in before.max(self.next)..=before + 1 {
            let off = (self.grid.place_of(slot) - self.pulse.place).powi(2) as f32 / variance;
            if off < FURTHEST_DEVIATIONS * FURTHEST_DEVIATIONS {
                let chance = self.pattern.chance(slot, priors);
                let odds = height * (-0.5 * off).exp() * chance / (1.0 - chance);
                landing.total += odds;
                if odds > landing.odds {
                    landing = Landing { slot: Some(slot), odds, ..landing };
                }
            }
        }
        landing
    }

    /// The log odds that the strokes follow it and do not come at random.
    pub fn evidence(&self) -> f32 {
        self.timing + self.likeness
    }

    /// Picks its bar line, and weighs all that speaks for it.
    pub fn judge(&mut self, hints: &Hints, style: &Style, leads: bool) {
        let pulses = hints.pulses_per_bar;
        let fits = style.fits(&self.pattern, self.opening, pulses);
        if !self.is_marked {
            let held = |one: usize| fits[one] + if leads && one == self.one { BAR_HYSTERESIS } else { 0.0 };
            self.one = (0..pulses).max_by(|&a, &b| held(a).total_cmp(&held(b))).unwrap_or(0);
        }
        let timing = self.timing / (1.0 + self.timing.abs() / AMPLE_TIMING).sqrt();
        let heard = TIMING_WEIGHT * timing + LIKENESS_WEIGHT * self.likeness;
        let loose = if self.pulse.feel == Feel::Loose { LOOSE_COST } else { 0.0 };
        let swing = if self.grid == Grid::written(hints) { 0.0 } else { SWING_COST };
        self.score =
            heard + fits[self.one] + style.tempo(self.pulse.bpm(), hints) - loose - swing + self.given_odds;
    }

    /// Takes over what a guess that beats with it knows from before the strokes that it was tried on.
    pub fn inherit(&mut self, similar: &Self, hints: &Hints) {
        let ahead = (self.pulse.place - similar.pulse.place_at(self.pulse.at_s)).round();
        let ahead = ahead.rem_euclid(hints.pulses_per_bar as f64) as usize;
        self.opening = self.opening.or(similar.opening.map(|slot| slot + ahead * SLOTS));
        self.one = (similar.one + ahead) % hints.pulses_per_bar;
        self.is_marked = similar.is_marked;
        self.given_odds = similar.given_odds;
    }

    pub fn pulses_into_bar(&self, seconds: f64, hints: &Hints) -> f64 {
        (self.pulse.place_at(seconds) - self.one as f64).rem_euclid(hints.pulses_per_bar as f64)
    }

    /// Counts its bars so that it is as near as can be to `into_bar` at this time.
    pub fn recount(&mut self, seconds: f64, into_bar: f64, hints: &Hints) {
        let one = (self.pulse.place_at(seconds) - into_bar).round();
        self.one = one.rem_euclid(hints.pulses_per_bar as f64) as usize;
    }
}
