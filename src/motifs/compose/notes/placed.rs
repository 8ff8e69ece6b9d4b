//! A draft's strikes at their places in the loop, before they have pitches.

use crate::motifs::compose::draft::Draft;
use crate::motifs::compose::form::Grid;
use crate::motifs::compose::pattern::{Palette, Pattern, Strike};
use crate::motifs::following::is_stressed;
use crate::music::{Role, STEP_BEATS, STEPS_PER_BEAT};
use crate::tonal::ChordScale;

/// A strike this near ahead of a chord that rings this far into it is that chord, pushed.
const PUSH_BEATS: f64 = 0.5;
/// A note that ends this near to the next is legato, and one that overlaps it by more is left to ring.
const LEGATO_BEATS: f64 = 0.13;
/// A legato note of an eighth or more grows into the room of a note that has gone.
const SUSTAINED_BEATS: f64 = 0.4;

pub(super) struct Placed<'a> {
    pub source: &'a Pattern,
    pub strike: &'a Strike,
    pub cell: usize,
    pub step: usize,
    /// Below 0 for an early downbeat.
    pub beat: f64,
    /// The leader's strike on this step, which may be this one.
    pub leaders: Option<&'a Strike>,
    /// The time until the next strike in its lane.
    pub room: f64,
    pub length: f64,
    /// The leader's chord that it belongs to.
    pub over: ChordScale,
}

impl Placed<'_> {
    pub fn is_as_written(&self) -> bool {
        self.leaders.is_some_and(|leaders| std::ptr::eq(leaders, self.strike))
    }

    pub fn is_stressed(&self, grid: Grid) -> bool {
        is_stressed(self.step as f64 * STEP_BEATS, self.length, grid.metre)
    }
}

/// By lane, and then in order. A borrowed strike takes on the leader's swing and timing.
pub(super) fn place<'a>(palette: &'a Palette, draft: &Draft<'a>) -> Vec<Placed<'a>> {
    let (grid, leader) = (palette.grid, draft.leader());
    let mut placed = Vec::new();
    for cell in grid.cells() {
        let pick = draft.pick(cell);
        let source = &palette.patterns[pick.source];
        for strike in source.strikes_in(pick.cell) {
            let step = grid.first_step(cell) + strike.step - grid.first_step(pick.cell);
            let leaders = if draft.is_as_written(cell) { Some(strike) } else { leader.strike_on(cell, step) };
            let timed = leaders.filter(|leaders| leaders.is_plain).map(|leaders| leaders.delay);
            let delay = timed
                .or(leader.delays[step % STEPS_PER_BEAT])
                .filter(|_| strike.is_plain)
                .unwrap_or(strike.delay);
            let (beat, over) = (step as f64 * STEP_BEATS + delay, leader.over(step, grid));
            placed.push(Placed {
                source,
                strike,
                cell,
                step,
                beat,
                leaders,
                room: 0.0,
                length: strike.length(),
                over,
            });
        }
    }
    for lane in placed.chunk_by_mut(|a, b| grid.lane_of(a.cell) == grid.lane_of(b.cell)) {
        let mut next = lane[0].beat + grid.beats();
        for strike in lane.iter_mut().rev() {
            strike.room = next - strike.beat;
            next = strike.beat;
        }
    }
    for own in placed.iter_mut().filter(|_| leader.role() != Role::Drums) {
        own.length = length(own, leader, grid);
        end_with_chord(own, leader, grid);
    }
    placed
}

/// A borrowed strike is as short or as sustained as the leader is at that place.
fn length(own: &Placed, leader: &Pattern, grid: Grid) -> f64 {
    let mut length = own.strike.length();
    let mut gap = own.strike.room - length;
    if let Some(last) = leader.strikes_back_from(own.step).next().filter(|_| !own.is_as_written()) {
        let since = (own.beat - last.beat() + LEGATO_BEATS).rem_euclid(grid.beats()) - LEGATO_BEATS;
        let left = last.length() - since;
        length = if left > LEGATO_BEATS || own.leaders.is_some() {
            left
        } else {
            length.min(2.0 * last.length().max(STEP_BEATS))
        };
        gap = last.room - last.length();
    }
    if gap.abs() <= LEGATO_BEATS && length >= SUSTAINED_BEATS {
        length = length.max((own.room - gap).min(2.0 * (length.max(1.0) + LEGATO_BEATS)));
    }
    let rings_on = gap < -LEGATO_BEATS && leader.role() == Role::Chords;
    let is_unchanged = own.is_as_written() && (own.room - own.strike.room).abs() < 1e-6;
    if rings_on || is_unchanged {
        length
    } else {
        length.min(own.room - gap.clamp(-LEGATO_BEATS, LEGATO_BEATS / 2.0))
    }
}

fn end_with_chord(own: &mut Placed, leader: &Pattern, grid: Grid) {
    let (chart, bar_beats) = (leader.motif.chart(), grid.metre.beats_per_bar());
    let until_change =
        |bar: f64| chart.progression.next_change(bar).map_or(f64::INFINITY, |next| (next - bar) * bar_beats);
    let bar = grid.bar_at(own.step);
    let mut left = until_change(bar);
    if left <= PUSH_BEATS && own.length.min(own.strike.length()) >= left + PUSH_BEATS / 2.0 {
        own.over = chart.at(bar + left / bar_beats);
        left += until_change(bar + left / bar_beats);
    }
    let written = if own.is_as_written() || leader.role() == Role::Lead { own.strike.length() } else { 0.0 };
    own.length = own.length.min(left.max(written));
}
