//! Cuts whole bars off the tape. Never on the audio thread.

use super::message::take_of;
use super::tape::{Mark, Tape};
use super::Message;
use crate::files::midi::{Metre, Take};

/// A note this far ahead of a bar line belongs to the next bar.
const EARLY_BEATS: f64 = 0.125;

/// The last `bars` bars in which anything was sent, leaving out one that is still `playing`.
pub(super) fn last_bars(tape: &Tape, bars: usize, playing: bool) -> Option<Take> {
    let mut marks = Vec::new();
    let (mut end, mut start) = (None, None);
    let (mut last_note, mut first_note, mut lines_seen, mut bars_taken) = (None, 0.0, 0, 0);
    for (beat, mark) in tape.newest_first(0) {
        marks.push((beat, mark));
        match mark {
            Mark::Sent(Message::NoteOn { .. }) if bars_taken < bars => {
                last_note.get_or_insert(beat);
                first_note = beat;
            }
            Mark::Bar(_) if start == Some(beat) => {}
            // One bar more is read, for a hit that was sent in the take but played ahead of it.
            Mark::Bar(_) if bars_taken == bars => break,
            Mark::Bar(metre) => {
                lines_seen += 1;
                let unfinished = playing && lines_seen == 1;
                if last_note.is_some_and(|note| note >= beat) && !unfinished {
                    end.get_or_insert(beat + metre.beats_per_bar());
                    bars_taken += 1;
                    start = Some(beat);
                }
            }
            _ => {}
        }
    }
    marks.reverse();
    // Empty bars ahead of the first note are left out.
    let start = bar_before(&marks, first_note).map_or(f64::MIN, |(line, _)| line).max(start?);
    Some(cut(&marks, start, end?, |mark| if let Mark::Sent(message) = mark { Some(message) } else { None }))
}

/// What was played into the MIDI input since the tape's `first` mark, from the bar of its first note.
/// A first note that is a little early lands on beat 0.
pub(super) fn played_since(tape: &Tape, first: u64) -> Option<Take> {
    let played = |mark| if let Mark::Played(message) = mark { Some(message) } else { None };
    let onset = |(beat, mark)| matches!(played(mark), Some(Message::NoteOn { .. })).then_some(beat);
    let onsets: Vec<f64> = tape.newest_first(first).filter_map(onset).collect();
    let (&last_note, &first_note) = (onsets.first()?, onsets.last()?);
    let mut marks: Vec<_> = tape.newest_first(0).collect();
    marks.reverse();
    let (start, _) = bar_before(&marks, first_note + EARLY_BEATS)?;
    for (beat, mark) in &mut marks {
        if played(*mark).is_some() && *beat >= first_note {
            *beat = beat.max(start);
        }
    }
    // A downbeat that is played again as the loop closes begins no bar of its own.
    let (last_line, metre) = bar_before(&marks, (last_note - EARLY_BEATS).max(start))?;
    let end = last_line + metre.beats_per_bar();
    let in_time = |&(beat, mark): &(f64, Mark)| onset((beat, mark)).is_none() || beat < end - EARLY_BEATS;
    marks.retain(in_time);
    Some(cut(&marks, start, end, played))
}

/// The line and metre of the bar that `beat` is in.
fn bar_before(marks: &[(f64, Mark)], beat: f64) -> Option<(f64, Metre)> {
    marks.iter().rev().find_map(|&(line, mark)| match mark {
        Mark::Bar(metre) if line <= beat + 1e-6 => Some((line, metre)),
        _ => None,
    })
}

fn cut(marks: &[(f64, Mark)], start: f64, end: f64, message: impl Fn(Mark) -> Option<Message>) -> Take {
    // Rounding must not push a downbeat out of its bar.
    let from_start = |beat: f64| ((beat - start) * 1e6).round() / 1e6;
    let messages = marks.iter().filter_map(|&(beat, mark)| Some((from_start(beat), message(mark)?)));
    let mut take = take_of(messages, from_start(end));
    for &(beat, mark) in marks.iter().filter(|(beat, _)| (0.0..take.beats).contains(&from_start(*beat))) {
        match mark {
            Mark::Bar(metre) => note_change(&mut take.metres, from_start(beat), metre),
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
