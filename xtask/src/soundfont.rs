//! Notes rendered from Debian's SoundFonts, dry and in mono.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use rustysynth::{MidiFile, MidiFileSequencer, SoundFont, Synthesizer, SynthesizerSettings};
use tonotope::files::audio::Audio;
use tonotope::sounds::{Example, ExampleFinder, Listen, Listening};

pub const SAMPLE_RATE: u32 = 44_100;
/// Notes start on the synthesiser's blocks, so these are short.
const BLOCK: usize = 16;

#[derive(Clone, Copy)]
pub struct Note {
    pub start_s: f64,
    pub length_s: f64,
    pub key: u8,
    pub velocity: u8,
}

#[derive(Clone, Copy)]
pub enum Patch {
    /// A General MIDI program, counted from 0.
    Program(u8),
    Kit(u8),
}

pub struct Bank(Arc<SoundFont>);

impl Bank {
    /// FluidR3 by Frank Wen, under the MIT licence.
    pub fn general_midi() -> anyhow::Result<Self> {
        Self::open("FluidR3_GM", "fluid-soundfont-gm")
    }

    pub fn open(name: &str, debian_package: &str) -> anyhow::Result<Self> {
        let path = format!("/usr/share/sounds/sf2/{name}.sf2");
        let file = File::open(&path).with_context(|| format!("{path}: install Debian's {debian_package}"))?;
        Ok(Self(Arc::new(SoundFont::new(&mut BufReader::new(file)).context(path)?)))
    }

    /// The nearest time at which a note can start.
    pub fn start_near(seconds: f64) -> f64 {
        let block_s = BLOCK as f64 / f64::from(SAMPLE_RATE);
        (seconds / block_s).round() * block_s
    }

    pub fn render(&self, patch: Patch, notes: &[Note], seconds: f64) -> anyhow::Result<Audio> {
        let mut settings = SynthesizerSettings::new(SAMPLE_RATE as i32);
        (settings.block_size, settings.enable_reverb_and_chorus) = (BLOCK, false);
        let mut synth = Synthesizer::new(&self.0, &settings)?;
        let (channel, program) = match patch {
            Patch::Program(program) => (0, program),
            Patch::Kit(program) => (9, program),
        };
        synth.process_midi_message(channel, 0xC0, program.into(), 0);
        let block_at = |seconds: f64| (seconds * f64::from(SAMPLE_RATE) / BLOCK as f64).round() as usize;
        let on_and_off = |note: &Note| {
            [
                (block_at(note.start_s), note.velocity, note.key),
                (block_at(note.start_s + note.length_s), 0, note.key),
            ]
        };
        let mut events: Vec<_> = notes.iter().flat_map(on_and_off).collect();
        events.sort_unstable();
        let mut events = events.into_iter().peekable();
        let (mut samples, mut left, mut right) = (Vec::new(), [0.0; BLOCK], [0.0; BLOCK]);
        for block in 0..block_at(seconds) {
            while let Some((_, velocity, key)) = events.next_if(|&(due, ..)| due <= block) {
                synth.note_on(channel, key.into(), velocity.into());
            }
            synth.render(&mut left, &mut right);
            samples.extend(left.iter().zip(right).map(|(left, right)| left + right));
        }
        Ok(Audio { samples, sample_rate: SAMPLE_RATE })
    }

    /// A whole MIDI file as a General MIDI player sounds it, with its reverb and at half the usual rate.
    pub fn play(&self, file: &Path) -> anyhow::Result<Audio> {
        let (song, sample_rate) = (Arc::new(MidiFile::new(&mut File::open(file)?)?), SAMPLE_RATE / 2);
        let mut settings = SynthesizerSettings::new(sample_rate as i32);
        settings.maximum_polyphony = 128;
        let mut player = MidiFileSequencer::new(Synthesizer::new(&self.0, &settings)?);
        player.play(&song, false);
        let mut left = vec![0.0; (song.get_length() * f64::from(sample_rate)) as usize];
        let mut right = left.clone();
        player.render(&mut left, &mut right);
        Ok(Audio {
            samples: left.iter().zip(right).map(|(left, right)| 0.5 * (left + right)).collect(),
            sample_rate,
        })
    }
}

pub fn finder_of(audio: &Audio, listen: Listen) -> ExampleFinder {
    let mut finder = ExampleFinder::new(listen, audio.sample_rate as f32, ExampleFinder::ENOUGH);
    finder.hear(&audio.samples, &Listening::default());
    finder.finish();
    finder
}

/// What `tonotope train sounds` would learn from this audio in a file.
pub fn examples_of(audio: &Audio, listen: Listen) -> Vec<Example> {
    finder_of(audio, listen).examples(true)
}
