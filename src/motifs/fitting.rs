//! Fitting what was played to a map, so that none of it is left out and no other source changes.

use super::clips::{Lineup, Origin};
use super::{Clip, MOST_BARS, MotifMap, Section, sections};
use crate::music::Metre;

/// `section` in the map's metre, beat for beat, as one whole section or as several in a row. On a map of
/// one part, a lone clip is that part's.
pub fn fitted(section: &Section, map: Option<&MotifMap>) -> Vec<Section> {
    let own_metre = Some(section.metre()).filter(|&metre| Clip::takes(metre)).unwrap_or(Metre::COMMON);
    let metre = map.map_or(own_metre, MotifMap::metre);
    let lone_role = map.and_then(MotifMap::lone_role).filter(|_| section.lineup != Lineup::Written);
    let bars =
        (section.bars() as f64 * section.metre().beats_per_bar() / metre.beats_per_bar()).ceil() as usize;
    let loop_bars = map.map_or(bars.min(MOST_BARS), MotifMap::bars);
    let longest = map.and_then(|map| map.options().bars).unwrap_or(MOST_BARS);
    // The other sources repeat under a loop that is a multiple of theirs.
    let grown = Some(bars.next_multiple_of(loop_bars)).filter(|&grown| bars > loop_bars && grown <= longest);
    let clip = |clip: &Clip| {
        let (role, bars) = (lone_role.unwrap_or(clip.role), grown.unwrap_or(bars));
        match (role, metre) == (clip.role, clip.metre) {
            true => Clip { bars, ..clip.clone() },
            false => Clip::new(&clip.name, role, metre, bars, clip.notes.clone()),
        }
    };
    // It gets a place of its own, where it plays as it was played.
    let lineup = if section.lineup == Lineup::Loose { Lineup::Open } else { section.lineup };
    let whole = Section { clips: section.clips.iter().map(clip).collect(), lineup, ..section.clone() };
    if bars <= loop_bars || grown.is_some() {
        return vec![whole];
    }
    let pieces = sections::cut(&whole, loop_bars.min(MOST_BARS));
    pieces.into_iter().map(|piece| Section { origin: Origin::default(), ..piece }).collect()
}
