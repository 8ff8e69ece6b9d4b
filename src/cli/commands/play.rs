//! `tonotope play`: the plugin's engine on a file, with a rolling transport.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde::Serialize;

use crate::cli::outputs::{Files, Kind};
use crate::cli::report::with_progress;
use crate::cli::run::Run;
use crate::cli::{Options, corrections, maps};
use crate::controls::{ChainMode, ClockSource, Control};
use crate::engine::Program;
use crate::files::audio::{AudioReader, stream_wav};
use crate::files::{self, Batch, midi};
use crate::motifs::{self, Reading};
use crate::music::{DEFAULT_BPM, Song, Take};
use crate::preset::{Chain, Preset, SceneChords, factory};

const SAMPLE_RATE_WITHOUT_AUDIO: u32 = 48_000;
const BARS_WITHOUT_INPUT: usize = 8;

/// Play a preset as the plugin would, and write the MIDI that it sends
#[derive(clap::Args)]
#[command(after_long_help = presets_and_controls())]
pub struct Play {
    /// What it listens to
    audio: Option<PathBuf>,
    /// A file that is played into its MIDI input, beat for beat. Add --set key_mode=follow_midi for its chords
    #[arg(long, value_name = "IN.mid")]
    midi: Option<PathBuf>,
    /// The progression, as in "Am7 F C/E G7" or "C . G . | Am", or a MIDI file to take it from
    #[arg(long, value_name = "CHORDS|FILE")]
    chords: Option<String>,
    /// Play these scenes in a row, each for some bars, as in "Intro 8, Verse 16". --set chain=on plays the preset's own
    #[arg(long, value_name = "SCENES")]
    chain: Option<String>,
    /// A factory preset or a file; several combine [default: the plugin's default preset]
    #[arg(long = "preset", value_name = "NAME|FILE")]
    presets: Vec<PathBuf>,
    /// The tempo, from 10 to 999 [default: that of IN.mid, or 120]
    #[arg(long, value_name = "N", value_parser = corrections::tempo)]
    bpm: Option<f64>,
    /// The length of the take [default: the audio's, IN.mid's or the chain's, or else 8 or the progression's]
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
    /// Also write the audio, in stereo with the preview synth over it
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
            .reading(self.audio.iter().chain(&self.midi).chain(&self.presets))
            .reading(self.chords_file())
            .writing([&self.output], Kind::Midi)
            .writing(&self.wav, Kind::Wav)
    }

    pub(crate) fn run(self, options: &Options) -> anyhow::Result<()> {
        let preset = self.preset()?;
        let reading = self.midi.as_deref().map(|file| motifs::read(file, &Default::default())).transpose()?;
        let input = reading.as_ref().map(Reading::as_input);
        let bpm = self
            .bpm
            .or(reading.map(|reading| (100.0 * reading.bpm().clamp(10.0, 999.0)).round() / 100.0))
            .unwrap_or(DEFAULT_BPM);
        let metre = preset.motifs.as_ref().map(|map| map.metre()).unwrap_or_default();
        let mut controls = preset.controls().with(Control::Preview, self.wav.is_some());
        if self.chain.is_some() {
            controls.set(Control::Chain, ChainMode::On.into());
        }
        self.settings.iter().for_each(|&(control, value)| controls.set(control, value));
        let chain_bars = Some(preset.chain.bars()).filter(|_| controls.is_on(Control::Chain));
        ensure!(
            chain_bars != Some(0) || preset.controls().is_on(Control::Chain),
            "the preset has no chain; give one with --chain"
        );
        let reader = self.audio.as_deref().map(AudioReader::open).transpose()?;
        let sample_rate = reader.as_ref().map_or(SAMPLE_RATE_WITHOUT_AUDIO, AudioReader::sample_rate);
        let own_bars = match &input {
            Some(input) => (input.end_beat() / metre.beats_per_bar() - 1e-3).ceil().max(1.0),
            None => {
                let progression = preset.progression.as_ref().map_or(1, |chords| chords.bars());
                let own = BARS_WITHOUT_INPUT.max(preset.motifs.as_ref().map_or(0, |map| map.bars()));
                chain_bars.filter(|&bars| bars > 0).unwrap_or(own.next_multiple_of(progression)) as f64
            }
        };
        let bars = self.bars.map(f64::from).or(reader.is_none().then_some(own_bars));
        // A player's time is that of their file, with every change of tempo.
        let own_time =
            input.as_ref().filter(|_| controls.clock() == ClockSource::Player && self.bpm.is_none());
        let hosts_beat = |beat: f64| own_time.map_or(beat, |song| song.seconds_at(beat) * bpm / 60.0);
        let beats = bars.map(|bars| hosts_beat(bars * metre.beats_per_bar()));
        let sample_at = |beat: f64| (beat * (f64::from(sample_rate) * 60.0 / bpm) - 1e-3).ceil() as u64;
        let length = beats.map(sample_at);
        let mut run = Run::new(Program::new(preset), controls, bpm, sample_rate, options.seed());
        let messages = input.iter().flat_map(Song::messages);
        run.received = messages.map(|(beat, message)| (sample_at(hosts_beat(beat)), message)).collect();
        let block = self.block as usize;
        let expected = length.or(reader.as_ref().and_then(AudioReader::stated_length));
        let batch = Batch::default();
        with_progress("Playing", |progress| match &self.wav {
            Some(wav) => stream_wav(&batch, wav, sample_rate, 2, expected, |append| {
                run.play(reader, length, block, progress, append)
            }),
            None => run.play(reader, length, block, progress, &mut |_| Ok(())),
        })?;

        let take = run.into_take(beats);
        batch.write(&self.output, |file| file.write_all(&take.to_bytes()))?;
        batch.commit()?;
        let (file, notes, bars) =
            (self.output.to_string_lossy(), take.notes.len(), take.beats / metre.beats_per_bar());
        let bpm = if controls.clock() == ClockSource::Player { usual_bpm(&take) } else { bpm };
        let report = Report { file: &file, notes, controls: take.controls.len(), bars, bpm };
        Ok(options.report(&report, || format!("{file}: {notes} notes in {bars:.1} bars at {bpm} BPM"))?)
    }

    fn preset(&self) -> anyhow::Result<Preset> {
        let presets: Vec<Preset> =
            self.presets.iter().map(|path| maps::load(path)).collect::<Result<_, _>>()?;
        let mut preset =
            presets.into_iter().reduce(Preset::combined_with).unwrap_or_else(factory::default_preset);
        if let Some(file) = self.chords_file() {
            preset.progression = Some(motifs::read_progression(file)?);
        } else if let Some(text) = &self.chords {
            preset.progression = Some(text.parse().context("--chords")?);
        }
        // Chords that are given here are the last touch, and outrank those of scenes.
        if self.chords.is_some() {
            preset.scenes.iter_mut().flatten().for_each(|scene| scene.chords = SceneChords::Presets);
        }
        if let Some(text) = &self.chain {
            preset.chain = Chain::parse(text, &preset.scenes).context("--chain")?;
        }
        // A factory band's links, and Match, go by the sounds that the plugin starts with.
        let matches = preset.motifs.is_some() && self.settings.contains(&(Control::Match, 1.0));
        if preset.sounds.is_none() && (!preset.links.is_empty() || matches) {
            preset.sounds = factory::default_preset().sounds;
        }
        Ok(preset)
    }

    fn chords_file(&self) -> Option<&Path> {
        self.chords.as_deref().map(Path::new).filter(|file| files::has_extension(file, midi::EXTENSIONS))
    }
}

/// The middle one of the tempos at which the notes fall, to a tenth.
fn usual_bpm(take: &Take) -> f64 {
    let tempo_at =
        |beat: f64| take.tempos[take.tempos.partition_point(|&(from, _)| from <= beat).saturating_sub(1)].1;
    let mut tempos: Vec<f64> = take.notes.iter().map(|note| tempo_at(note.beat)).collect();
    tempos.sort_by(f64::total_cmp);
    (10.0 * tempos.get(tempos.len() / 2).unwrap_or(&DEFAULT_BPM)).round() / 10.0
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
