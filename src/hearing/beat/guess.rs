//! One guess at the beat, and how well it has foreseen the strokes.

use super::grid::{Grid, SLOTS};
use super::hints::Hints;
use super::pattern::Pattern;
use super::pulse::Pulse;
use super::stroke::{MARKS, Marks, Stroke};
use super::style::{self, Style};

/// A stroke, and what would be expected of it with no beat in mind.
#[derive(Clone, Copy, Default)]
pub struct Clue {
    pub stroke: Stroke,
    /// The mean marks of the strokes before it, and how far they spread.
    pub usual: Marks,
    pub spread: f32,
    /// The log likelihood of its time, were strokes to come at random.
    pub by_chance: f32,
    /// The share of all earlier evidence that is left by now.
    pub kept: f32,
    /// Whether the kick or the bass comes in with it.
    pub is_first_low: bool,
    /// The pulses a second of the guess that led then.
    pub rate: Option<f64>,
}

pub fn distance(a: &Marks, b: &Marks) -> f32 {
    (0..MARKS).map(|mark| (a[mark] - b[mark]).powi(2)).sum()
}

#[derive(Clone)]
pub struct Guess {
    pub pulse: Pulse,
    pub grid: Grid,
    pub pattern: Pattern,
    /// The first slot that has not gone by.
    next: usize,
    /// The fading log odds of the strokes' times and of their sounds, against chance.
    pub timing: f32,
    pub likeness: f32,
    /// The slots of the player's very first stroke and of their first low one, if it was there for those.
    pub openings: [Option<usize>; 2],
    /// Which of its pulses begins a bar.
    pub one: usize,
    /// Whether the player has said so.
    pub is_marked: bool,
    /// Log odds in its favour from a count-in or taps.
    pub vouched: f32,
    pub merit: f32,
}

impl Guess {
    pub fn new(pulse: Pulse, grid: Grid, hints: &Hints) -> Self {
        Self {
            pulse,
            grid,
            pattern: Pattern::new(grid, hints),
            next: grid.slot_before(pulse.place + 0.01),
            timing: 0.0,
            likeness: 0.0,
            openings: [None; 2],
            one: 0,
            is_marked: false,
            vouched: 0.0,
            merit: 0.0,
        }
    }

    /// Takes the stroke on which it was started, which is no evidence.
    pub fn begin(&mut self, stroke: &Stroke) {
        self.pattern.learn(self.next, stroke.weight, &stroke.marks);
        self.next += 1;
    }

    pub fn hear(&mut self, clue: &Clue) {
        let Stroke { at_s, weight, ref marks, .. } = clue.stroke;
        self.pulse.advance(at_s);
        let (place, rate) = (self.pulse.place, self.pulse.rate);
        let before = self.grid.slot_before(place);
        let first = before.max(self.next);
        let jitter = |slot: usize| (rate * if slot.is_multiple_of(SLOTS) { 0.014 } else { 0.017 }).powi(2);
        let stray = 0.15_f32;
        let (mut best, mut most, mut total, mut best_chance) = (None, stray, stray, 0.0);
        for slot in first..before + 2 {
            let variance = (self.pulse.variance() + jitter(slot)) as f32;
            let off = (self.grid.place_of(slot) - place).powi(2) as f32 / variance;
            if off < 14.0 {
                let chance = self.pattern.chance(slot);
                let density = 0.4 * rate as f32 * (-0.5 * off).exp() / variance.sqrt();
                let odds = density * chance / (1.0 - chance);
                total += odds;
                if odds > most {
                    (best, most, best_chance) = (Some(slot), odds, chance);
                }
            }
        }
        let mut rests = 1.0 - best_chance;
        for slot in self.next..best.unwrap_or(before) {
            rests *= 1.0 - self.pattern.chance(slot);
            self.pattern.rest(slot);
        }
        self.next = self.next.max(before);
        self.timing = clue.kept * self.timing + weight * total.ln() + rests.max(1e-20).ln() - clue.by_chance;
        self.likeness *= clue.kept;
        if let Some(slot) = best {
            let nearer =
                distance(marks, &clue.usual) - distance(marks, &self.pattern.sound(slot, &clue.usual));
            self.likeness += weight * (nearer / clue.spread).clamp(-1.0_f32, 2.0_f32);
            if clue.is_first_low {
                self.openings[1] = Some(slot);
            }
            self.pulse.correct(self.grid.place_of(slot), jitter(slot) * f64::from(total / most / weight));
            self.pattern.learn(slot, weight, marks);
            self.next = slot + 1;
        }
    }

    /// Picks its bar line, and weighs all that speaks for it.
    pub fn judge(&mut self, hints: &Hints, style: &Style, holds: bool) {
        let pulses = hints.pulses_per_bar;
        let fits = style.fits(&self.pattern, pulses);
        let worth = |one: usize| {
            let from_one = |slot: usize| (slot + (pulses - one) * SLOTS) % (pulses * SLOTS);
            fits[one] + style.opening(self.openings.map(|slot| slot.map(from_one)))
        };
        if !self.is_marked {
            let held = |one: usize| worth(one) + if holds && one == self.one { 1.0_f32 } else { 0.0 };
            self.one = (0..pulses).max_by(|&a, &b| held(a).total_cmp(&held(b))).unwrap_or(0);
        }
        self.merit = 0.8_f32 * self.timing / (1.0 + self.timing.abs() / 20.0_f32).sqrt()
            + 0.4_f32 * self.likeness
            + worth(self.one)
            + self.vouched
            + style::tempo(self.pulse.bpm(), hints)
            - match self.grid {
                Grid::Straight => 0.0,
                Grid::SwungSixteenths => 0.7_f32,
                Grid::Triplets => 0.0_f32,
            }
            + if self.pulse.feel == super::pulse::Feel::Steady { 0.5_f32 } else { 0.0 };
    }

    /// Takes over what a twin knows from before the strokes that it was tried on.
    pub fn inherit(&mut self, twin: &Self, hints: &Hints) {
        let ahead = (self.pulse.place - twin.pulse.place_at(self.pulse.at_s)).round();
        let ahead = ahead.rem_euclid(hints.pulses_per_bar as f64) as usize;
        self.openings = [0, 1]
            .map(|index| self.openings[index].or(twin.openings[index].map(|slot| slot + ahead * SLOTS)));
        self.one = (twin.one + ahead) % hints.pulses_per_bar;
        self.is_marked = twin.is_marked;
        self.vouched = twin.vouched;
    }

    /// Whether the two beat together.
    pub fn agrees(&self, other: &Pulse, within_s: f64) -> bool {
        let apart = self.pulse.place_at(other.at_s) - other.place;
        (self.pulse.rate / other.rate - 1.0).abs() < within_s
            && (apart - apart.round()).abs() < within_s * other.rate
    }

    pub fn into_bar(&self, seconds: f64, hints: &Hints) -> f64 {
        (self.pulse.place_at(seconds) - self.one as f64).rem_euclid(hints.pulses_per_bar as f64)
    }

    /// Counts its bars so that it is as near as can be to `into_bar` at this time.
    pub fn count_from(&mut self, seconds: f64, into_bar: f64, hints: &Hints) {
        let one = (self.pulse.place_at(seconds) - into_bar).round();
        self.one = one.rem_euclid(hints.pulses_per_bar as f64) as usize;
    }
}
