//! Whether drums, bass lines and melodies are taken for what they are, and every file is read.

use std::path::Path;

use anyhow::Result;
use tonotope::files::{find, midi};
use tonotope::motifs::{Corrections, Reading};
use tonotope::music::{MidiNote, Role, Song, Take};

use super::draws::track_for;
use crate::evaluate::band_songs::{Half, Songs};

pub fn run(data: &Path) -> Result<()> {
    for set in ["midi-grooves", "midi-melodies", "midi-chords"] {
        let songs = read(&data.join(set))?;
        for half in [0, 1] {
            let roles =
                songs.iter().skip(half).step_by(2).map(role_of_opening).collect::<Result<Vec<_>>>()?;
            let counts = Role::ALL
                .map(|role| format!("{} {role}", roles.iter().filter(|&&found| found == Some(role)).count()));
            println!(
                "{set}, {} half, first four bars on channel 1: {}",
                ["tuning", "held-out"][half],
                counts.join(", ")
            );
        }
    }
    for half in Half::BOTH {
        let songs = Songs::read(data, half)?.0;
        let right = songs.iter().filter(|(_, song)| finds_bass_and_drums(song)).count();
        println!("bass and drums found without names, {half}: {right} of {}", songs.len());
    }
    let files = find(&data.join("midi-conformance"), midi::EXTENSIONS)?.files;
    println!(
        "conformance: {} of {} files read",
        files.iter().filter(|file| midi::read(file).is_ok()).count(),
        files.len()
    );
    Ok(())
}

fn read(folder: &Path) -> Result<Vec<Song>> {
    find(folder, midi::EXTENSIONS)?.files.iter().map(|file| Ok(midi::read(file)?)).collect()
}

fn role_of_opening(song: &Song) -> Result<Option<Role>> {
    let (metre, first) = (song.metres[0].1, song.notes().next().map_or(0.0, |note| note.beat));
    let end = ((first / metre.beats_per_bar()).floor() + 4.0) * metre.beats_per_bar();
    let notes =
        song.notes().filter(|note| note.beat < end).map(|&note| MidiNote { channel: 0, ..note }).collect();
    let clip =
        Take { notes, metres: vec![(0.0, metre)], tempos: song.tempos[..1].to_vec(), ..Take::default() };
    Ok(Reading::new("clip", &Song::parse(&clip.to_bytes())?, &Corrections::default())
        .decision()
        .roles
        .first()
        .copied())
}

/// The tracks that the arranger named so must lie in parts of those roles.
fn finds_bass_and_drums(song: &Song) -> bool {
    let mut unnamed = song.clone();
    unnamed.tracks.iter_mut().for_each(|track| track.name.clear());
    let reading = Reading::new("song", &unnamed, &Corrections::default());
    let parts = || reading.song().tracks.iter().zip(reading.decision().roles);
    let has_role = |track: &tonotope::music::Track, role: Role| {
        let is_in = |part: &[MidiNote], note: &MidiNote| {
            part.iter().any(|own| (own.beat, own.pitch) == (note.beat, note.pitch))
        };
        parts().any(|(part, found)| {
            found == role && track.notes.iter().take(20).all(|note| is_in(&part.notes, note))
        })
    };
    let is_named_drums = |name: &str| {
        name.split(|letter: char| !letter.is_alphabetic())
            .any(|word| ["drum", "drums", "dr", "hat", "hihat", "bd"].contains(&word))
    };
    let mut drums =
        song.tracks.iter().filter(|track| track.drums || is_named_drums(&track.name.to_lowercase()));
    drums.all(|track| has_role(track, Role::Drums))
        && track_for(song, Role::Bass).is_none_or(|track| has_role(track, Role::Bass))
}
