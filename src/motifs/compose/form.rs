//! The grid of cells that a loop is cut into, and which of a source's cells repeat an earlier one.

use std::ops::Range;

use crate::music::{Metre, STEP_BEATS, nearest_step};

/// Half a beat: the least that still holds a figure, such as a pair of sixteenths.
pub(super) const CELL_STEPS: usize = 2;
/// A bar that shares this much of its rhythm with an earlier one is that bar, with a variation.
const VARIANT_SHARE: f32 = 0.7;

/// Drums change lane by lane, so that one groove's kick can go under another's hats. Toms and crashes are
/// the fourth lane. A pitched part has only one.
pub(super) const KICK_LANE: usize = 0;
pub(super) const SNARE_LANE: usize = 1;
const HAT_LANE: usize = 2;
const PERCUSSION_LANE: usize = 4;

/// Cells are numbered through the loop, one lane after another.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub metre: Metre,
    pub bars: usize,
    pub lanes: usize,
    pub cells_per_bar: usize,
}

impl Grid {
    pub fn new(metre: Metre, bars: usize, lanes: usize) -> Self {
        Self { metre, bars, lanes, cells_per_bar: metre.steps_per_bar().div_ceil(CELL_STEPS) }
    }

    pub fn steps(self) -> usize {
        self.bars * self.metre.steps_per_bar()
    }

    pub fn beats(self) -> f64 {
        self.steps() as f64 * STEP_BEATS
    }

    pub fn cells_per_lane(self) -> usize {
        self.bars * self.cells_per_bar
    }

    /// A bar that has no middle, such as one of three beats, is not halved.
    pub fn cells_per_half(self) -> usize {
        let has_middle = self.metre.strong_beats_apart() < self.metre.beats_per_bar()
            && self.cells_per_bar.is_multiple_of(2);
        self.cells_per_bar / if has_middle { 2 } else { 1 }
    }

    pub fn half_a_bar_from(self, cell: usize) -> usize {
        cell - cell % self.cells_per_bar + (cell + self.cells_per_half()) % self.cells_per_bar
    }

    pub fn cells(self) -> Range<usize> {
        0..self.lanes * self.cells_per_lane()
    }

    pub fn cell_at(self, lane: usize, step: usize) -> usize {
        let bar_steps = self.metre.steps_per_bar();
        (lane * self.bars + step / bar_steps) * self.cells_per_bar + step % bar_steps / CELL_STEPS
    }

    pub fn first_step(self, cell: usize) -> usize {
        cell / self.cells_per_bar % self.bars * self.metre.steps_per_bar()
            + cell % self.cells_per_bar * CELL_STEPS
    }

    pub fn lane_of(self, cell: usize) -> usize {
        cell / self.cells_per_lane()
    }

    /// The cell so many later in the same lane, round the loop.
    pub fn after(self, cell: usize, cells: usize) -> usize {
        let lane = self.cells_per_lane();
        cell - cell % lane + (cell % lane + cells) % lane
    }

    /// The other half of its beat, unless the bar ends first.
    pub fn partner(self, cell: usize) -> Option<usize> {
        let within = cell % self.cells_per_bar;
        (within ^ 1 < self.cells_per_bar).then(|| cell - within + (within ^ 1))
    }

    /// How many bars from the start of the loop a step lies.
    pub fn bar_at(self, step: usize) -> f64 {
        step as f64 / self.metre.steps_per_bar() as f64
    }
}

/// Cells that repeat are tied, and change together.
pub(super) struct Form {
    /// For each cell, the first of those that it is tied to.
    first: Vec<usize>,
    /// For each such first cell, all of them; for any other, none.
    ties: Vec<Vec<usize>>,
}

impl Form {
    /// `rhythms` has the onsets of each cell, a bit each.
    pub fn new(grid: Grid, rhythms: &[u32]) -> Self {
        let cells_of = |bar: usize| {
            let in_lane = move |lane: usize| {
                (0..grid.cells_per_bar).map(move |cell| (lane * grid.bars + bar) * grid.cells_per_bar + cell)
            };
            (0..grid.lanes).flat_map(in_lane)
        };
        let likeness = |a: usize, b: usize| {
            let count = |join: fn(u32, u32) -> u32| -> u32 {
                cells_of(a).zip(cells_of(b)).map(|(a, b)| join(rhythms[a], rhythms[b]).count_ones()).sum()
            };
            let all = count(|a, b| a | b);
            if all == 0 { 1.0 } else { count(|a, b| a & b) as f32 / all as f32 }
        };
        let mut first: Vec<usize> = grid.cells().collect();
        for bar in 1..grid.bars {
            let earlier = (0..bar).rev().map(|earlier| (earlier, likeness(earlier, bar)));
            let Some((model, VARIANT_SHARE..)) = earlier.max_by(|a, b| a.1.total_cmp(&b.1)) else { continue };
            for (cell, earlier) in
                cells_of(bar).zip(cells_of(model)).filter(|&(a, b)| rhythms[a] == rhythms[b])
            {
                first[cell] = first[earlier];
            }
        }
        if grid.lanes > 1 {
            tie_within_bars(grid, rhythms, &mut first);
        }
        let mut ties = vec![Vec::new(); first.len()];
        grid.cells().for_each(|cell| ties[first[cell]].push(cell));
        Self { first, ties }
    }

    pub fn first(&self, cell: usize) -> usize {
        self.first[cell]
    }

    /// The cell itself and all that are tied to it, in order.
    pub fn tied(&self, cell: usize) -> &[usize] {
        &self.ties[self.first[cell]]
    }

    /// The first cell of each tie.
    pub fn firsts(&self) -> impl Iterator<Item = usize> {
        (0..self.first.len()).filter(|&cell| self.first[cell] == cell)
    }
}

/// A hat or shaker that keeps time changes on every beat at once, but for the hat's lift into the next bar.
/// Kicks and snares on the beat change in both halves of the bar.
fn tie_within_bars(grid: Grid, rhythms: &[u32], first: &mut [usize]) {
    let (pulse, half) = (nearest_step(grid.metre.pulse_beats()) / CELL_STEPS, grid.cells_per_half());
    for cell in grid.cells() {
        let (into_bar, lane) = (cell % grid.cells_per_bar, grid.lane_of(cell));
        let bar = &rhythms[cell - into_bar..][..grid.cells_per_bar];
        let comes_round = |&period: &usize| {
            let alike = bar.iter().zip(&bar[period.min(bar.len())..]).filter(|(a, b)| a == b).count();
            period > 0
                && period <= into_bar
                && bar[into_bar] == bar[into_bar - period]
                && alike as f32 >= VARIANT_SHARE * (bar.len() - period) as f32
        };
        let periods = match lane {
            HAT_LANE if into_bar + 1 == grid.cells_per_bar => &[][..],
            HAT_LANE | PERCUSSION_LANE => &[pulse, half],
            KICK_LANE | SNARE_LANE if into_bar.is_multiple_of(pulse) => &[half],
            _ => &[],
        };
        first[cell] = match periods.iter().copied().find(comes_round) {
            Some(period) if first[cell] == cell => first[cell - period],
            _ => first[first[cell]],
        };
    }
}
