//! Fitting what was played to a map, so that none of it is left out and no other source changes.

use super::clips::role_of_notes;
use super::{Clip, MOST_BARS, MotifMap};
use crate::music::Metre;

/// `clip` in the map's kind and metre, beat for beat, as one whole clip or as several in a row.
pub fn fitted(clip: &Clip, map: Option<&MotifMap>) -> Vec<Clip> {
    let own_metre = Some(clip.metre).filter(|&metre| Clip::takes(metre)).unwrap_or(Metre::COMMON);
    let (kind, metre) = map.map_or((clip.role.kind(), own_metre), |map| (map.kind(), map.metre()));
    let bars = (clip.beats() / metre.beats_per_bar()).ceil() as usize;
    let mut clip = Clip { bars, ..clip.clone() };
    if !clip.is_like(kind, metre) {
        let role = role_of_notes(kind, &clip.notes);
        clip = Clip { place: clip.place, ..Clip::new(&clip.name, role, metre, bars, clip.notes) };
    }
    let loop_bars = map.map_or(bars.min(MOST_BARS), MotifMap::bars);
    let longest = map.and_then(|map| map.options().bars).unwrap_or(MOST_BARS);
    // The other sources repeat under a loop that is a multiple of theirs.
    let grown = bars.next_multiple_of(loop_bars);
    if bars <= loop_bars {
        vec![clip]
    } else if grown <= longest {
        vec![Clip { bars: grown, ..clip }]
    } else {
        clip.cut(loop_bars).into_iter().map(|piece| Clip { first_bar: None, ..piece }).collect()
    }
}
