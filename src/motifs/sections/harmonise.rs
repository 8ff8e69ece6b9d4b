//! A section over the map's loop, with all its parts in one key and on one progression.

use std::sync::Arc;

use crate::motifs::clips::Lineup;
use crate::motifs::{Clip, Moment, Motif, Note, Section};
use crate::music::{ClipNote, Role, STEP_BEATS};
use crate::tonal::Chart;

/// The clips of `section` over `bars`, moved by `semitones`. Those that were not written with the rest
/// follow its chords as they would a progression.
pub(crate) fn looped(section: &Section, bars: usize, semitones: i32) -> Vec<Clip> {
    let chart = section.harmony().looped(bars, semitones).chart;
    let looped = |clip: &Clip| {
        let clip = clip.looped(bars, semitones);
        let stays = section.lineup == Lineup::Written || clip.role == Role::Drums || clip.chart == chart;
        let notes = if stays { clip.notes.clone() } else { moved_onto(&clip, &chart) };
        Clip { notes, chart: chart.clone(), ..clip }
    };
    section.clips.iter().map(looped).collect()
}

fn moved_onto(clip: &Clip, chart: &Chart) -> Vec<ClipNote> {
    let (metre, bar_beats) = (clip.metre, clip.metre.beats_per_bar());
    let written = clip.notes.iter().map(|&note| Note::new(note, 0)).collect();
    let motif = Motif::new(written, clip.role, Arc::new(clip.chart.clone()));
    let pitch = |note: &Note, beat: f64| {
        let (own, over) = (motif.written_over(note, metre), chart.at(beat / bar_beats));
        // A line implies plain triads, and already fits their sevenths and ninths.
        let roots = [own, over].map(|scale| (scale.chord.triad(), scale.chord.bass));
        if clip.role != Role::Chords && roots[0] == roots[1] && own.key.shares_tones_with(over.key) {
            return note.pitch;
        }
        let other_at =
            |beat: f64| Some(chart.at(beat / bar_beats).chord).filter(|&chord| chord != over.chord);
        motif.pitch_at(note, metre, Moment::new(beat, over, metre, other_at))
    };
    let mut notes: Vec<ClipNote> = Vec::new();
    for note in motif.notes() {
        let mut sounding = ClipNote { pitch: pitch(note, note.grid_beat), ..note.into() };
        let end = if clip.role == Role::Lead {
            0.0
        } else {
            (sounding.end() - ClipNote::ENDING_BEATS).min(clip.beats())
        };
        let next_change = |&beat: &f64| Some(chart.progression.next_change(beat / bar_beats)? * bar_beats);
        let changes = std::iter::successors(Some(note.grid_beat), next_change).skip(1);
        for beat in
            changes.map(|beat| (beat / STEP_BEATS).round() * STEP_BEATS).take_while(|&beat| beat < end)
        {
            if pitch(note, beat) != sounding.pitch && beat > sounding.beat {
                notes.push(ClipNote { length: beat - sounding.beat, ..sounding });
                sounding =
                    ClipNote { beat, length: sounding.end() - beat, pitch: pitch(note, beat), ..sounding };
            }
        }
        notes.push(sounding);
    }
    // Revoicing can bring two voices onto one pitch.
    notes.sort_by(|a, b| a.pitch.cmp(&b.pitch).then(a.beat.total_cmp(&b.beat)));
    notes.dedup_by(|later, earlier| {
        later.pitch == earlier.pitch && later.beat - earlier.beat < STEP_BEATS / 4.0
    });
    notes.sort_by(ClipNote::by_beat_and_pitch);
    notes
}
