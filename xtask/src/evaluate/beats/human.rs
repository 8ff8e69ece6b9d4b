//! A MIDI track as a person might play it: never quite on the grid, and with a tempo that wanders.

use std::f64::consts::TAU;

use fastrand::Rng;
use tonotope::music::{EARLY_BEATS, Song, Track};

use crate::soundfont::Note;

pub const EXCERPT_S: f64 = 40.0;
/// The tempo swings this far to either side.
const WANDER: f64 = 0.08;
const JITTER_S: f64 = 0.01;
/// The silence before the first bar line.
const LEAD_S: f64 = 0.2;

pub struct Played {
    pub notes: Vec<Note>,
    /// The second of each beat, and whether it is a bar line.
    pub beats: Vec<(f64, bool)>,
    /// The tempo around which it wanders.
    pub bpm: f64,
}

/// The first stretch of a track in 4/4 that fills an excerpt with no rest of over two bars.
/// It begins with the bar that holds its first note, at or after the beat `from`.
pub fn play(song: &Song, track: &Track, from: f64, random: &mut Rng) -> Option<Played> {
    let bpm_from = |beat: f64| 60.0 * 64.0 / (song.seconds_at(beat + 64.0) - song.seconds_at(beat));
    let bar_of = |beat: f64| ((beat + EARLY_BEATS) / 4.0).floor() * 4.0;
    let (first, start) = (0..track.notes.len()).find_map(|first| {
        let (notes, start) = (&track.notes[first..], bar_of(track.notes[first].beat));
        let end = start + bpm_from(start) / 60.0 * EXCERPT_S / 2.0;
        let rests = notes.windows(2).any(|pair| pair[0].beat < end && pair[1].beat - pair[0].beat > 8.5);
        (notes[0].beat >= from - EARLY_BEATS && !rests && notes.last()?.beat > end).then_some((first, start))
    })?;
    let bpm = bpm_from(start);
    let (cycle_s, phase) = (20.0 + 20.0 * random.f64(), TAU * random.f64());
    let seconds_at = |beat: f64| {
        let even_s = (beat - start) * 60.0 / bpm;
        LEAD_S + even_s + WANDER * cycle_s / TAU * ((TAU * even_s / cycle_s + phase).sin() - phase.sin())
    };
    let (mut notes, mut last_beat, mut slip_s) = (Vec::new(), track.notes[first].beat - 1.0, 0.0);
    for note in &track.notes[first..] {
        if seconds_at(note.beat) > EXCERPT_S || note.beat - last_beat > 8.5 {
            break;
        }
        // The notes of a chord slip together, and a little apart.
        if note.beat - last_beat > EARLY_BEATS {
            slip_s = JITTER_S * normal(random);
        }
        last_beat = note.beat;
        let start_s = (seconds_at(note.beat) + slip_s + 0.3 * JITTER_S * normal(random)).max(0.0);
        let length_s = (seconds_at(note.beat + note.length) - start_s - 2.0 * JITTER_S).max(0.03);
        notes.push(Note { start_s, length_s, key: note.pitch, velocity: note.velocity });
    }
    notes.sort_by(|a, b| a.start_s.total_cmp(&b.start_s));
    let beats =
        (0..=(last_beat - start) as usize).map(|beat| (seconds_at(start + beat as f64), beat % 4 == 0));
    Some(Played { notes, beats: beats.collect(), bpm })
}

fn normal(random: &mut Rng) -> f64 {
    (0..12).map(|_| random.f64()).sum::<f64>() - 6.0
}
