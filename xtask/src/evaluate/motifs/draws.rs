//! Maps of twelve four-bar clips from twelve songs, saved and read as a musician's own would be.

use anyhow::{Result, ensure};
use tonotope::motifs::{self, Corrections, MotifMap, Options, Reading};
use tonotope::music::{EARLY_BEATS, Metre, MidiNote, Role, Song, Take, Track, nearest_step};
use tonotope::som::Progress;

use crate::evaluate::band_songs::Songs;

const DRAWS: u64 = 20;
const SOURCES: usize = 12;
pub const BEATS: f64 = 16.0;
/// The songs' first bar line.
const FIRST_BEAT: f64 = 4.0;

/// Each is a mean over one map.
pub type Figures = Vec<(&'static str, f64)>;

pub fn maps(songs: &Songs, role: Role) -> Result<Vec<MotifMap>> {
    let by_song = songs.0.iter().map(|(_, song)| clips(song, role));
    let by_song: Vec<Vec<Take>> = by_song.filter(|clips| !clips.is_empty()).collect();
    ensure!(by_song.len() >= SOURCES, "only {} songs have a part for {role}", by_song.len());
    let draw = |seed: u64| {
        let (mut random, folder) = (fastrand::Rng::with_seed(seed), tempfile::tempdir()?);
        let clips = folder.path().join("clips");
        std::fs::create_dir(&clips)?;
        for (index, song) in random.choose_multiple(&by_song, SOURCES).into_iter().enumerate() {
            song[random.usize(..song.len())].save(&clips.join(format!("clip {index}.mid")))?;
        }
        let (readings, _) = motifs::read_all(&[clips], &Corrections::default(), &Progress::default())?;
        let clips: Vec<_> = readings.iter().flat_map(Reading::sections).collect();
        Ok(motifs::train(&clips, &Options::default(), None, &Progress::default())?.map)
    };
    (0..DRAWS).map(draw).collect()
}

/// By the arranger's name for it, but for chords: the track that strikes the most of them.
pub fn track_for(song: &Song, role: Role) -> Option<&Track> {
    let named = |word: &'static str| {
        song.tracks.iter().filter(move |track| !track.drums && track.name.to_lowercase().contains(word))
    };
    let chords = |track: &&Track| {
        let strikes = track.notes.chunk_by(|a, b| nearest_step(a.beat) == nearest_step(b.beat));
        strikes.filter(|strike| strike.len() > 2).count()
    };
    let notes = |track: &&Track| track.notes.len();
    match role {
        Role::Drums => song.tracks.iter().filter(|track| track.drums).max_by_key(notes),
        Role::Bass => named("bass").max_by_key(notes),
        Role::Chords => named("").filter(|track| 6 * chords(track) > track.notes.len()).max_by_key(chords),
        Role::Lead => named("melo").max_by_key(notes),
    }
}

/// Every four bars of the part that have notes in each.
pub fn clips(song: &Song, role: Role) -> Vec<Take> {
    let Some(track) = track_for(song, role).filter(|_| song.metres == [(0.0, Metre::COMMON)]) else {
        return Vec::new();
    };
    let window = |note: &MidiNote| ((note.beat + EARLY_BEATS - FIRST_BEAT) / BEATS).floor();
    let moved = |note: &MidiNote| {
        let beat = (note.beat - FIRST_BEAT - window(note) * BEATS).max(0.0);
        MidiNote { beat, length: note.length.min(BEATS - beat), channel: role.channel(true), ..*note }
    };
    let windows =
        track.notes.chunk_by(|a, b| window(a) == window(b)).map(|notes| notes.iter().map(moved).collect());
    let fills_each_bar = |notes: &Vec<MidiNote>| {
        (0..4).all(|bar| notes.iter().any(|note| nearest_step(note.beat) / 16 == bar))
    };
    windows.filter(fills_each_bar).map(|notes| Take { notes, beats: BEATS, ..Take::default() }).collect()
}

pub fn print(title: &str, all: &[Figures]) {
    println!("{title:<64} {:>8} {:>8} {:>8}", "mean", "least", "most");
    for (row, (name, _)) in all[0].iter().enumerate() {
        // A map with nothing to measure has no figure.
        let values = || all.iter().map(|figures| figures[row].1).filter(|value| value.is_finite());
        let (least, most) = (values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max));
        println!("  {name:<62} {:>8.3} {least:>8.3} {most:>8.3}", mean(values()));
    }
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

pub fn percent(answers: impl IntoIterator<Item = bool>) -> f64 {
    100.0 * mean(answers.into_iter().map(f64::from))
}
