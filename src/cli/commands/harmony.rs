//! `tonotope harmony`: the key, chords and expectations of a file, some chords or some tones.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::Serialize;

use crate::cli::Options;
use crate::cli::corrections::Corrections;
use crate::cli::report::{name_skipped, table, with_progress};
use crate::files::audio::AudioReader;
use crate::files::{self, FileError, midi};
use crate::hearing::Chroma;
use crate::motifs::{self, Reading};
use crate::tonal::{
    Chord, ChordNet, History, Key, Musact, Performance, ScaleNet, TONE_NAMES, Tones, Triad, split_tone,
    tones_of,
};

/// Find the key and chords, complete the scale, and expect the next chord
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("input").required(true))]
pub struct FindHarmony {
    /// A MIDI or audio file
    #[arg(group = "input")]
    file: Option<PathBuf>,
    /// Chords, one after another, as in "F G Am Bb7"
    #[arg(long, group = "input")]
    chords: Option<String>,
    /// Tones that sound together, the tonic first, as in "C D Eb"
    #[arg(long, group = "input")]
    tones: Option<String>,
    /// Stop MUSACT after this many cycles; 1 is the first pass from tones to chords [default: at equilibrium]
    #[arg(long, value_name = "N")]
    cycles: Option<usize>,
    /// What the scale network is trained on
    #[arg(long, value_enum, default_value_t)]
    scales: ScaleNet,
    /// Train the sequential network on these MIDI files or folders first
    #[arg(long, value_name = "PATH")]
    learn: Vec<PathBuf>,
    #[command(flatten)]
    corrections: Corrections,
}

/// What the networks are given.
#[derive(Default)]
struct Heard {
    /// MUSACT's events.
    events: Vec<Tones>,
    key: Option<Key>,
    tonic: Option<u8>,
    history: History,
    progression: Vec<Change>,
}

#[derive(Serialize)]
struct Change {
    #[serde(skip_serializing_if = "Option::is_none")]
    time_s: Option<f64>,
    chord: String,
}

type Units = BTreeMap<String, f32>;

#[derive(Serialize)]
struct Report {
    key: Option<String>,
    scale: Option<String>,
    keys: Units,
    chords: Units,
    next: Units,
    tones: Units,
    progression: Vec<Change>,
}

impl FindHarmony {
    pub(crate) fn run(self, options: &Options) -> anyhow::Result<()> {
        let heard = match (&self.file, &self.chords, &self.tones) {
            (Some(file), ..) => hear_file(file, self.scales, &(&self.corrections).into())?,
            (_, Some(chords), _) => hear_chords(chords)?,
            (_, _, tones) => hear_tones(tones.as_deref().unwrap_or_default())?,
        };
        let mut musact = Musact::default();
        heard.events.iter().for_each(|event| musact.hear(event, self.cycles.unwrap_or(Musact::EQUILIBRIUM)));
        let completion =
            heard.tonic.map(|tonic| self.scales.complete(&sum(&heard.events).map(f32::sqrt), tonic));
        let tones = |units: Tones| TONE_NAMES.map(str::to_owned).into_iter().zip(units).collect();
        let chords = |units: [f32; 24]| Triad::all().map(|chord| chord.to_string()).zip(units).collect();
        let report = Report {
            key: heard.key.map(|key| key.to_string()),
            scale: completion
                .map(|scale| format!("{} {}", TONE_NAMES[usize::from(scale.key.tonic)], scale.name)),
            keys: tones(musact.keys),
            chords: chords(musact.chords),
            next: self.chord_net()?.expectations(&heard.history).map(chords).unwrap_or_default(),
            tones: tones(completion.map(|scale| scale.tones).unwrap_or_default()),
            progression: heard.progression,
        };
        Ok(options.report(&report, || report.readable())?)
    }

    fn chord_net(&self) -> anyhow::Result<ChordNet> {
        let Some(first) = self.learn.first() else { return Ok(ChordNet::pretrained()) };
        let (readings, skipped) = with_progress("Reading", |progress| {
            motifs::read_all(&self.learn, &Default::default(), progress)
        })?;
        let songs: Vec<_> = readings.iter().map(Reading::music).collect();
        name_skipped(&skipped);
        Ok(ChordNet::of_songs(&songs).map_err(|error| FileError::new(first, error))?)
    }
}

impl Report {
    fn readable(&self) -> String {
        const ROWS: usize = 8;
        let Some(key) = &self.key else { return "Nothing pitched was heard, so there is no key.".to_owned() };
        let mut text = format!("Key     {key}\n");
        text.extend(self.scale.iter().map(|scale| format!("Scale   {scale}\n")));
        if !self.progression.is_empty() {
            let chords: Vec<_> = self.progression.iter().map(|change| change.chord.as_str()).collect();
            let lines: Vec<_> = chords.chunks(24).map(|line| line.join(" ")).collect();
            text += &format!("Played  {}\n", lines.join("\n        "));
        }
        let columns = [&self.keys, &self.chords, &self.next, &self.tones].map(|units| {
            let mut units: Vec<_> = units.iter().collect();
            units.sort_by(|a, b| b.1.total_cmp(a.1));
            units.into_iter().map(|(name, level)| format!("{name:<3} {level:.3}")).collect::<Vec<_>>()
        });
        let row =
            |row: usize| columns.iter().map(|column| column.get(row).cloned().unwrap_or_default()).collect();
        text + "\n" + &table(&["Major keys", "Chords", "Next chord", "Scale tones"], (0..ROWS).map(row))
    }
}

fn hear_file(file: &Path, scales: ScaleNet, corrections: &motifs::Corrections) -> Result<Heard, FileError> {
    let (key, performance) = if files::has_extension(file, midi::EXTENSIONS) {
        let reading = motifs::read(file, corrections)?;
        (reading.key(), Performance::of_song(&reading.music()))
    } else {
        let mut reader = AudioReader::open(file)?;
        let rate = f64::from(reader.sample_rate());
        let (mut chroma, mut performance, mut start) = (Chroma::new(rate as f32), Performance::default(), 0);
        while let Some(block) = reader.next_block()? {
            chroma.hear(block, |offset, tones, layers| {
                performance.hear((start + offset) as f64 / rate, tones, layers)
            });
            start += block.len();
        }
        (performance.key(), performance)
    };
    let follower = &performance.follower;
    let change = |&(time_s, chord): &(f64, Chord)| Change { time_s: Some(time_s), chord: chord.to_string() };
    Ok(Heard {
        events: key.map(|_| follower.tones()).into_iter().collect(),
        key,
        tonic: follower.tonic(scales).or(key.map(|key| key.tonic)),
        history: follower.history().clone(),
        progression: performance.chords.iter().map(change).collect(),
    })
}

fn hear_chords(text: &str) -> anyhow::Result<Heard> {
    let mut heard = Heard::default();
    let mut notes = Vec::new();
    for name in words(text) {
        let chord: Chord = name.parse()?;
        let (root, pitches) = (chord.root, chord.tones().map(usize::from));
        heard.events.push(tones_of(pitches.clone()));
        heard.history.push(chord.triad());
        heard.progression.push(Change { time_s: None, chord: name.to_owned() });
        // The root stands first and last, as the bass does in a song.
        notes.extend(pitches.map(|pitch| (pitch as u8, 1.0)).chain([(root, 0.0)]));
    }
    anyhow::ensure!(!notes.is_empty(), "--chords is empty; write chords as in \"F G\"");
    let key = Key::of_notes(notes);
    Ok(Heard { key: Some(key), tonic: Some(key.tonic), ..heard })
}

fn hear_tones(text: &str) -> anyhow::Result<Heard> {
    let tone = |name| {
        let tone = split_tone(name).filter(|(_, octave)| octave.is_empty() || octave.parse::<i8>().is_ok());
        Ok(tone.with_context(|| format!("{name:?} is no tone; write C, F# or Bb"))?.0)
    };
    let played = words(text).map(tone).collect::<anyhow::Result<Vec<u8>>>()?;
    let &tonic = played.first().context("--tones is empty; write tones as in \"C D E\"")?;
    let mut follower = crate::tonal::Follower::default();
    played.iter().for_each(|&tone| follower.note_on(tone + if tone == tonic { 48 } else { 60 }));
    follower.elapse(0.1);
    Ok(Heard {
        events: vec![tones_of(played.iter().map(|&tone| usize::from(tone)))],
        key: Some(Key::of_notes(played.iter().map(|&tone| (tone, 1.0)).chain([(tonic, 0.0)]))),
        tonic: Some(tonic),
        history: follower.history().clone(),
        progression: Vec::new(),
    })
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c == ',' || c == '|').filter(|word| !word.is_empty())
}

fn sum(events: &[Tones]) -> Tones {
    std::array::from_fn(|tone| events.iter().map(|event| event[tone]).sum())
}
