//! The tempo of a clip whose file does not know it, as transcribers write every one at 120.

use crate::music::{DEFAULT_BPM, MidiNote, STEP_BEATS, Song, Track};

/// Fewer onsets fit some tempo by chance, and more are a song, whose tempo drifts.
const ONSETS: std::ops::RangeInclusive<usize> = 10..=400;
/// Onsets at random lie this far from a sixteenth, on average and with this spread, in beats.
const CHANCE_MISS: (f64, f64) = (0.0625, 0.036);
/// A tempo must beat chance by this many standard errors, since 140 are tried.
const SIGNIFICANCE: f64 = 4.5;
/// Onsets that agree less than this with every division of the beat are off the grid.
const LEAST_PULSE: f64 = 0.45;

pub(super) enum Tempo {
    /// The file's beats are the music's.
    OnTheGrid,
    /// The music's beats pass at this many a minute.
    Found(f64),
    OffTheGrid,
}

pub(super) fn is_default(song: &Song) -> bool {
    song.tempos == [(0.0, DEFAULT_BPM)]
}

/// `named_bpm` is the tempo in the file's name.
pub(super) fn of(song: &Song, named_bpm: Option<f64>) -> Tempo {
    let mut onsets: Vec<f64> = song.notes().map(|note| note.beat).collect();
    onsets.sort_by(f64::total_cmp);
    onsets.dedup_by(|later, earlier| *later - *earlier < STEP_BEATS / 2.0 - 1e-3);
    if !is_default(song) || !ONSETS.contains(&onsets.len()) || has_pulse(&onsets) {
        return Tempo::OnTheGrid;
    }
    let count = onsets.len() as f64;
    let miss = |bpm: f64, grid_beats: f64| {
        let steps = onsets.iter().map(|beat| beat * bpm / DEFAULT_BPM / grid_beats);
        steps.map(|step| (step - step.round()).abs() * grid_beats).sum::<f64>() / count
    };
    let fits =
        |&bpm: &f64| miss(bpm, STEP_BEATS) < CHANCE_MISS.0 - SIGNIFICANCE * CHANCE_MISS.1 / count.sqrt();
    // Several tempos may fit: the one with most notes on its beats and eighths, and whole phrases, is meant.
    let oddness = |bpm: f64| {
        let bars =
            (onsets[onsets.len() - 1] * bpm / DEFAULT_BPM / song.metres[0].1.beats_per_bar()) as usize + 1;
        let from_default = (bpm / DEFAULT_BPM).ln().abs();
        8.0 * miss(bpm, STEP_BEATS)
            + miss(bpm, 0.5)
            + 0.1 * f64::from(!bars.is_power_of_two())
            + 0.5 * from_default
    };
    let tried = (60..=200).map(f64::from).filter(fits).min_by(|&a, &b| oddness(a).total_cmp(&oddness(b)));
    match named_bpm.filter(fits).or(tried) {
        Some(DEFAULT_BPM) => Tempo::OnTheGrid,
        Some(bpm) => Tempo::Found(bpm),
        None => Tempo::OffTheGrid,
    }
}

/// Whether the onsets keep to beats, eighths, sixteenths or triplets, or else come round with the beat as
/// swung notes and rolls do.
fn has_pulse(onsets: &[f64]) -> bool {
    let agreement = |per_beat: f64| {
        let turns = onsets.iter().map(|beat| (std::f64::consts::TAU * beat * per_beat).sin_cos());
        let (sines, cosines) = turns.fold((0.0, 0.0), |sums, turn| (sums.0 + turn.0, sums.1 + turn.1));
        f64::hypot(sines, cosines) / onsets.len() as f64
    };
    let beats = onsets[onsets.len() - 1].floor() - onsets[0].floor() + 1.0;
    let struck_beats = onsets.iter().filter(|beat| (*beat - beat.round()).abs() < 0.03).count();
    [1.0, 2.0, 3.0, 4.0, 6.0].into_iter().any(|per_beat| agreement(per_beat) >= LEAST_PULSE)
        || struck_beats as f64 >= 0.6 * beats
}

/// The song with every note at the same second, counted in beats of this tempo.
pub(super) fn retimed(song: &Song, bpm: f64) -> Song {
    // A file's ticks have rounded the times, so a note within half a tick of the grid was on it.
    let beat = |old: f64| {
        let beat = song.seconds_at(old) * bpm / 60.0;
        let on_grid = (beat * 12.0).round() / 12.0;
        if (beat - on_grid).abs() < 0.005 { on_grid } else { beat }
    };
    let note = |note: &MidiNote| {
        let length = (song.seconds_at(note.beat + note.length) - song.seconds_at(note.beat)) * bpm / 60.0;
        MidiNote { beat: beat(note.beat), length, ..*note }
    };
    let track = |track: &Track| Track {
        beats: beat(track.beats.start)..beat(track.beats.end),
        notes: track.notes.iter().map(note).collect(),
        ..track.clone()
    };
    let metres = song.metres.iter().map(|&(at, metre)| (beat(at), metre)).collect();
    let mut retimed =
        Song::new(song.tracks.iter().map(track).collect(), vec![(0.0, bpm)], metres, Vec::new());
    retimed.controls = song.controls.iter().map(|&(at, message)| (beat(at), message)).collect();
    retimed
}
