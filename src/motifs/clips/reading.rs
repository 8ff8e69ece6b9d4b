//! MIDI files and folders as clips: one for each part and stretch in one metre.

use std::path::PathBuf;

use super::drums;
use crate::files::{self, FileError, midi};
use crate::motifs::options::MOST_BARS;
use crate::motifs::{Clip, ClipNote, Kind, LeftOut};
use crate::music::{Metre, Song, Track};
use crate::som::Progress;
use crate::tonal::Key;

/// About a thousand songs, of which a map holds a few dozen bars.
const MOST_NOTES_READ: usize = 2_000_000;

/// The clips in these files and folders, and the files in the folders that could not be used.
///
/// A file that was named and cannot be read is an error. `kind` overrides the guess at which parts
/// are drums.
pub fn read_clips(
    paths: &[PathBuf],
    kind: Option<Kind>,
    progress: &Progress,
) -> Result<(Vec<Clip>, Vec<LeftOut>), FileError> {
    let (mut clips, mut unused, mut notes) = (Vec::new(), Vec::new(), 0);
    for (index, path) in paths.iter().enumerate() {
        let files::Found { files: found, skipped } = files::find_some(path, midi::EXTENSIONS, "MIDI")?;
        unused.extend(skipped);
        for (done, file) in found.iter().enumerate() {
            let share = (index as f32 + done as f32 / found.len() as f32) / paths.len() as f32;
            progress.report(share).map_err(|cancelled| FileError::new(file, cancelled))?;
            match midi::read(file) {
                Ok(song) if song.tracks.is_empty() => unused.push(FileError::new(file, "has no notes")),
                Ok(song) => {
                    notes += song.notes().count();
                    clips.extend(Clip::of_song(&files::stem(file), &song, kind));
                }
                Err(error) if file == path => return Err(error),
                Err(error) => unused.push(error),
            }
            if notes > MOST_NOTES_READ {
                let cause = format!("has more than the limit of {MOST_NOTES_READ} notes; choose fewer files");
                return Err(FileError::new(path, cause));
            }
        }
    }
    if clips.is_empty() && !unused.is_empty() {
        return Err(unused.swap_remove(0));
    }
    let left_out = |FileError { path, cause }| LeftOut { what: path.display().to_string(), why: cause };
    Ok((clips, unused.into_iter().map(left_out).collect()))
}

impl Clip {
    /// A song of one part gives its clips `name`; otherwise each part adds its own.
    pub fn of_song(name: &str, song: &Song, kind: Option<Kind>) -> Vec<Self> {
        let parts = parts(name, song, kind);
        let pitched =
            parts.iter().filter(|(_, kind)| *kind == Kind::Pitched).flat_map(|(part, _)| &part.notes);
        let key = Key::of_notes(pitched.map(|note| (note.pitch, note.length)));
        let mut clips = Vec::new();
        for (index, (part, kind)) in parts.iter().enumerate() {
            let name = match (parts.len(), part.name.as_str()) {
                (1, _) => name.to_owned(),
                (_, "") => format!("{name} part {}", index + 1),
                (_, part) => format!("{name} {part}"),
            };
            clips.extend(
                passages(&name, part, *kind, &song.metres).into_iter().map(|clip| Self { key, ..clip }),
            );
        }
        clips
    }
}

/// Drum tracks that play together are one part, since a kit is often written one drum a track.
fn parts(file_name: &str, song: &Song, kind: Option<Kind>) -> Vec<(Track, Kind)> {
    let (mut parts, mut last_kit) = (Vec::<(Track, Kind)>::new(), None::<usize>);
    for part in &song.tracks {
        let kind = kind.unwrap_or_else(|| drums::kind_of(part, file_name));
        match last_kit.map(|index| &mut parts[index].0) {
            Some(kit) if kind == Kind::Drums && kit.beats.start == part.beats.start => {
                (kit.name, kit.beats.end) = ("drums".to_owned(), kit.beats.end.max(part.beats.end));
                kit.notes.extend(&part.notes);
            }
            _ => {
                last_kit = (kind == Kind::Drums).then_some(parts.len()).or(last_kit);
                parts.push((part.clone(), kind));
            }
        }
    }
    parts.iter_mut().for_each(|(part, _)| part.notes.sort_by(|a, b| a.beat.total_cmp(&b.beat)));
    parts
}

/// The part, divided where the metre changes.
fn passages(name: &str, part: &Track, kind: Kind, metres: &[(f64, Metre)]) -> Vec<Clip> {
    let mut metres = &metres[metres.partition_point(|&(beat, _)| beat <= part.beats.start) - 1..];
    let mut start = part.beats.start;
    // One short opening bar is a pickup, which ends where a full bar would.
    if let [(_, pickup), (downbeat, metre), ..] = *metres
        && downbeat - start <= pickup.beats_per_bar()
        && downbeat - start < metre.beats_per_bar()
        && part.notes.last().is_some_and(|note| note.beat >= downbeat)
    {
        (metres, start) = (&metres[1..], downbeat - metre.beats_per_bar());
    }
    let (mut clips, mut rest, mut first_bar) = (Vec::new(), &part.notes[..], 0);
    let mut index = 0;
    while !rest.is_empty() {
        // Recorders write 1/4 when they know the beats but not the bars.
        let unbarred = metres[index].1.numerator == 1;
        let metre = if unbarred { Metre::COMMON } else { metres[index].1 };
        let change = metres.get(index + 1).map_or(f64::INFINITY, |&(beat, _)| beat);
        let (notes, later) = rest.split_at(rest.partition_point(|note| note.beat < change));
        if let Some(last) = notes.last() {
            let bar = metre.beats_per_bar();
            let end = notes.iter().map(|note| note.beat + note.length).fold(part.beats.end, f64::max);
            let bars = length_in_bars((last.beat - start) / bar, (end.min(change) - start) / bar);
            let notes = notes.iter().map(|note| ClipNote { beat: note.beat - start, ..note.into() });
            let first_bar = (notes.len() < part.notes.len()).then_some(first_bar);
            clips.push(Clip { first_bar, unbarred, ..Clip::new(name, kind, metre, bars, notes.collect()) });
        }
        if !later.is_empty() {
            first_bar += ((change - start) / metre.beats_per_bar()).ceil() as usize;
        }
        (rest, start, index) = (later, change, index + 1);
    }
    clips
}

/// Closing bars without an onset count if they make a usual length. A last note that rings over
/// the bar line adds no bar, nor does a track that ends with the rest of the song.
fn length_in_bars(last_onset_bars: f64, end_bars: f64) -> usize {
    const RINGING_BARS: f64 = 0.125;
    let struck = last_onset_bars as usize + 1;
    let sounding = (end_bars - RINGING_BARS).ceil() as usize;
    let usual = sounding.is_power_of_two() || (end_bars - sounding as f64).abs() < 0.01;
    if usual && (struck..=MOST_BARS).contains(&sounding) { sounding } else { struck }
}
