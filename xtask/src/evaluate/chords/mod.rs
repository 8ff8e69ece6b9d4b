//! Chords followed from the songs' MIDI and audio, and found with all of it in view, against their labels.

mod loops;

use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use tonotope::files::audio::Audio;
use tonotope::hearing::Chroma;
use tonotope::motifs::{Corrections, Reading};
use tonotope::music::{Metre, Song};
use tonotope::tonal::{Chord, Performance, Triad, split_tone};

use super::band_songs::{Half, Songs};
use crate::soundfont::Bank;

/// Labels are compared this often.
const SAMPLE_BEATS: f64 = 0.05;

pub fn run(data: &Path) -> Result<()> {
    // The network that hears chords was taught on the first, and has never heard the second.
    let banks =
        [("FluidR3", Bank::general_midi()?), ("TimGM6mb", Bank::open("TimGM6mb", "timgm6mb-soundfont")?)];
    for half in Half::BOTH {
        println!("chords right in root and third, and changes for each true one, {half}:");
        let songs = Songs::read(data, half)?;
        let labelled = songs.0.iter().filter_map(|(file, song)| Labelled::read(file, song).transpose());
        let labelled = labelled.collect::<Result<Vec<_>>>()?;
        let from_midi: Vec<_> = labelled.iter().map(Labelled::as_midi).collect();
        print(["MIDI, followed", "MIDI, with rounds played ahead", "MIDI, read whole"], "", &from_midi);
        for (name, bank) in &banks {
            let from_audio =
                labelled.par_iter().map(|song| song.as_audio(bank)).collect::<Result<Vec<_>>>()?;
            print([", no clock", ", with a clock", ", with rounds played ahead"], name, &from_audio);
        }
    }
    loops::run(&banks)
}

#[derive(Default, Clone, Copy)]
struct Tally {
    right: usize,
    samples: usize,
    changes: usize,
    true_changes: usize,
}

fn print(names: [&str; 3], source: &str, songs: &[[Tally; 3]]) {
    for (index, name) in names.into_iter().enumerate() {
        let sum =
            |count: fn(&Tally) -> usize| songs.iter().map(|song| count(&song[index])).sum::<usize>() as f64;
        let right = 100.0 * sum(|tally| tally.right) / sum(|tally| tally.samples);
        let changes = sum(|tally| tally.changes) / sum(|tally| tally.true_changes);
        println!("    {:<40} {right:.1}%  {changes:.2}", format!("{source}{name}"));
    }
}

struct Labelled<'a> {
    file: &'a Path,
    song: &'a Song,
    /// The chord at each beat that is compared.
    labels: Vec<(f64, Triad)>,
}

impl<'a> Labelled<'a> {
    fn read(file: &'a Path, song: &'a Song) -> Result<Option<Self>> {
        let Ok(text) = std::fs::read_to_string(file.with_extension("chords.tsv")) else { return Ok(None) };
        let mut labels = Vec::new();
        for line in text.lines() {
            let [start, end, label] = line.split('\t').collect::<Vec<_>>()[..] else { continue };
            let Some(label) = root_and_third(label) else { continue };
            let sample = |beat: &str| beat.parse::<f64>().map(|beat| (beat / SAMPLE_BEATS).ceil() as usize);
            labels.extend((sample(start)?..sample(end)?).map(|sample| (sample as f64 * SAMPLE_BEATS, label)));
        }
        Ok(Some(Self { file, song, labels }))
    }

    /// Reading is judged on the songs that are in 4/4 throughout.
    fn as_midi(&self) -> [Tally; 3] {
        let reading = Reading::new("song", self.song, &Corrections::default());
        let (heard, first_bar) =
            (Performance::of_song(&reading.music()), reading.decision().first_bar as f64);
        let progression = reading.progression().filter(|_| self.song.metres == [(0.0, Metre::COMMON)]);
        let read =
            progression.map(|chords| self.tally(|beat| Some(chords.at(beat / 4.0 - first_bar).triad())));
        [self.live(&heard.chords), self.live(&heard.played), read.unwrap_or_default()]
    }

    fn as_audio(&self, bank: &Bank) -> Result<[Tally; 3]> {
        let [free, timed] = [0, usize::MAX].map(|count| self.song.strong_beats().take(count));
        let audio = bank.play(self.file)?;
        let [free, timed] = [free, timed].map(|beats| hear(&audio, self.song, beats));
        Ok([&free.chords, &timed.chords, &timed.played].map(|chords| self.live(chords)))
    }

    /// Every change counts, also those that are too short to be sampled or lie outside the labels.
    fn live(&self, chords: &[(f64, Chord)]) -> Tally {
        let changes = chords.chunk_by(|a, b| a.1.triad() == b.1.triad()).count();
        Tally { changes, ..self.tally(|beat| triad_at(chords, self.song.seconds_at(beat))) }
    }

    fn tally(&self, answer: impl Fn(f64) -> Option<Triad>) -> Tally {
        let answers: Vec<_> = self.labels.iter().map(|&(beat, _)| answer(beat)).collect();
        Tally {
            right: answers
                .iter()
                .zip(&self.labels)
                .filter(|(answer, label)| **answer == Some(label.1))
                .count(),
            samples: answers.len(),
            changes: answers.chunk_by(|a, b| a == b).count(),
            true_changes: self.labels.chunk_by(|a, b| a.1 == b.1).count(),
        }
    }
}

/// As the plugin hears `audio` under a clock that marks these strong beats of `song`.
fn hear(audio: &Audio, song: &Song, strong_beats: impl Iterator<Item = (f64, bool)>) -> Performance {
    let mut strong_beats =
        strong_beats.map(|(beat, is_bar_line)| (song.seconds_at(beat), is_bar_line)).peekable();
    let mut heard = Performance::default();
    Chroma::new(audio.sample_rate as f32).hear(&audio.samples, |offset, tones, layers| {
        let seconds = offset as f64 / f64::from(audio.sample_rate);
        while let Some((strong_s, is_bar_line)) = strong_beats.next_if(|strong| strong.0 <= seconds) {
            heard.mark_strong_beat(strong_s, is_bar_line);
        }
        heard.hear(seconds, tones, layers);
    });
    heard
}

fn triad_at(chords: &[(f64, Chord)], seconds: f64) -> Option<Triad> {
    chords[..chords.partition_point(|&(named_s, _)| named_s <= seconds)]
        .last()
        .map(|(_, chord)| chord.triad())
}

/// A label in Harte's spelling, such as `Ab:min7/b3`. One with no third counts as major, and `N` as none.
fn root_and_third(label: &str) -> Option<Triad> {
    let (root, quality) = split_tone(label)?;
    Some(Triad { root, minor: quality.starts_with(":min") || quality.contains("dim") })
}
