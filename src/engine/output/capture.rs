//! Cuts whole bars off the tape. Never on the audio thread.

use super::tape::{LoopBar, Mark, Tape};
use crate::engine::time::SAME_BEAT;
use crate::motifs::MOST_LOOP_BARS;
use crate::music::{EARLY_BEATS, Message, Metre, STEP_BEATS, Take, take_of, take_of_parts};

/// Bars read beyond those asked for: a loop that is unfinished, one to round up to, and one more for a
/// hit that was sent in the take but played ahead of it.
const SPARE_BARS: usize = 2 * MOST_LOOP_BARS + 1;

struct Bar {
    line: f64,
    end: f64,
    in_loop: Option<LoopBar>,
    has_notes: bool,
}

/// The last `count` bars in which anything was sent, leaving out one that is still `playing`. Where a
/// motif has played through, they are whole loops of it.
pub(crate) fn last_bars(tape: &Tape, count: usize, playing: bool) -> Option<Take> {
    let marks = last_marks(tape, count + SPARE_BARS);
    let mut bars = bars_in(&marks);
    bars.truncate(bars.len().saturating_sub(playing.into()));
    let bars = whole_loops(&bars, count).or_else(|| sounding(&bars, count))?;
    Some(cut(&marks, bars.first()?.line, bars.last()?.end)).filter(|take| !take.notes.is_empty())
}

/// Oldest first, from `bars` bars before the last note.
fn last_marks(tape: &Tape, bars: usize) -> Vec<(f64, Mark)> {
    let (mut marks, mut lines, mut last_line, mut past_silence) = (Vec::new(), 0, f64::MAX, false);
    for (beat, mark) in tape.newest_first(0) {
        marks.push((beat, mark));
        past_silence |= matches!(mark, Mark::Sent(_, Message::NoteOn { .. }));
        if past_silence && matches!(mark, Mark::Bar(..)) && beat < last_line - SAME_BEAT {
            last_line = beat;
            lines += 1;
        }
        if lines > bars {
            break;
        }
    }
    marks.reverse();
    spread_over_skips(&mut marks);
    marks
}

/// Stretches the bars in which the band waited up to the line on which it came in, at a tempo that keeps
/// their time. Where it waited for two, they share the stretch, so that the tempo at most doubles.
fn spread_over_skips(marks: &mut [(f64, Mark)]) {
    for index in 0..marks.len() {
        let (end, Mark::Skip { beats }) = marks[index] else { continue };
        let is_line = |&(beat, mark): &(f64, Mark), before: f64| {
            matches!(mark, Mark::Bar(..)) && beat < before - SAME_BEAT
        };
        let Some(last) = marks[..index].iter().rposition(|mark| is_line(mark, end)) else { continue };
        let first = marks[..last].iter().rposition(|mark| is_line(mark, marks[last].0));
        let first = first.filter(|&first| matches!(marks[first].1, Mark::Bar(_, None))).unwrap_or(last);
        let start = marks[first].0;
        let stretch = 1.0 + f64::from(beats) / (end - start);
        for (beat, mark) in marks[first..index].iter_mut().filter(|(_, mark)| !matches!(mark, Mark::Bar(..)))
        {
            *beat = start + stretch * (*beat - start);
            if let Mark::Tempo { bpm } = mark {
                *bpm *= stretch as f32;
            }
        }
    }
}

/// The bars and tempos of a whole performance, which may be longer than the tape.
#[derive(Default)]
pub struct Grid {
    marks: Vec<(f64, Mark)>,
    read: u64,
}

impl Grid {
    pub(crate) fn read(&mut self, tape: &Tape) {
        let (first, known) = (std::mem::replace(&mut self.read, tape.written()), self.marks.len());
        self.marks.extend(
            tape.newest_first(first).filter(|(_, mark)| !matches!(mark, Mark::Sent(..) | Mark::Played(_))),
        );
        self.marks[known..].reverse();
    }

    /// A take with no notes, from the engine's first sample on.
    pub fn into_take(mut self) -> Take {
        spread_over_skips(&mut self.marks);
        cut(&self.marks, 0.0, self.marks.iter().fold(0.0, |end, (beat, _)| end.max(beat + STEP_BEATS)))
    }
}

fn bars_in(marks: &[(f64, Mark)]) -> Vec<Bar> {
    let mut bars: Vec<Bar> = Vec::new();
    for &(beat, mark) in marks {
        match mark {
            Mark::Bar(metre, in_loop) => {
                let same = bars.pop_if(|bar| beat - bar.line < SAME_BEAT);
                let has_notes = same.as_ref().is_some_and(|bar| bar.has_notes);
                let in_loop = in_loop.or(same.and_then(|bar| bar.in_loop));
                bars.push(Bar { line: beat, end: beat + metre.beats_per_bar(), in_loop, has_notes });
            }
            Mark::Sent(_, Message::NoteOn { .. }) => {
                if let Some(bar) = bars.iter_mut().rfind(|bar| bar.line <= beat + SAME_BEAT) {
                    bar.has_notes = true;
                }
            }
            _ => {}
        }
    }
    bars
}

/// The last `count` bars, without the empty ones at either end.
fn sounding(bars: &[Bar], count: usize) -> Option<&[Bar]> {
    let end = bars.iter().rposition(|bar| bar.has_notes)? + 1;
    let bars = &bars[end.saturating_sub(count)..end];
    Some(&bars[bars.iter().position(|bar| bar.has_notes)?..])
}

/// At least `count` bars, as far as there are so many, from a loop's first bar to a loop's last.
fn whole_loops(bars: &[Bar], count: usize) -> Option<&[Bar]> {
    let last_played = bars.iter().rposition(|bar| bar.has_notes)?;
    let loop_bars = usize::from(bars[last_played].in_loop?.count);
    let closes = |bar: &Bar| bar.in_loop.is_some_and(|place| place.index + 1 == place.count);
    // The loop that holds the last note may close on empty bars. If it never closed, the one before did.
    let near = last_played.saturating_sub(loop_bars)..bars.len().min(last_played + loop_bars);
    let end = near.start + bars[near].iter().rposition(closes)? + 1;
    let bars = &bars[end.saturating_sub(count.next_multiple_of(loop_bars))..end];
    Some(&bars[bars.iter().position(|bar| bar.in_loop.is_some_and(|place| place.index == 0))?..])
}

/// What was played into the MIDI input since the tape's `first` mark, with beat 0 at the bar line of
/// its first note. An early downbeat lies before the take's bars and a closing one after them, for
/// [`Clip::played`](crate::motifs::Clip::played) to settle.
pub(crate) fn played_since(tape: &Tape, first: u64) -> Option<Take> {
    let played = |(beat, mark)| if let Mark::Played(message) = mark { Some((beat, message)) } else { None };
    let mut messages: Vec<_> = tape.newest_first(first).filter_map(played).collect();
    messages.reverse();
    let mut onsets = messages.iter().filter(|(_, message)| matches!(message, Message::NoteOn { .. }));
    let first_note = onsets.next()?.0;
    let last_note = onsets.next_back().map_or(first_note, |&(beat, _)| beat);

    let (start, metre) = bar_of(tape, first_note + EARLY_BEATS)?;
    let bar = metre.beats_per_bar();
    let beats = ((last_note - start - EARLY_BEATS) / bar).ceil().max(1.0) * bar;
    let mut take =
        take_of(messages.iter().map(|&(beat, message)| (beat - start + bar, message)), beats + 2.0 * bar);
    take.notes.iter_mut().for_each(|note| note.beat -= bar);
    Some(Take { metres: vec![(0.0, metre)], beats, ..take })
}

/// The line and metre of the bar that `beat` is in.
fn bar_of(tape: &Tape, beat: f64) -> Option<(f64, Metre)> {
    tape.newest_first(0).find_map(|(line, mark)| match mark {
        Mark::Bar(metre, _) if line <= beat + SAME_BEAT => Some((line, metre)),
        _ => None,
    })
}

fn cut(marks: &[(f64, Mark)], start: f64, end: f64) -> Take {
    // Rounding must not push a downbeat out of its bar.
    let from_start = |beat: f64| ((beat - start) * 1e6).round() / 1e6;
    let messages = marks.iter().filter_map(|&(beat, mark)| match mark {
        Mark::Sent(part, message) => Some((from_start(beat), part, message)),
        _ => None,
    });
    let mut take = take_of_parts(messages, from_start(end));
    for &(beat, mark) in marks.iter().filter(|(beat, _)| (0.0..take.beats).contains(&from_start(*beat))) {
        match mark {
            Mark::Bar(metre, _) => note_change(&mut take.metres, from_start(beat), metre),
            Mark::Tempo { bpm } => note_change(&mut take.tempos, from_start(beat), bpm.into()),
            _ => {}
        }
    }
    take
}

/// The first value holds from beat 0, and of two on one beat the later counts.
fn note_change<T: PartialEq>(changes: &mut Vec<(f64, T)>, beat: f64, value: T) {
    changes.pop_if(|(last, _)| *last == beat);
    match changes.last() {
        None => changes.push((0.0, value)),
        Some((_, last)) if *last != value => changes.push((beat, value)),
        _ => {}
    }
}
