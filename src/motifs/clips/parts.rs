//! Which tracks and channels are one instrument.

use super::names;
use crate::music::{DRUM_CHANNEL, EARLY_BEATS, MidiNote, Pitches, Track};

/// More channels than a guitar has strings, each with one note at a time, are MPE.
const FEWEST_MPE_CHANNELS: usize = 7;
/// The tracks of one instrument lie together, and are no more than a guitar's strings.
const MOST_STAVES: usize = 6;
/// What is played on neighbouring strings lies no further apart than this, on average.
const STRING_SEMITONES: f32 = 9.0;

/// The tracks, with those of one instrument joined: a channel a note, a channel a string, a track a hand.
pub(super) fn join(tracks: &[Track]) -> Vec<Track> {
    let mut parts = Vec::new();
    for channels in tracks.chunk_by(|a, b| a.number == b.number) {
        parts.extend(join_channels(channels.to_vec()));
    }
    let pitched = parts.iter().filter(|part| !part.drums).count();
    let mut joined: Vec<Track> = Vec::new();
    for part in parts {
        match joined.iter_mut().rev().take(MOST_STAVES).find(|earlier| are_hands(earlier, &part, pitched)) {
            Some(earlier) => absorb(earlier, part),
            None => joined.push(part),
        }
    }
    joined.iter_mut().for_each(sort);
    joined
}

/// Adds the notes of `other`, unsorted.
pub(super) fn absorb(part: &mut Track, other: Track) {
    part.beats.end = part.beats.end.max(other.beats.end);
    part.notes.extend(other.notes);
}

pub(super) fn sort(part: &mut Track) {
    part.notes.sort_by(|a, b| a.beat.total_cmp(&b.beat).then(a.pitch.cmp(&b.pitch)));
}

/// The channels of one track of the file, which may also be a whole band.
fn join_channels(channels: Vec<Track>) -> Vec<Track> {
    let (mut drums, mut pitched): (Vec<_>, Vec<_>) = channels.into_iter().partition(|track| track.drums);
    pitched.sort_by_key(|track| track.program);
    let mut parts = Vec::new();
    for voices in pitched.chunk_by(|a, b| a.program == b.program) {
        let mut all = voices[0].clone();
        voices[1..].iter().for_each(|voice| absorb(&mut all, voice.clone()));
        sort(&mut all);
        if !are_voices(voices, &all) {
            parts.extend_from_slice(voices);
            continue;
        }
        let takes_its_turn = |track: &mut Track| is_mpe_channel_10(track, voices);
        drums.extract_if(.., takes_its_turn).for_each(|track| absorb(&mut all, track));
        parts.push(all);
    }
    parts.extend(drums);
    parts.sort_by_key(|part| part.notes[0].channel);
    parts
}

fn are_voices(voices: &[Track], all: &Track) -> bool {
    let mut means: Vec<f32> = voices.iter().map(|voice| pitches(voice).mean()).collect();
    means.sort_by(f32::total_cmp);
    let are_close = means.windows(2).all(|pair| pair[1] - pair[0] <= STRING_SEMITONES);
    match voices.len() {
        _ if 10 * voices.iter().map(|voice| overlaps(&voice.notes)).sum::<usize>() >= all.notes.len() => {
            all.program.is_some() && !all.name.is_empty()
        }
        FEWEST_MPE_CHANNELS.. => true,
        3.. => are_close || is_one_voice(&all.notes),
        _ => are_close && is_one_voice(&all.notes),
    }
}

/// MPE goes round the channels with no regard for General MIDI's drums.
fn is_mpe_channel_10(track: &Track, voices: &[Track]) -> bool {
    let has_channel_beside = voices.iter().any(|voice| voice.notes[0].channel.abs_diff(DRUM_CHANNEL) == 1);
    let most_notes = voices.iter().map(|voice| voice.notes.len()).max().unwrap_or(0);
    voices.len() > 2
        && has_channel_beside
        && is_one_voice(&track.notes)
        && track.notes.len() <= most_notes + 1
}

/// DAWs put every track on channel 1, so a shared channel tells only where there are just two.
fn are_hands(upper: &Track, lower: &Track, pitched_parts: usize) -> bool {
    let alike = |track: &Track| (track.drums, track.program, track.beats.start);
    let shares_channel = upper.notes[0].channel == lower.notes[0].channel;
    let is_second_staff =
        lower.name.is_empty() && shares_channel && (pitched_parts == 2 || lower.program.is_some());
    upper.number != lower.number
        && !upper.drums
        && alike(upper) == alike(lower)
        && (is_second_staff || names::are_one_instrument(&upper.name, &lower.name))
}

fn is_one_voice(notes: &[MidiNote]) -> bool {
    10 * overlaps(notes) < notes.len()
}

/// How many notes sound on into the next, by more than legato.
fn overlaps(notes: &[MidiNote]) -> usize {
    let overlap = |pair: &&[MidiNote]| {
        pair[0].beat + pair[0].length - pair[1].beat > (pair[0].length / 2.0).min(2.0 * EARLY_BEATS)
    };
    notes.windows(2).filter(overlap).count()
}

fn pitches(track: &Track) -> Pitches {
    track.notes.iter().map(|note| note.pitch).collect()
}
