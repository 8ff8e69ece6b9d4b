//! The one reading of a MIDI file: its parts and their roles, its bars, key and tempo.

use std::borrow::Cow;
use std::path::PathBuf;

use super::bars::Stretch;
use super::hints::{Corrections, Neighbours};
use super::passage::{Passage, stretches};
use super::section::{Origin, Section};
use super::tempo::{self, Tempo};
use super::{Clip, PartChoice, TrackUse, keyswitches, names, parts, roles};
use crate::motifs::options::MOST_BARS;
use crate::music::{ClipNote, DRUM_CHANNEL, Pitches, Role, Song, Track};
use crate::tonal::{Arrangement, Chart, Key, Progression};

// What other evidence adds to a key's fit, which is about 1. Only notes in quite another key outweigh a name.
const NAMED_KEY_FIT: f32 = 0.35;
const NEIGHBOURS_KEY_FIT: f32 = 0.1;

#[derive(Debug, Clone)]
pub struct Reading {
    pub name: String,
    /// Where it was read from, if it was found among files.
    pub path: Option<PathBuf>,
    /// A track for each part. Drums are on channel 10, and nothing else is.
    song: Song,
    /// For each of the song's tracks.
    parts: Vec<Part>,
    /// The tracks that play in no passage.
    spare_tracks: Vec<Track>,
    passages: Vec<Passage>,
    key: Option<Key>,
    key_is_given: bool,
    bpm: f64,
    remarks: Vec<String>,
}

#[derive(Debug, Clone, Copy)]
struct Part {
    role: Role,
    role_is_guessed: bool,
    keyswitches: Pitches,
}

/// What a file was taken for, to tell the musician.
#[derive(Debug, Clone, PartialEq)]
pub struct Decision {
    pub name: String,
    pub roles: Vec<Role>,
    pub key: Option<Key>,
    pub bpm: f64,
    /// Counted from 0.
    pub first_bar: usize,
    pub bars: usize,
    /// What was changed, or looks wrong.
    pub remarks: Vec<String>,
}

impl Reading {
    /// `name` is the file's, without its ending.
    pub fn new(name: &str, song: &Song, corrections: &Corrections) -> Self {
        Self::beside(name, song, corrections, &Neighbours::default())
    }

    pub(super) fn beside(
        name: &str,
        song: &Song,
        corrections: &Corrections,
        neighbours: &Neighbours,
    ) -> Self {
        let (mut song, mut remarks) = (Cow::Borrowed(song), Vec::new());
        match corrections.bpm.map_or_else(|| tempo::of(&song, names::bpm(name)), Tempo::Found) {
            Tempo::OnTheGrid => {}
            Tempo::Found(bpm) => {
                remarks.push(format!("read at {bpm} BPM, not the file's {:.0}", song.tempos[0].1));
                song = Cow::Owned(tempo::retimed(&song, bpm));
            }
            Tempo::OffTheGrid => {
                remarks.push("the notes are off the grid; give their tempo with --bpm".to_owned())
            }
        }
        let bpm = names::bpm(name)
            .filter(|_| tempo::is_default(&song) && remarks.is_empty())
            .unwrap_or(song.tempos[0].1);
        let mut song = song.into_owned();
        let parts = assign_roles(&mut song, name, corrections, neighbours);
        let key_is_given = corrections.key.is_some();
        let mut reading = Self {
            name: name.to_owned(),
            path: None,
            song,
            parts,
            spare_tracks: Vec::new(),
            passages: Vec::new(),
            key: None,
            key_is_given,
            bpm,
            remarks,
        };
        reading.passages = reading.find_passages(corrections, neighbours);
        reading.set_spare_tracks_aside();
        reading.key = reading.find_key(neighbours).map(|found| corrections.key.unwrap_or(found));
        reading
    }

    /// A track for each part.
    pub fn song(&self) -> &Song {
        &self.song
    }

    /// The whole file as it would arrive at a MIDI input, if its drums were on channel 10 and nothing else was.
    pub fn as_input(&self) -> Song {
        let mut song = self.song.clone();
        song.tracks.extend_from_slice(&self.spare_tracks);
        song
    }

    /// What there is to hear of the harmony: the song without its keyswitches.
    pub fn music(&self) -> Song {
        let mut song = self.song.clone();
        for (track, part) in song.tracks.iter_mut().zip(&self.parts) {
            track.notes.retain(|note| !part.keyswitches.has(note.pitch));
        }
        song
    }

    /// `None` if it has only drums.
    pub fn key(&self) -> Option<Key> {
        self.key
    }

    pub fn bpm(&self) -> f64 {
        self.bpm
    }

    pub(super) fn bars(&self) -> usize {
        self.passages.iter().map(|passage| passage.span.bars).sum()
    }

    pub fn decision(&self) -> Decision {
        let mut remarks = self.remarks.clone();
        let (first, last) = (self.passages.first(), self.passages.last());
        let cuts = [
            (first.is_some_and(|passage| passage.span.count_in), "count-in left out"),
            (first.is_some_and(|passage| passage.span.pickup), "starts after its pickup"),
            (last.is_some_and(|passage| passage.span.closing_downbeat), "closing downbeat left out"),
            (last.is_some_and(|passage| passage.span.is_repeated), "its repeats left out"),
            (self.parts.iter().any(|part| !part.keyswitches.is_empty()), "keyswitches kept as they are"),
        ];
        remarks
            .extend(cuts.into_iter().filter(|&(was_made, _)| was_made).map(|(_, remark)| remark.to_owned()));
        Decision {
            name: self.name.clone(),
            roles: self.parts.iter().map(|part| part.role).collect(),
            key: self.key,
            bpm: self.bpm,
            first_bar: first.map_or(0, |passage| passage.bars_before + passage.span.first_bar),
            bars: self.bars(),
            remarks,
        }
    }

    /// What `choice` makes of each of its tracks.
    pub fn tracks(&self, choice: &PartChoice) -> Vec<TrackUse> {
        choice.uses(&self.song.tracks, &self.parts.iter().map(|part| part.role).collect::<Vec<_>>())
    }

    /// With the best track for each role.
    pub fn sections(&self) -> Vec<Section> {
        self.sections_of(&PartChoice::default())
    }

    /// One for each passage, under the file's name. Tracks that all have one role are loose clips, and
    /// where there are several, each adds its own name.
    pub fn sections_of(&self, choice: &PartChoice) -> Vec<Section> {
        let all = self.song.tracks.iter().zip(&self.parts).zip(self.tracks(choice));
        let used: Vec<_> = all.filter(|(_, usage)| usage.is_used).collect();
        let is_band = used.iter().any(|(_, usage)| usage.role != used[0].1.role);
        let mut sections = Vec::new();
        for passage in &self.passages {
            let (chart, span) = (self.chart(passage), passage.span);
            let first_bar = passage.bars_before + span.first_bar;
            let mut clips = Vec::new();
            for ((track, part), TrackUse { name, role, .. }) in &used {
                let all = passage.notes_of(track);
                let notes = span.cut(&part.played(&all), passage.metre);
                if notes.is_empty() {
                    continue;
                }
                let is_whole = all.len() == track.notes.len() && (span.bars <= MOST_BARS || first_bar == 0);
                let origin = Origin {
                    first_bar: (!is_whole).then_some(first_bar),
                    unbarred: passage.unbarred,
                    key_is_given: self.key_is_given,
                    role_is_guessed: part.role_is_guessed,
                };
                let name = match used.len() {
                    1 => self.name.clone(),
                    _ if is_band => name.clone(),
                    _ => format!("{} {name}", self.name),
                };
                let clip = Clip::charted(&name, *role, passage.metre, span.bars, notes, chart.clone());
                clips.push((Clip { keyswitches: part.switched(&all, passage), ..clip }, origin));
            }
            if !is_band {
                sections.extend(clips.into_iter().map(|(clip, origin)| Section { origin, ..clip.into() }));
            } else if let Some(origin) =
                clips.iter().map(|&(_, origin)| origin).max_by_key(|origin| origin.first_bar)
            {
                let clips = clips.into_iter().map(|(clip, _)| clip).collect();
                sections.push(Section { origin, ..Section::new(&self.name, clips) });
            }
        }
        sections
    }

    /// The chords of all its bars, one passage after another. `None` if it has only drums.
    pub fn progression(&self) -> Option<Progression> {
        let (mut changes, mut bars) = (Vec::new(), 0);
        for passage in self.passages.iter().filter(|_| self.key.is_some()) {
            let chart = self.chart(passage);
            changes
                .extend(chart.progression.changes().iter().map(|&(bar, chord)| (bar + bars as f64, chord)));
            bars += passage.span.bars;
        }
        Progression::new(changes, bars.min(Progression::MOST_BARS))
    }

    /// The pitched notes with their lengths, in order.
    pub(super) fn tones(&self) -> Vec<ClipNote> {
        let parts = self.song.tracks.iter().zip(&self.parts).filter(|(_, part)| part.role != Role::Drums);
        let mut notes: Vec<ClipNote> = parts
            .flat_map(|(track, part)| self.passages.iter().map(move |passage| (passage, track, part)))
            .flat_map(|(passage, track, part)| passage.kept(&part.played(&passage.notes_of(track))))
            .collect();
        notes.sort_by(ClipNote::by_beat_and_pitch);
        notes
    }

    fn chart(&self, passage: &Passage) -> Chart {
        let mut arrangement = Arrangement::default();
        for (track, part) in self.song.tracks.iter().zip(&self.parts) {
            arrangement
                .add(part.role, &passage.span.cut(&part.played(&passage.notes_of(track)), passage.metre));
        }
        let key = self.key.unwrap_or_default();
        Chart { key, progression: arrangement.progression(key, passage.metre, passage.span.bars) }
    }

    fn find_passages(&self, corrections: &Corrections, neighbours: &Neighbours) -> Vec<Passage> {
        let mut passages = Vec::new();
        for mut passage in stretches(&self.song) {
            let parts = self.song.tracks.iter().zip(&self.parts);
            let mut notes: Vec<ClipNote> =
                parts.flat_map(|(track, part)| part.played(&passage.notes_of(track))).collect();
            notes.sort_by(ClipNote::by_beat_and_pitch);
            let ends = self.song.tracks.iter().map(|track| track.beats.end);
            let end_beat = ends.fold(0.0, f64::max).min(passage.beats.end) - passage.beats.start;
            let first_bar = corrections.first_bar.and_then(|bar| bar.checked_sub(passage.bars_before));
            let starts_in_time =
                |note: &ClipNote| note.beat >= first_bar.unwrap_or(0) as f64 * passage.metre.beats_per_bar();
            if notes.iter().any(starts_in_time) && (corrections.bars.is_none() || passages.is_empty()) {
                let stretch =
                    Stretch { notes: &notes, end_beat, metre: passage.metre, usual_bars: neighbours.bars };
                passage.span = stretch.span(&Corrections { first_bar, ..*corrections });
                passages.push(passage);
            }
        }
        passages
    }

    /// A count-in often has a track to itself.
    fn set_spare_tracks_aside(&mut self) {
        let all = std::mem::take(&mut self.song.tracks).into_iter().zip(std::mem::take(&mut self.parts));
        let plays = |(track, part): &(Track, Part)| {
            self.passages
                .iter()
                .any(|passage| !passage.kept(&part.played(&passage.notes_of(track))).is_empty())
        };
        let (playing, spare): (Vec<_>, Vec<_>) = all.partition(plays);
        self.spare_tracks = spare.into_iter().map(|(track, _)| track).collect();
        (self.song.tracks, self.parts) = playing.into_iter().unzip();
    }

    /// A loop opens on its tonic. A tune ends on it, has enough notes to tell by, and a title for its name.
    fn find_key(&self, neighbours: &Neighbours) -> Option<Key> {
        let (notes, bars) = (self.tones(), self.bars());
        let opening = lowest_at_first(&notes)?;
        if bars > MOST_BARS {
            // The bass comes last among notes that begin together, since it is the one that ends on the tonic.
            let falling = notes.chunk_by(ClipNote::is_struck_with).flat_map(|strike| strike.iter().rev());
            return Some(Key::of_notes(falling.map(|note| (note.pitch, note.length))));
        }
        let names = [self.name.as_str(), &neighbours.folder_name].map(names::keys);
        let named = names.into_iter().find(|keys| !keys.is_empty()).unwrap_or_default();
        let evidence = |key: Key| {
            let is_neighbours = neighbours.key.is_some_and(|theirs| theirs.shares_tones_with(key));
            NAMED_KEY_FIT * f32::from(named.contains(&key)) + NEIGHBOURS_KEY_FIT * f32::from(is_neighbours)
        };
        let heard = notes.iter().map(|note| (note.pitch, note.length));
        Some(Key::likeliest([(opening, 0.0)].into_iter().chain(heard), evidence))
    }
}

/// The lowest note of the first strike.
fn lowest_at_first(notes: &[ClipNote]) -> Option<u8> {
    notes.chunk_by(ClipNote::is_struck_with).next()?.iter().map(|note| note.pitch).min()
}

impl Part {
    fn played(self, notes: &[ClipNote]) -> Vec<ClipNote> {
        notes.iter().filter(|note| !self.keyswitches.has(note.pitch)).copied().collect()
    }

    /// The keyswitches of a passage. The last one before it still holds, so it moves onto the first beat.
    fn switched(self, notes: &[ClipNote], passage: &Passage) -> Vec<ClipNote> {
        let start = passage.span.first_bar as f64 * passage.metre.beats_per_bar();
        let switches: Vec<ClipNote> =
            notes.iter().filter(|note| self.keyswitches.has(note.pitch)).copied().collect();
        Clip::switches_within(&switches, start, passage.span.bars as f64 * passage.metre.beats_per_bar())
    }
}

/// Leaves the song a track for each part. Drum tracks are one, since a kit is often written a drum a track.
fn assign_roles(
    song: &mut Song,
    name: &str,
    corrections: &Corrections,
    neighbours: &Neighbours,
) -> Vec<Part> {
    let tracks = parts::join(&std::mem::take(&mut song.tracks));
    // Where there are several parts, the file's name and its folder speak of them all.
    let is_alone = tracks.iter().filter(|track| !track.drums).count() == 1;
    let (name, neighbours) = if is_alone { (name, neighbours) } else { ("", &Neighbours::default()) };
    let mut parts: Vec<Part> = Vec::new();
    let second_kits: Vec<bool> = tracks.iter().map(|track| roles::is_second_kit(track, &tracks)).collect();
    for (mut track, is_second_kit) in tracks.into_iter().zip(second_kits) {
        track.drums |= is_second_kit;
        let (role, role_is_guessed) = roles::role_of(&track, name, corrections, neighbours);
        track.drums = role == Role::Drums;
        for note in &mut track.notes {
            note.channel = if track.drums {
                DRUM_CHANNEL
            } else {
                note.channel * u8::from(note.channel != DRUM_CHANNEL)
            };
        }
        let is_kit =
            |other: &&mut Track| track.drums && other.drums && other.beats.start == track.beats.start;
        if let Some(kit) = song.tracks.iter_mut().rfind(is_kit) {
            kit.name = "drums".to_owned();
            parts::absorb(kit, track);
            continue;
        }
        let notes: Vec<ClipNote> = track.notes.iter().map(ClipNote::from).collect();
        parts.push(Part {
            role,
            role_is_guessed,
            keyswitches: if track.drums { Pitches::NONE } else { keyswitches::of(&notes) },
        });
        song.tracks.push(track);
    }
    song.tracks.iter_mut().for_each(parts::sort);
    parts
}
