//! A node's rhythm: for each cell of its leader's form, the cell of a source that is played there.

use fastrand::Rng;

use super::form::KICK_LANE;
use super::pattern::{Cell, Feel, Palette, Pattern};
use crate::music::STEP_BEATS;

/// Timing varies a little, so two strikes may meet this much closer than their sources' ever do.
const LEEWAY_SHARE: f32 = 0.85;

/// One cell of one source.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pick {
    pub source: usize,
    pub cell: usize,
}

/// It never holds a stutter, or triplets and sixteenths in one beat, that the sources do not.
#[derive(Clone)]
pub(super) struct Draft<'a> {
    palette: &'a Palette,
    leader: usize,
    picks: Vec<Pick>,
}

impl<'a> Draft<'a> {
    /// The leader as it is written.
    pub fn new(palette: &'a Palette, leader: usize) -> Self {
        Self {
            palette,
            leader,
            picks: palette.grid.cells().map(|cell| Pick { source: leader, cell }).collect(),
        }
    }

    pub fn leader(&self) -> &'a Pattern {
        &self.palette.patterns[self.leader]
    }

    pub fn pick(&self, cell: usize) -> Pick {
        self.picks[cell]
    }

    pub fn is_as_written(&self, cell: usize) -> bool {
        self.picks[cell] == Pick { source: self.leader, cell }
    }

    pub fn content(&self, Pick { source, cell }: Pick) -> &'a Cell {
        &self.palette.patterns[source].cells[cell]
    }

    /// What `source` plays most often in `cell` and those tied to it, so that no fill comes in every bar.
    pub fn usual_pick(&self, source: usize, cell: usize) -> Pick {
        let (tied, cells) = (self.leader().form.tied(cell), &self.palette.patterns[source].cells);
        let alike =
            |&&cell: &&usize| tied.iter().filter(|&&other| cells[other].rhythm == cells[cell].rhythm).count();
        Pick { source, cell: tied.iter().rev().max_by_key(alike).copied().unwrap_or(cell) }
    }

    /// Plays each pick in its cell and in those tied to it, unless that would be awkward. Returns whether it did.
    pub fn take(&mut self, changes: &[(usize, Pick)]) -> bool {
        let form = &self.leader().form;
        let before: arrayvec::ArrayVec<_, 2> =
            changes.iter().map(|&(cell, _)| (cell, self.picks[form.first(cell)])).collect();
        changes.iter().for_each(|&(cell, pick)| self.write(cell, pick));
        let flows =
            changes.iter().flat_map(|&(cell, _)| form.tied(cell)).all(|&cell| self.flows_through(cell));
        if !flows {
            before.iter().for_each(|&(cell, pick)| self.write(cell, pick));
        }
        flows
    }

    /// Ends the loop with a lick: one cell in its last half bar, and no other that is tied to it, plays what
    /// some source has on that beat of any bar. The kick stays with the bass, and the beats stay struck.
    pub fn vary_turnaround(&mut self, random: &mut Rng) {
        let (grid, mut licks) = (self.palette.grid, Vec::new());
        let last_half = grid.cells_per_lane() - grid.cells_per_half()..grid.cells_per_lane();
        for cell in grid.cells().filter(|cell| last_half.contains(&(cell % grid.cells_per_lane()))) {
            let own = self.content(self.picks[cell]).rhythm;
            let lost_beat = own & u32::from(grid.metre.accent(grid.first_step(cell)) > 0.5);
            for source in (0..self.palette.patterns.len())
                .filter(|_| grid.lanes == 1 || grid.lane_of(cell) != KICK_LANE)
            {
                let picks =
                    (0..grid.bars).map(|back| Pick { source, cell: cell - back * grid.cells_per_bar });
                let differs = |&pick: &Pick| ![0, own].contains(&self.content(pick).rhythm);
                let keeps_beat = |&pick: &Pick| self.content(pick).rhythm & lost_beat == lost_beat;
                let is_alike = self.palette.patterns[source].shuffles == self.leader().shuffles;
                licks.extend(
                    picks.filter(|_| is_alike).filter(differs).filter(keeps_beat).map(|pick| (cell, pick)),
                );
            }
        }
        if let Some((cell, pick)) = random.choice(licks) {
            let before = std::mem::replace(&mut self.picks[cell], pick);
            if !self.flows_through(cell) {
                self.picks[cell] = before;
            }
        }
    }

    /// Takes as many as will flow of these changes, which are in order, and each beat whole if it can.
    pub fn take_what_flows(&mut self, changes: &[(usize, Pick)]) {
        let grid = self.palette.grid;
        // A cell that stutters against the next may fit once that has changed too.
        for _ in 0..2 {
            for beat in changes.chunk_by(|a, b| grid.partner(a.0) == Some(b.0)) {
                if beat.iter().any(|&(cell, pick)| self.picks[cell] != pick) && !self.take(beat) {
                    beat.iter().for_each(|&change| _ = self.take(&[change]));
                }
            }
        }
    }

    fn write(&mut self, cell: usize, pick: Pick) {
        let tied = self.leader().form.tied(cell);
        let is_leaders_own = pick.source == self.leader && pick.cell == tied[0];
        for &cell in tied {
            self.picks[cell] = if is_leaders_own { Pick { cell, ..pick } } else { pick };
        }
    }

    fn flows_through(&self, cell: usize) -> bool {
        let (grid, own) = (self.palette.grid, self.content(self.picks[cell]));
        let other_feel = grid.partner(cell).filter(|&other| !self.are_written_together(cell, other));
        let other_feel = other_feel.map_or(Feel::Either, |other| self.content(self.picks[other]).feel);
        let feels_agree = own.feel == other_feel || own.feel == Feel::Either || other_feel == Feel::Either;
        let struck = |cells: usize| {
            Some(grid.after(cell, cells)).filter(|&other| self.content(self.picks[other]).rhythm != 0)
        };
        let around = || 1..grid.cells_per_lane();
        let (Some(previous), Some(next)) = (around().rev().find_map(struck), around().find_map(struck))
        else {
            // A pitched part, which has one lane, is never left silent.
            return feels_agree && (own.rhythm != 0 || grid.lanes > 1);
        };
        feels_agree && (own.rhythm == 0 || self.has_room(previous, cell) && self.has_room(cell, next))
    }

    fn are_written_together(&self, a: usize, b: usize) -> bool {
        let (first, second) = (self.picks[a], self.picks[b]);
        first.source == second.source && first.cell + b == second.cell + a
    }

    fn has_room(&self, earlier: usize, later: usize) -> bool {
        let grid = self.palette.grid;
        let [from, to] = [earlier, later].map(|cell| self.picks[cell]);
        let steps = (grid.first_step(later) + grid.steps() - grid.first_step(earlier)) % grid.steps();
        let room =
            steps as f32 * STEP_BEATS as f32 + self.content(to).onsets[0] - self.content(from).onsets[1];
        let least = |pick: Pick| self.palette.patterns[pick.source].lanes[grid.lane_of(earlier)].least_room;
        self.are_written_together(earlier, later) || room >= LEEWAY_SHARE * least(from).min(least(to))
    }
}
