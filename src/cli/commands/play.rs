//! `tonotope play`: the plugin's engine on a file, with a rolling transport.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use serde::Serialize;

use crate::cli::outputs::{Files, Kind};
use crate::cli::report::with_progress;
use crate::cli::{Options, maps};
use crate::controls::{Control, Controls};
use crate::engine::{Block, Engine, Program, Transport};
use crate::files::audio::{AudioReader, stream_wav};
use crate::files::{Batch, FileError};
use crate::music::{Message, Metre, take_of};
use crate::preset::{Preset, factory};
use crate::som::Progress;

const SAMPLE_RATE_WITHOUT_AUDIO: u32 = 48_000;
const BARS_WITHOUT_AUDIO: f64 = 8.0;

/// Play a preset as the plugin would, and write the MIDI that it sends
#[derive(clap::Args)]
#[command(after_long_help = presets_and_controls())]
pub struct Play {
    /// What it listens to
    audio: Option<PathBuf>,
    /// A factory preset or a file; several combine [default: the plugin's default preset]
    #[arg(long = "preset", value_name = "NAME|FILE")]
    presets: Vec<PathBuf>,
    /// The tempo, from 10 to 999
    #[arg(long, default_value_t = 120.0, value_name = "N")]
    bpm: f64,
    /// The length of the take [default: the audio's, or 8]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=20_000))]
    bars: Option<u32>,
    /// Samples a block; the MIDI is the same at any
    #[arg(long, default_value_t = 512, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1 << 20))]
    block: u32,
    /// Set a control, as in follow=1 or output=both; --help lists them
    #[arg(long = "set", value_name = "ID=VALUE", value_parser = setting)]
    settings: Vec<(Control, f32)>,
    /// The MIDI file to write
    #[arg(short, long, value_name = "OUT.mid")]
    output: PathBuf,
    /// Also write the audio, with the preview synth over it
    #[arg(long, value_name = "OUT.wav")]
    wav: Option<PathBuf>,
}

#[derive(Serialize)]
struct Report<'a> {
    file: &'a str,
    notes: usize,
    controls: usize,
    bars: f64,
    bpm: f64,
}

impl Play {
    pub(in crate::cli) fn files(&self) -> Files {
        Files::default()
            .reading(self.audio.iter().chain(&self.presets))
            .writing([&self.output], Kind::Midi)
            .writing(&self.wav, Kind::Wav)
    }

    pub(crate) fn run(self, options: &Options) -> anyhow::Result<()> {
        ensure!((10.0..=999.0).contains(&self.bpm), "--bpm must be from 10 to 999");
        let preset = self.preset()?;
        let metre = preset.motifs.as_ref().map(|map| map.metre()).unwrap_or_default();
        let mut controls = preset.controls().with(Control::Preview, self.wav.is_some());
        self.settings.iter().for_each(|&(control, value)| controls.set(control, value));
        let reader = self.audio.as_deref().map(AudioReader::open).transpose()?;
        let sample_rate = reader.as_ref().map_or(SAMPLE_RATE_WITHOUT_AUDIO, AudioReader::sample_rate);
        let (mut engine, _) = Engine::new(Program::new(preset), sample_rate as f32);
        engine.set_seed(options.seed());

        let bars = self.bars.map(f64::from).or(reader.is_none().then_some(BARS_WITHOUT_AUDIO));
        let beats = bars.map(|bars| bars * metre.beats_per_bar());
        let samples_per_beat = f64::from(sample_rate) * 60.0 / self.bpm;
        let length = beats.map(|beats| (beats * samples_per_beat - 1e-3).ceil() as u64);
        let mut session =
            Run { engine, controls, metre, bpm: self.bpm, sample_rate, now: 0, sent: Vec::new() };
        let block = self.block as usize;
        let expected = length.or(reader.as_ref().and_then(AudioReader::stated_length));
        let batch = Batch::default();
        with_progress("Playing", |progress| match &self.wav {
            Some(wav) => stream_wav(&batch, wav, sample_rate, expected, |append| {
                session.play(reader, length, block, progress, append)
            }),
            None => session.play(reader, length, block, progress, &mut |_| Ok(())),
        })?;

        let mut take = take_of(session.sent, beats.unwrap_or(session.now as f64 / samples_per_beat));
        take.tempos = vec![(0.0, self.bpm)];
        take.metres = vec![(0.0, metre)];
        batch.write(&self.output, |file| file.write_all(&take.to_bytes()))?;
        batch.commit()?;
        let (file, notes, bars) =
            (self.output.to_string_lossy(), take.notes.len(), take.beats / metre.beats_per_bar());
        let report = Report { file: &file, notes, controls: take.controls.len(), bars, bpm: self.bpm };
        Ok(options
            .report(&report, || format!("{file}: {notes} notes in {bars:.1} bars at {} BPM", self.bpm))?)
    }

    fn preset(&self) -> anyhow::Result<Preset> {
        let presets: Vec<Preset> =
            self.presets.iter().map(|path| maps::load(path)).collect::<Result<_, _>>()?;
        Ok(presets.into_iter().reduce(Preset::combined_with).unwrap_or_else(factory::default_preset))
    }
}

struct Run {
    engine: Engine,
    controls: Controls,
    metre: Metre,
    bpm: f64,
    sample_rate: u32,
    now: u64,
    sent: Vec<(f64, Message)>,
}

impl Run {
    /// Plays `length` samples, or else as many as there are; silence follows the audio.
    fn play(
        &mut self,
        mut reader: Option<AudioReader>,
        length: Option<u64>,
        block: usize,
        progress: &Progress,
        append: &mut dyn FnMut(&[f32]) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        let total = length.or(reader.as_ref().and_then(AudioReader::stated_length)).unwrap_or(u64::MAX);
        let (silence, mut mix) = (vec![0.0; block], vec![0.0; block]);
        while length != Some(self.now) {
            let audio = match (reader.as_mut().map(AudioReader::next_block).transpose()?.flatten(), length) {
                (Some(audio), _) => audio,
                (None, Some(_)) => &silence,
                (None, None) => break,
            };
            let left = length.map_or(u64::MAX, |length| length - self.now);
            for audio in audio[..left.min(audio.len() as u64) as usize].chunks(block) {
                let mix = &mut mix[..audio.len()];
                self.process(audio, mix);
                mix.iter_mut().zip(audio).for_each(|(synth, sample)| *synth += sample);
                append(mix)?;
            }
            _ = progress.report(self.now as f32 / total as f32);
        }
        Ok(())
    }

    fn process(&mut self, audio: &[f32], preview: &mut [f32]) {
        let at = |sample| Transport::steady(self.bpm, sample, self.sample_rate.into());
        let transport = Transport { metre: Some(self.metre), ..at(self.now) };
        let block = Block { audio, transport, controls: &self.controls, midi: &[] };
        self.engine.process(&block, preview, &mut |sent| {
            // Hits stay where the plugin sends them; a motif's notes keep their place between samples.
            let sample = self.now + sent.offset as u64;
            let [before, beat] = [sample.saturating_sub(1), sample].map(|s| at(s).beat.unwrap_or_default());
            self.sent.push((if sent.beat > before { sent.beat } else { beat }, sent.message));
            true
        });
        self.now += audio.len() as u64;
    }
}

fn setting(text: &str) -> anyhow::Result<(Control, f32)> {
    let (id, value) = text.split_once('=').context("write it as ID=VALUE")?;
    let ids = || Control::ALL.iter().map(|control| control.spec().id).collect::<Vec<_>>().join(", ");
    let control = Control::from_id(id.trim()).with_context(|| format!("the controls are {}", ids()))?;
    let range = control.spec().range;
    Ok((control, range.parse(value).with_context(|| format!("{id} takes {}", range.describe()))?))
}

fn presets_and_controls() -> String {
    let row = |control: &Control| vec![control.spec().id.to_owned(), control.spec().range.describe()];
    format!(
        "{}\n\n{}",
        maps::factory_names(),
        crate::cli::report::table(&["Control", "Takes"], Control::ALL.iter().map(row))
    )
}
