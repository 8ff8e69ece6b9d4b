//! Cuts whole bars off the tape. Never on the audio thread.

use super::tape::{Mark, Tape};
use crate::music::{EARLY_BEATS, Message, Metre, Take, take_of};

/// The last `bars` bars in which anything was sent, leaving out one that is still `playing`.
pub(crate) fn last_bars(tape: &Tape, bars: usize, playing: bool) -> Option<Take> {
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
    let start = bar_of(tape, first_note).map_or(f64::MIN, |(line, _)| line).max(start?);
    Some(cut(&marks, start, end?)).filter(|take| !take.notes.is_empty())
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
        Mark::Bar(metre) if line <= beat + 1e-6 => Some((line, metre)),
        _ => None,
    })
}

fn cut(marks: &[(f64, Mark)], start: f64, end: f64) -> Take {
    // Rounding must not push a downbeat out of its bar.
    let from_start = |beat: f64| ((beat - start) * 1e6).round() / 1e6;
    let messages = marks.iter().filter_map(|&(beat, mark)| match mark {
        Mark::Sent(message) => Some((from_start(beat), message)),
        _ => None,
    });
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
