//! What the player has been striking on each slot of the bar.

use std::array::from_fn;

use super::grid::SLOTS;
use super::hints::{Hints, MOST_PULSES};
use super::stroke::{MARKS, Marks, STRUCK, TINY};

/// The share of a memory that is left a bar later, and a pulse later.
const KEPT_A_BAR: f32 = 0.85;
const KEPT_A_PULSE: f32 = 0.94;

/// A fading sum of what fell on one slot.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    marks: Marks,
    visits: f32,
}

impl Tally {
    #[inline]
    pub fn add(&mut self, kept: f32, weight: f32, marks: &Marks) {
        self.marks = from_fn(|mark| kept * self.marks[mark] + weight * marks[mark] + TINY);
        self.visits = kept * self.visits + 1.0;
    }

    /// How often it is struck, as if `prior` had been seen over so many more `visits`.
    fn chance(&self, prior: f32, visits: f32) -> f32 {
        (self.marks[STRUCK] + visits * prior) / (self.visits + visits)
    }

    /// What its strokes are like, as if `prior` had been heard in so many more `strokes`.
    #[inline]
    pub fn sound(&self, prior: &Marks, strokes: f32) -> Marks {
        let share = 1.0 / (self.marks[STRUCK] + strokes);
        from_fn(|mark| (self.marks[mark] + strokes * prior[mark]) * share)
    }
}

#[derive(Clone)]
pub struct Pattern {
    bar: [Tally; MOST_PULSES * SLOTS],
    /// The same for all pulses together, which is learnt sooner and is the prior of the bar.
    pulse: [Tally; SLOTS],
    slots: usize,
}

impl Pattern {
    pub fn new(hints: &Hints) -> Self {
        let slots = hints.pulses_per_bar * SLOTS;
        Self { bar: [Tally::default(); MOST_PULSES * SLOTS], pulse: Default::default(), slots }
    }

    /// How likely a stroke is on this slot.
    #[inline]
    pub fn chance(&self, slot: usize, priors: &[f32; SLOTS]) -> f32 {
        let on_any_pulse = self.pulse[slot % SLOTS].chance(priors[slot % SLOTS], 6.0);
        self.bar[slot % self.slots].chance(on_any_pulse, 1.3)
    }

    /// What it is likely to sound like, for a player whose strokes are `usual` on the whole.
    #[inline]
    pub fn sound(&self, slot: usize, usual: &Marks) -> Marks {
        self.bar[slot % self.slots].sound(&self.pulse[slot % SLOTS].sound(usual, 1.5), 0.67)
    }

    #[inline]
    pub fn learn(&mut self, slot: usize, weight: f32, marks: &Marks) {
        self.bar[slot % self.slots].add(KEPT_A_BAR, weight, marks);
        self.pulse[slot % SLOTS].add(KEPT_A_PULSE, weight, marks);
    }

    #[inline]
    pub fn rest(&mut self, slot: usize) {
        self.learn(slot, 0.0, &[0.0; MARKS]);
    }

    /// The mean marks of a slot of the bar, rests included. One that has seldom come round counts for less.
    #[inline]
    pub fn mean(&self, slot: usize) -> Marks {
        let tally = &self.bar[slot];
        let share = 1.0 / (tally.visits + 0.5);
        from_fn(|mark| tally.marks[mark] * share)
    }
}
