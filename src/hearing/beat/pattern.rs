//! What the player has been striking on each slot of the bar.

use std::array::from_fn;

use super::grid::{Grid, SLOTS};
use super::hints::{Hints, MOST_PULSES};
use super::stroke::{MARKS, Marks, STRUCK};

/// A fading sum of what fell on one slot.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub marks: Marks,
    pub visits: f32,
}

impl Tally {
    pub fn add(&mut self, kept: f32, weight: f32, marks: &Marks) {
        self.marks = from_fn(|mark| kept * self.marks[mark] + weight * marks[mark] + 1e-12);
        self.visits = kept * self.visits + 1.0;
    }

    /// How often it is struck, leaning on `usual` as on so many visits.
    fn chance(&self, usual: f32, visits: f32) -> f32 {
        (self.marks[STRUCK] + visits * usual) / (self.visits + visits)
    }

    /// What its strokes are like, leaning on `usual` as on so many strokes.
    pub fn sound(&self, usual: &Marks, strokes: f32) -> Marks {
        let share = 1.0 / (self.marks[STRUCK] + strokes);
        from_fn(|mark| (self.marks[mark] + strokes * usual[mark]) * share)
    }
}

#[derive(Clone)]
pub struct Pattern {
    bar: [Tally; MOST_PULSES * SLOTS],
    /// The same for all pulses together, which is learnt sooner.
    pulse: [Tally; SLOTS],
    usual: [f32; SLOTS],
    slots: u32,
}

impl Pattern {
    pub fn new(grid: Grid, hints: &Hints) -> Self {
        Self {
            bar: [Tally::default(); MOST_PULSES * SLOTS],
            pulse: Default::default(),
            usual: grid.usual(),
            slots: (hints.pulses_per_bar * SLOTS) as u32,
        }
    }

    fn index(&self, slot: usize) -> usize {
        (slot as u32 % self.slots) as usize
    }

    /// How likely a stroke is on this slot.
    pub fn chance(&self, slot: usize) -> f32 {
        let on_any_pulse = self.pulse[slot % SLOTS].chance(self.usual[slot % SLOTS], 3.0_f32);
        self.bar[self.index(slot)].chance(on_any_pulse, 1.5_f32)
    }

    /// What it is likely to sound like, for a player whose strokes are `usual` on the whole.
    pub fn sound(&self, slot: usize, usual: &Marks) -> Marks {
        self.bar[self.index(slot)].sound(&self.pulse[slot % SLOTS].sound(usual, 2.0_f32), 0.7_f32)
    }

    pub fn learn(&mut self, slot: usize, weight: f32, marks: &Marks) {
        self.bar[self.index(slot)].add(0.75_f32, weight, marks);
        self.pulse[slot % SLOTS].add(0.92_f32, weight, marks);
    }

    pub fn rest(&mut self, slot: usize) {
        self.learn(slot, 0.0, &[0.0; MARKS]);
    }

    /// The mean marks of a slot, rests included. One that has only just come round counts for less.
    pub fn mean(&self, slot: usize) -> Marks {
        let tally = &self.bar[slot];
        let share = 1.0 / (tally.visits + 0.5);
        tally.marks.map(|mark| mark * share)
    }
}
