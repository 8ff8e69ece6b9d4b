//! The pitches of a bass line, a melody or a broken chord between the sources.
//!
//! Each note is the leader's, or that of another source which strikes there, moved onto the leader's key
//! and chord and to where the leader's line lies.

use super::placed::Placed;
use crate::motifs::compose::form::Grid;
use crate::motifs::compose::pattern::{Pattern, Strike};
use crate::motifs::{Moment, Note};
use crate::music::{Pitches, Role, nearest_where, playable};
use crate::tonal::revoiced;

/// A borrowed figure that lies further than this from the leader's melody moves toward it through the scale.
const NEAR_SEMITONES: f32 = 3.5;
/// A borrowed note goes no further than this beyond the leader's range.
const BEYOND_RANGE_SEMITONES: u8 = 3;
/// A melody leaps no further than a sixth to a borrowed note or from it.
const WIDEST_LEAP: u8 = 9;
/// Whole chords lie around middle C at the lowest.
const LOWEST_CHORD_CENTRE: f32 = 58.0;
/// Notes that overlap by less are not heard together.
const HEARD_BEATS: f64 = 0.05;
const STUTTER_COST: u8 = 8;
const RUB_COST: u8 = 4;
const LEAP_COST: u8 = 3;
const DISSONANCE_COST: u8 = 2;
const REPEAT_COST: u8 = 1;

/// How far a borrowed note of a melody may be changed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Borrowing {
    /// To suit the leader's line.
    Freely,
    /// Only in its key and octave, and where it would clash, so that a morph is heard nearing its target.
    Faithfully,
}

/// `lender` says whose pitch a strike has, if not the leader's. A strike that is `varied` moves by a tone.
pub(super) fn pitches<'a>(
    placed: &[Placed<'a>],
    (leader, chords): (&'a Pattern, &[Note]),
    (grid, borrowing): (Grid, Borrowing),
    lender: impl Fn(&Placed<'a>) -> Option<(&'a Pattern, &'a Strike)>,
    varied: impl Fn(&Placed) -> i32,
) -> Vec<Pitches> {
    let role = leader.role();
    let mut line: Vec<(Pitches, bool)> = Vec::new();
    for (index, own) in placed.iter().enumerate() {
        let is_change = placed[(index + placed.len() - 1) % placed.len()].over != own.over;
        let mut pitches = match lender(own) {
            _ if role == Role::Chords && own.strike.is_block() => (whole_chord(own, leader), false),
            Some((source, strike)) => {
                (Pitches::of(borrow(own, (source, strike), leader, (grid, borrowing), is_change)), true)
            }
            None => (own.leaders.unwrap_or(own.strike).pitches(), false),
        };
        if let Some(pitch) = pitches.0.highest().filter(|_| {
            pitches.0.len() == 1
                && varied(own) != 0
                && (role != Role::Bass || !is_change)
                && !own.is_stressed(grid)
        }) {
            pitches = (Pitches::of(neighbour(pitch, varied(own), own, leader, grid)), true);
        }
        line.push(pitches);
    }
    smooth(&mut line, placed, (leader, chords), grid, role == Role::Lead && borrowing == Borrowing::Freely);
    let mut line: Vec<Pitches> = line.into_iter().map(|(pitches, _)| pitches).collect();
    repeat_phrases(&mut line, placed, leader, grid);
    line
}

/// A borrowed chord among broken ones stays whole.
fn whole_chord(own: &Placed, leader: &Pattern) -> Pitches {
    let voicing = own.strike.pitches();
    let lift = leader.motif.mean_pitch().max(LOWEST_CHORD_CENTRE) - voicing.mean();
    voicing.iter().map(|pitch| revoiced(pitch, voicing, lift, own.over.chord)).collect()
}

fn borrow(
    own: &Placed,
    (source, strike): (&Pattern, &Strike),
    leader: &Pattern,
    (grid, borrowing): (Grid, Borrowing),
    is_change: bool,
) -> u8 {
    let (role, over) = (leader.role(), own.over);
    let moment = Moment { over, is_change, next_bass: None };
    let note = strike.line_note(role);
    let pitch = match role {
        Role::Lead => source.motif.chart().key.carry_tune(note.pitch, over.key),
        _ => source.motif.pitch_as(role, note, grid.metre, moment),
    };
    if role == Role::Lead && borrowing == Borrowing::Faithfully {
        let octaves = ((leader.motif.mean_pitch() - source.motif.mean_pitch()) / 12.0).round() as i32;
        return over.bend(
            playable(i32::from(pitch) + 12 * octaves),
            own.length > own.strike.length() && own.is_stressed(grid),
        );
    }
    // The whole figure moves as one, so that it keeps its shape: a bar of a bass, and half a bar of a tune.
    let steps = grid.metre.steps_per_bar().div_ceil(if role == Role::Lead { 2 } else { 1 });
    let figure_lies = register(source, strike.step, steps, role) + f32::from(pitch) - f32::from(note.pitch);
    let gap = register(leader, own.step, steps, role) - figure_lies;
    let octaves = 12.0 * (gap / 12.0).round();
    let mut pitch = playable(i32::from(pitch) + octaves as i32);
    if role == Role::Lead {
        pitch = nearest_where(pitch, |near| over.key.contains(near));
        if (gap - octaves).abs() > NEAR_SEMITONES {
            let side = (gap - octaves).signum() as i32;
            pitch = (0..2).fold(pitch, |pitch, _| next_where(pitch, side, |near| over.key.contains(near)));
        }
        pitch = over.bend(pitch, own.is_stressed(grid));
    }
    within_range(pitch, leader)
}

/// Where the source's line lies in the stretch of so many steps around `step`: a bass by its lowest note.
fn register(source: &Pattern, step: usize, steps: usize, role: Role) -> f32 {
    let first = step - step % steps;
    let inside = source
        .strikes_back_from(first + steps - 1)
        .take_while(|strike| (first..first + steps).contains(&strike.step));
    let pitches: Pitches = inside.map(|strike| strike.line_note(role).pitch).collect();
    let pitches = if pitches.is_empty() { source.pitches } else { pitches };
    pitches.lowest().filter(|_| role == Role::Bass).map_or(pitches.mean(), f32::from)
}

fn within_range(pitch: u8, leader: &Pattern) -> u8 {
    let [lowest, highest] =
        [leader.pitches.lowest(), leader.pitches.highest()].map(|end| end.unwrap_or(pitch));
    let top = highest.max(lowest.saturating_add(12)) + BEYOND_RANGE_SEMITONES;
    let bottom =
        lowest.saturating_sub(if leader.role() == Role::Bass { 2 } else { 2 * BEYOND_RANGE_SEMITONES });
    playable(i32::from(pitch) + 12 * (i32::from(pitch < bottom) - i32::from(pitch > top)))
}

/// The next tone to this `side`: of the chord but its major seventh for a bass, and one that the leader uses for a melody.
fn neighbour(pitch: u8, side: i32, own: &Placed, leader: &Pattern, grid: Grid) -> u8 {
    let uses = |near: u8| leader.pitches.classes().has(near % 12);
    let next = match leader.role() {
        Role::Lead => {
            next_where(pitch, side, |near| uses(near) && own.over.bend(near, own.is_stressed(grid)) == near)
        }
        _ if own.step.is_multiple_of(grid.metre.steps_per_bar()) => pitch,
        _ => next_where(pitch, side, |near| {
            uses(near) && own.over.holds(near) && (near + 1) % 12 != own.over.chord.root
        }),
    };
    if within_range(next, leader) == next && (leader.role() != Role::Lead || next.abs_diff(pitch) <= 5) {
        next
    } else {
        pitch
    }
}

fn next_where(pitch: u8, side: i32, wanted: impl Fn(u8) -> bool) -> u8 {
    (1..=12).map(|step| playable(i32::from(pitch) + side * step)).find(|&near| wanted(near)).unwrap_or(pitch)
}

/// Mends the seams, at each note that is borrowed or has grown into a clash: a wide leap, a note repeated
/// faster than the sources would, a semitone against the band's `chords`, or in a melody a repeat or a dissonance that nobody wrote.
fn smooth(
    line: &mut [(Pitches, bool)],
    placed: &[Placed],
    (leader, chords): (&Pattern, &[Note]),
    grid: Grid,
    is_melody: bool,
) {
    for (index, own) in placed.iter().enumerate() {
        let (written, is_borrowed) = line[index];
        let has_grown = own.length > 1.5 * own.strike.length();
        let Some(pitch) = written.highest().filter(|_| {
            is_borrowed
                || has_grown
                    && written.len() == 1
                    && own.over.chord.contains(written.lowest().unwrap_or(0) + 11)
        }) else {
            continue;
        };
        let [before, after] = [line.len() - 1, 1].map(|on| (index + on) % line.len());
        let [earlier, later] = [before, after].map(|other| line[other].0.highest().unwrap_or(pitch));
        let quickest = 0.85 * leader.least_repeat.min(own.source.least_repeat);
        let overlaps = |note: &&Note| {
            let shared = (note.beat + note.length).min(own.beat + own.length) - note.beat.max(own.beat);
            note.is_written() && !note.is_keyswitch() && shared > HEARD_BEATS
        };
        let sounding: Pitches = chords.iter().filter(overlaps).map(|note| note.pitch).collect();
        let cost = |&near: &u8| {
            let rubs = sounding.iter().any(|other| other.abs_diff(near) % 12 == 1);
            let at_seam = |(other, room): (u8, f64)| match near.abs_diff(other) {
                0 if room < quickest => STUTTER_COST,
                0 if is_melody && !own.source.repeats_notes && !leader.repeats_notes => REPEAT_COST,
                leap if is_melody && leap > WIDEST_LEAP && room <= 2.0 => LEAP_COST,
                _ => 0,
            };
            let passes = (1..=2).contains(&near.abs_diff(later)) && own.room <= 1.0 && !own.is_stressed(grid);
            let hangs = is_melody && !own.over.holds(near) && !passes;
            at_seam((earlier, placed[before].room))
                + at_seam((later, own.room))
                + RUB_COST * u8::from(rubs)
                + DISSONANCE_COST * u8::from(hangs)
        };
        if cost(&pitch) > 0 {
            let sounding =
                leader.strikes_back_from(own.step).next().map(|strike| strike.line_note(leader.role()).pitch);
            let starts = [pitch]
                .into_iter()
                .chain(sounding.filter(|_| is_melody).map(|pitch| own.over.bend(pitch, true)));
            let near = starts.flat_map(|from| {
                [
                    from,
                    neighbour(from, -1, own, leader, grid),
                    neighbour(from, 1, own, leader, grid),
                    own.over.nearest_tone(from),
                ]
            });
            line[index].0 =
                Pitches::of(near.min_by_key(|near| (cost(near), near.abs_diff(pitch))).unwrap_or(pitch));
        }
    }
}

/// A bar that the leader plays again note for note comes again so here.
fn repeat_phrases(line: &mut [Pitches], placed: &[Placed], leader: &Pattern, grid: Grid) {
    let steps = grid.metre.steps_per_bar();
    let written = |bar: usize| {
        let inside = leader.strikes.iter().filter(move |strike| strike.step / steps == bar);
        inside.map(move |strike| (strike.step % steps, strike.pitches()))
    };
    let strikes_of = |bar: usize| {
        let [first, end] = [bar, bar + 1].map(|bar| placed.partition_point(|own| own.step < bar * steps));
        first..end
    };
    for bar in 1..grid.bars {
        let model =
            (0..bar).find(|&earlier| written(bar).next().is_some() && written(earlier).eq(written(bar)));
        if let Some(model) = model.map(strikes_of).filter(|model| model.len() == strikes_of(bar).len()) {
            line.copy_within(model, strikes_of(bar).start);
        }
    }
}
