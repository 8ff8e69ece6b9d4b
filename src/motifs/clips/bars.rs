//! Which bars of a file are the clip: not the empty ones before it, a count-in or a closing downbeat.

use super::hints::Corrections;
use crate::motifs::options::MOST_BARS;
use crate::music::{ClipNote, EARLY_BEATS, Metre, nearest_step};

/// Sticks, the metronome's click and bell, the side stick, the pedal hat, cowbell, claves and wood blocks.
const CLICKS: [u8; 10] = [31, 32, 33, 34, 37, 44, 56, 75, 76, 77];
/// A last note makes a bar of its own only if it fills this share of it.
const FILLED_SHARE: f64 = 0.6;
/// A track that ends this near to a bar line, in beats, was made to end there.
const STATED_END_BEATS: f64 = 0.02;

/// A stretch of a file in one metre.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Span {
    /// In bars from the start of the stretch.
    pub first_bar: usize,
    pub bars: usize,
    pub count_in: bool,
    pub pickup: bool,
    pub closing_downbeat: bool,
    /// The file is too long for a clip, but only plays these bars again and again.
    pub is_repeated: bool,
}

/// All that is played in a stretch.
pub(super) struct Stretch<'a> {
    /// In order, and at least one. Beat 0 is a bar line.
    pub notes: &'a [ClipNote],
    /// Where the file ends it.
    pub end_beat: f64,
    pub metre: Metre,
    /// The length of the clips beside it.
    pub usual_bars: Option<usize>,
}

impl Stretch<'_> {
    /// What might be no part of the music goes only if that leaves a usual length.
    pub fn span(&self, corrections: &Corrections) -> Span {
        let first_bar = corrections.first_bar.unwrap_or_else(|| self.first_played_bar());
        let count_in = corrections.first_bar.is_none().then(|| self.count_in_bars(first_bar)).flatten();
        let mut openings = vec![(first_bar, false, false)];
        match count_in {
            Some((bars, true)) => openings = vec![(first_bar + bars, true, false)],
            Some((bars, false)) => openings.push((first_bar + bars, true, false)),
            None => {}
        }
        let (last_opening, counted, _) = openings[openings.len() - 1];
        if corrections.first_bar.is_none() && self.is_pickup(last_opening) {
            openings.push((last_opening + 1, counted, true));
        }
        let mut spans = Vec::new();
        for closing_downbeat in self.endings(last_opening) {
            for &(first_bar, count_in, pickup) in &openings {
                let bars = corrections.bars.unwrap_or_else(|| self.length(first_bar, closing_downbeat));
                spans.push(Span { first_bar, bars, count_in, pickup, closing_downbeat, is_repeated: false });
            }
        }
        let rank = |span: &&Span| match span.bars {
            bars if Some(bars) == self.usual_bars => 0,
            // In a song the cuts should fall on the phrases.
            bars if bars > MOST_BARS + 2 => 3 - usize::from(span.count_in) - usize::from(span.pickup),
            bars if bars.is_power_of_two() => 1,
            _ => 4,
        };
        let span = *spans.iter().min_by_key(rank).unwrap_or(&spans[0]);
        let period = self.period(span).filter(|_| span.bars > MOST_BARS && corrections.bars.is_none());
        period.map_or(span, |bars| Span { bars, is_repeated: true, ..span })
    }

    /// The fewest bars of a loop that gives all of `span`, note for note.
    fn period(&self, span: Span) -> Option<usize> {
        let outline = |first: usize, bars: usize| {
            let step = move |note: &ClipNote| nearest_step(note.beat - first as f64 * self.bar_beats());
            let mut outline: Vec<_> =
                self.in_bars(first, first + bars).iter().map(|note| (step(note), note.pitch)).collect();
            outline.sort_unstable();
            outline
        };
        (1..=MOST_BARS).find(|&bars| {
            let mut later = (span.first_bar..span.first_bar + span.bars).step_by(bars).skip(1);
            later.all(|first| outline(first, bars) == outline(span.first_bar, bars))
        })
    }

    fn bar_beats(&self) -> f64 {
        self.metre.beats_per_bar()
    }

    /// The notes of these bars, with their early downbeat.
    fn in_bars(&self, from: usize, to: usize) -> &[ClipNote] {
        let index = |bar: usize| {
            self.notes.partition_point(|note| note.beat + EARLY_BEATS < bar as f64 * self.bar_beats())
        };
        &self.notes[index(from)..index(to)]
    }

    /// The number of bars up to the last onset.
    fn struck_bars(&self, notes: &[ClipNote]) -> usize {
        notes.last().map_or(0, |note| (note.beat / self.bar_beats()) as usize + 1)
    }

    fn stated_bars(&self) -> Option<usize> {
        let bars = (self.end_beat / self.bar_beats()).round();
        ((self.end_beat - bars * self.bar_beats()).abs() < STATED_END_BEATS).then_some(bars as usize)
    }

    /// The first bar with a note, unless the loop plainly opens with a rest.
    fn first_played_bar(&self) -> usize {
        let struck = self.struck_bars(self.notes);
        let first = (((self.notes[0].beat + EARLY_BEATS) / self.bar_beats()) as usize).min(struck - 1);
        let Some(end) = self.stated_bars().filter(|&end| end == struck) else { return first };
        let whole = self
            .usual_bars
            .filter(|&usual| usual >= end - first)
            .unwrap_or((end - first).next_power_of_two());
        let is_odd_otherwise = self.is_pickup(first)
            || self.count_in_bars(first).is_some()
            || self.endings(first).contains(&true);
        if whole <= MOST_BARS && end.is_multiple_of(whole) && !is_odd_otherwise { end - whole } else { first }
    }

    /// How many bars from `first` on only mark the beat, and whether they surely count in.
    fn count_in_bars(&self, first: usize) -> Option<(usize, bool)> {
        let marks_time = |bar: usize| {
            let (notes, pulse) = (self.in_bars(bar, bar + 1), self.metre.pulse_beats());
            let is_tick = |note: &ClipNote| {
                (note.beat - (note.beat / pulse).round() * pulse).abs() < EARLY_BEATS
                    && note.length <= pulse / 2.0
            };
            // A metronome has another sound for the one.
            notes.len() >= 2
                && notes.iter().all(is_tick)
                && notes.windows(2).all(|pair| pair[1].beat - pair[0].beat > EARLY_BEATS)
                && notes[1..].iter().all(|note| note.pitch == notes[1].pitch)
        };
        let bars = (first..first + 3).take_while(|&bar| marks_time(bar)).count();
        let ticks = self.in_bars(first, first + bars);
        let music = &self.notes[self
            .notes
            .partition_point(|note| note.beat + EARLY_BEATS < (first + bars) as f64 * self.bar_beats())..];
        let is_unused_click = |tick: &ClipNote| {
            CLICKS.contains(&tick.pitch) && music.iter().all(|note| note.pitch != tick.pitch)
        };
        let is_sure = ticks.len() >= 3
            && ticks.iter().all(is_unused_click)
            && self.in_bars(first + bars, first + bars + 1).len() > ticks.len();
        ((1..=2).contains(&bars) && !music.is_empty()).then_some((bars, is_sure))
    }

    fn is_pickup(&self, bar: usize) -> bool {
        let half_way = (bar as f64 + 0.5) * self.bar_beats() - EARLY_BEATS;
        self.in_bars(bar, bar + 1).first().is_some_and(|note| note.beat >= half_way)
            && self.struck_bars(self.notes) > bar + 1
    }

    /// Whether to take the last bar for a closing downbeat, with the likelier answer first.
    fn endings(&self, first_bar: usize) -> Vec<bool> {
        let last = self.struck_bars(self.notes) - 1;
        let strikes = |bar: usize| self.in_bars(bar, bar + 1).chunk_by(ClipNote::is_struck_with).count();
        let (line, closing) = (last as f64 * self.bar_beats(), self.in_bars(last, last + 1));
        if last <= first_bar
            || closing.first().is_none_or(|note| note.beat > line + EARLY_BEATS)
            || strikes(last) > 1
        {
            return vec![false];
        }
        // A part that strikes once a bar has not stopped, unless that chord is cut off.
        let was_busier = strikes(last - 1) > 1;
        let is_cut_off = self.end_beat < line + self.bar_beats() / 2.0;
        let opening = self.in_bars(first_bar, first_bar + 1);
        let starts_again = closing.iter().any(|note| {
            opening
                .iter()
                .any(|first| first.pitch == note.pitch && first.beat < opening[0].beat + EARLY_BEATS)
        });
        match last - first_bar {
            _ if is_cut_off && starts_again => vec![true, false],
            4.. => vec![false, true],
            _ if was_busier => vec![false, true],
            _ => vec![false],
        }
    }

    /// Bars without an onset count up to a usual length, if a note fills them or the track runs through
    /// them. A file that just stops is rounded up from three bars to four, and from seven to eight.
    fn length(&self, first_bar: usize, closing_downbeat: bool) -> usize {
        let struck = self.struck_bars(self.notes).saturating_sub(first_bar).max(1);
        if closing_downbeat {
            return (struck - 1).max(1);
        }
        let end = self.notes.iter().map(ClipNote::end).fold(0.0, f64::max).min(self.end_beat);
        let filled = ((end / self.bar_beats() + 1.0 - FILLED_SHARE) as usize).saturating_sub(first_bar);
        let stated = self.stated_bars().map(|bars| bars.saturating_sub(first_bar));
        let is_usual = |bars: usize| match self.usual_bars {
            Some(usual) if usual == struck => bars == usual,
            _ => {
                bars <= struck.next_power_of_two()
                    || bars.is_power_of_two() && (struck <= 2 || bars == filled)
            }
        };
        let longer = stated
            .into_iter()
            .chain([filled])
            .find(|&bars| (struck..=MOST_BARS).contains(&bars) && is_usual(bars));
        let bars = longer.unwrap_or(struck);
        let is_short_of = |whole: usize| bars + 1 == whole && whole > 2 && Some(bars) != self.usual_bars;
        if stated != Some(bars) && is_short_of(bars.next_power_of_two().min(MOST_BARS)) {
            bars + 1
        } else {
            bars
        }
    }
}

impl Span {
    /// The notes of one part, timed from the first bar, for a loop or else a song. `beat` 0 is the stretch's.
    pub fn cut(self, notes: &[ClipNote], metre: Metre) -> Vec<ClipNote> {
        let (start, beats) =
            (self.first_bar as f64 * metre.beats_per_bar(), self.bars as f64 * metre.beats_per_bar());
        // Only in a loop is a note just ahead of the end the first bar's downbeat.
        let is_cut_off = self.closing_downbeat || self.is_repeated || self.bars > 2 * MOST_BARS;
        let end = beats - if is_cut_off { EARLY_BEATS } else { 0.0 };
        let moved = notes.iter().map(|note| ClipNote { beat: note.beat - start, ..*note });
        let (before, mut kept): (Vec<_>, Vec<_>) =
            moved.filter(|note| note.beat < end).partition(|note| note.beat < 0.0);
        let last_onset = kept.last().map_or(f64::MIN, |note| note.beat);
        let lead_in = if self.pickup { metre.beats_per_bar() } else { EARLY_BEATS };
        for note in before.into_iter().filter(|note| note.beat >= -lead_in) {
            let is_early = note.beat >= -EARLY_BEATS;
            // What leads into the first bar is heard at the end of the last, though a song loses its pickup.
            if is_early || self.bars <= MOST_BARS && note.beat + beats > last_onset + EARLY_BEATS {
                kept.push(ClipNote { beat: (note.beat + beats).min(beats.next_down()), ..note });
            }
        }
        kept.sort_by(ClipNote::by_beat_and_pitch);
        kept
    }
}
