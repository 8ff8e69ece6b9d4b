//! A file in stretches of one metre, each with the bars of it that are music.

use super::bars::Span;
use crate::music::{ClipNote, EARLY_BEATS, Metre, MidiNote, Song, Track};

/// The bars of a stretch in one metre that are music.
#[derive(Debug, Clone)]
pub(super) struct Passage {
    /// The beats of the file that the stretch covers, from a bar line.
    pub beats: std::ops::Range<f64>,
    /// The file's bars before the stretch.
    pub bars_before: usize,
    pub metre: Metre,
    /// Recorders write 1/4 when they know the beats but not the bars.
    pub unbarred: bool,
    pub span: Span,
}

impl Passage {
    /// Timed from the start of the stretch, with the early downbeat that opens it.
    pub fn notes_of(&self, track: &Track) -> Vec<ClipNote> {
        let index = |beat: f64| track.notes.partition_point(|note| note.beat < beat - EARLY_BEATS);
        let moved = |note: &MidiNote| ClipNote { beat: note.beat - self.beats.start, ..note.into() };
        track.notes[index(self.beats.start)..index(self.beats.end)].iter().map(moved).collect()
    }

    /// Those of the stretch's `notes` that are music, timed as in the file.
    pub fn kept(&self, notes: &[ClipNote]) -> Vec<ClipNote> {
        let start = self.beats.start + self.span.first_bar as f64 * self.metre.beats_per_bar();
        self.span
            .cut(notes, self.metre)
            .iter()
            .map(|note| ClipNote { beat: note.beat + start, ..*note })
            .collect()
    }
}

/// The song divided where the metre changes, or another pattern of a type 2 file begins.
pub(super) fn stretches(song: &Song) -> Vec<Passage> {
    let mut metres = song.metres.clone();
    // One short opening bar is a pickup, which ends where a full bar would.
    if let [(_, pickup), (downbeat, metre), ..] = metres[..]
        && downbeat <= pickup.beats_per_bar()
        && downbeat < metre.beats_per_bar()
        && song.notes().any(|note| note.beat >= downbeat)
    {
        metres.remove(0);
        metres[0].0 = downbeat - metre.beats_per_bar();
    }
    let patterns = song.tracks.iter().map(|track| track.beats.start).filter(|&beat| beat > 0.0);
    let mut starts: Vec<f64> = metres.iter().map(|&(beat, _)| beat).chain(patterns).collect();
    starts.sort_by(f64::total_cmp);
    starts.dedup();
    let mut bars_before = 0;
    let stretch = |(index, &start): (usize, &f64)| {
        let written = metres[metres.partition_point(|&(beat, _)| beat <= start) - 1].1;
        let metre = if written.numerator == 1 { Metre::COMMON } else { written };
        let end = starts.get(index + 1).copied().unwrap_or(f64::INFINITY);
        let passage = Passage {
            beats: start..end,
            bars_before,
            metre,
            unbarred: written.numerator == 1,
            span: Span::default(),
        };
        bars_before = bars_before.saturating_add(((end - start) / metre.beats_per_bar()).ceil() as usize);
        passage
    };
    starts.iter().enumerate().map(stretch).collect()
}
