//! The pitches of a chord part between the sources: the leader's own chords, whole, in the node's register.

use super::placed::Placed;
use crate::motifs::compose::form::Grid;
use crate::motifs::compose::pattern::{Pattern, Strike};
use crate::music::{Pitches, playable};
use crate::tonal::revoiced;

/// A lowest note this far under the rest is the bass, and stays when they are inverted.
const BASS_GAP_SEMITONES: u8 = 7;
/// No inversion takes a voice below the E under middle C, where close chords turn to mud.
const LOWEST_INNER_VOICE: u8 = 52;

/// The chords rise by about `lift` semitones, and those of a strike that is `varied` by an inversion more.
pub(super) fn pitches(
    placed: &[Placed],
    leader: &Pattern,
    grid: Grid,
    lift: f32,
    varied: impl Fn(&Placed) -> i32,
) -> Vec<Pitches> {
    let chords: Vec<Pitches> = placed.iter().map(|own| chord_at(own, leader, grid)).collect();
    let voiced = |(own, &chord): (&Placed, &Pitches)| {
        let inversions = ((lift * chord.classes().len() as f32 / 12.0).round() as i32).clamp(-1, 1);
        let mut voicing = inverted(chord, inversions + varied(own));
        if varied(own) != 0 && voicing == inverted(chord, inversions) {
            voicing = doubled(voicing, varied(own));
        }
        match own.leaders {
            Some(written) if own.is_as_written() && !written.is_block() => written.pitches(),
            Some(written) if !own.strike.is_block() && !written.is_block() => written.pitches(),
            None if !own.strike.is_block() && leader.strikes.iter().any(|strike| !strike.is_block()) => {
                part_of(voicing, own)
            }
            _ => voicing,
        }
    };
    placed.iter().zip(&chords).map(voiced).collect()
}

/// The leader's whole chord that holds where `own` is struck.
fn chord_at(own: &Placed, leader: &Pattern, grid: Grid) -> Pitches {
    let blocks = leader.strikes_back_from(own.step).filter(|strike| strike.is_block());
    let (Some(last), Some(next)) = (blocks.clone().next(), { blocks }.next_back()) else {
        return Pitches::NONE;
    };
    if last.step == own.step || leader.over(last.step, grid) == own.over {
        return last.pitches();
    }
    let foreign =
        |strike: &&Strike| strike.pitches().classes().iter().filter(|&tone| !own.over.holds(tone)).count();
    let nearest = [next, last].into_iter().min_by_key(foreign).unwrap_or(last);
    let voicing = nearest.pitches();
    let is_its_own = leader.over(nearest.step, grid) == own.over;
    if is_its_own || foreign(&nearest) == 0 {
        voicing
    } else {
        voicing.iter().map(|pitch| revoiced(pitch, voicing, 0.0, own.over.chord)).collect()
    }
}

/// The voices of `voicing` that lie as high in it as the borrowed notes do in their source.
fn part_of(voicing: Pitches, own: &Placed) -> Pitches {
    let voice = |pitch: u8| {
        let aim = f32::from(pitch) - own.source.motif.mean_pitch() + voicing.mean();
        voicing.iter().min_by(|&a, &b| (f32::from(a) - aim).abs().total_cmp(&(f32::from(b) - aim).abs()))
    };
    own.strike.pitches().iter().filter_map(voice).collect()
}

/// For a chord that cannot be inverted: its next tone on top, or its lowest voice again an octave down.
fn doubled(chord: Pitches, side: i32) -> Pitches {
    let (lowest, highest) = (chord.lowest().unwrap_or(0), chord.highest().unwrap_or(0));
    let above = (highest + 3..128).find(|&pitch| chord.classes().has(pitch % 12));
    let below = lowest.checked_sub(12).filter(|&pitch| pitch >= LOWEST_INNER_VOICE - 12);
    below.filter(|_| side < 0).or(above).map_or(chord, |pitch| chord.with(Pitches::of(pitch)))
}

/// The same tones, with the lowest voice moved to the top so many times, or the highest to the bottom.
fn inverted(chord: Pitches, inversions: i32) -> Pitches {
    let gap = chord.iter().nth(1).zip(chord.lowest()).map_or(0, |(second, lowest)| second - lowest);
    let bass: Pitches =
        chord.lowest().filter(|_| gap >= BASS_GAP_SEMITONES && chord.len() > 3).into_iter().collect();
    // A semitone rubs most at the top.
    let rubs = |voices: Pitches| -> usize {
        let semitones = voices.iter().zip(voices.iter().skip(1)).filter(|(lower, upper)| upper - lower == 1);
        semitones.map(|(_, upper)| 1 + usize::from(voices.highest() == Some(upper))).sum()
    };
    let mut upper = chord.without(bass);
    for _ in 0..inversions.abs() {
        let (Some(lowest), Some(highest)) = (upper.lowest(), upper.highest()) else { break };
        let (from, edge) = if inversions > 0 { (lowest, highest) } else { (highest, lowest) };
        // A voice whose tone is doubled goes on to the next tone beyond the chord.
        let is_doubled = upper.without(Pitches::of(from)).classes().has(from % 12);
        let fits = |&to: &u8| if is_doubled { upper.classes().has(to % 12) } else { to % 12 == from % 12 };
        let beyond = (1..=12).map(|step| playable(i32::from(edge) + inversions.signum() * step));
        let Some(to) = { beyond }.find(fits) else { break };
        let next = upper.without(Pitches::of(from)).with(Pitches::of(to));
        if rubs(next) > rubs(upper)
            || to.abs_diff(edge) > 7
            || to < LOWEST_INNER_VOICE
            || bass.lowest() >= Some(to - 2)
        {
            break;
        }
        upper = next;
    }
    upper.with(bass)
}
