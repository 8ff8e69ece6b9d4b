//! Chords followed from the songs' MIDI, and found with all of it in view, against their labels.

use std::path::Path;

use anyhow::Result;
use tonotope::motifs::{Corrections, Reading};
use tonotope::music::Metre;
use tonotope::tonal::{Performance, Triad, split_tone};

use super::band_songs::{Half, Songs};

/// Labels are compared this often.
const SAMPLE_BEATS: f64 = 0.05;

pub fn run(data: &Path) -> Result<()> {
    for half in Half::BOTH {
        let [followed, read] = agreement(&Songs::read(data, half)?)?;
        println!("chords right in root and third, {half}: {followed:.1}% followed, {read:.1}% read");
    }
    Ok(())
}

/// The percentages of labelled time. Reading is judged on the songs that are in 4/4 throughout.
pub fn agreement(songs: &Songs) -> Result<[f64; 2]> {
    let mut answers = [Vec::new(), Vec::new()];
    for (file, song) in &songs.0 {
        let Ok(labels) = std::fs::read_to_string(file.with_extension("chords.tsv")) else { continue };
        let reading = Reading::new("song", song, &Corrections::default());
        let (heard, first_bar) =
            (Performance::of_song(&reading.music()).chords, reading.decision().first_bar);
        let progression = reading.progression().filter(|_| song.metres == [(0.0, Metre::COMMON)]);
        for line in labels.lines() {
            let [start, end, label] = line.split('\t').collect::<Vec<_>>()[..] else { continue };
            let Some(label) = root_and_third(label) else { continue };
            let sample = |beat: &str| beat.parse::<f64>().map(|beat| (beat / SAMPLE_BEATS).ceil() as usize);
            for beat in (sample(start)?..sample(end)?).map(|sample| sample as f64 * SAMPLE_BEATS) {
                let named = &heard[..heard.partition_point(|&(seconds, _)| seconds <= song.seconds_at(beat))];
                answers[0].push(named.last().is_some_and(|(_, chord)| chord.triad() == label));
                answers[1].extend(
                    progression
                        .iter()
                        .map(|chords| chords.at(beat / 4.0 - first_bar as f64).triad() == label),
                );
            }
        }
    }
    Ok(answers
        .map(|answers| 100.0 * answers.iter().filter(|&&right| right).count() as f64 / answers.len() as f64))
}

/// A label in Harte's spelling, such as `Ab:min7/b3`. One with no third counts as major, and `N` as none.
fn root_and_third(label: &str) -> Option<Triad> {
    let (root, quality) = split_tone(label)?;
    Some(Triad { root, minor: quality.starts_with(":min") || quality.contains("dim") })
}
