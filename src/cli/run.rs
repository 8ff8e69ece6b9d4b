//! The engine in a host of the command line's own, whose transport rolls at one tempo.

use std::collections::VecDeque;

use crate::controls::{ClockSource, Controls};
use crate::engine::{Block, Engine, Frame, Grid, Program, Received, Remote, Transport};
use crate::files::FileError;
use crate::files::audio::AudioReader;
use crate::music::{Message, Metre, Role, Song, Take, take_of_parts};
use crate::som::Progress;

/// The beats that notes were written on are whole numbers of these, in sixteenths and in triplets.
const GRID_BEATS: f64 = 1.0 / 12.0;

pub(super) struct Run {
    engine: Engine,
    remote: Remote,
    controls: Controls,
    metre: Metre,
    bpm: f64,
    sample_rate: u32,
    now: u64,
    /// What is still to arrive at the MIDI input, each at its sample.
    pub received: VecDeque<(u64, Message)>,
    /// Each with the host's beat.
    sent: Vec<(f64, Option<Role>, Message)>,
    /// The player's bars, under their clock.
    grid: Option<Grid>,
}

impl Run {
    pub fn new(program: Program, controls: Controls, bpm: f64, sample_rate: u32, seed: u64) -> Self {
        let metre = program.preset().motifs.as_ref().map(|map| map.metre()).unwrap_or_default();
        let (mut engine, remote) = Engine::new(program, sample_rate as f32);
        engine.set_seed(seed);
        let grid = (controls.clock() == ClockSource::Player).then(Grid::default);
        let (received, sent) = Default::default();
        Self { engine, remote, controls, metre, bpm, sample_rate, now: 0, received, sent, grid }
    }

    /// All that was sent, at the seconds at which it was. It is `beats` long at the host's tempo, or else as
    /// long as what was played.
    pub fn into_take(self, beats: Option<f64>) -> Take {
        let beats = beats.unwrap_or(self.now as f64 / f64::from(self.sample_rate) * self.bpm / 60.0);
        let Some(Take { tempos, metres, .. }) =
            self.grid.map(Grid::into_take).filter(|grid| !grid.tempos.is_empty())
        else {
            return Take {
                tempos: vec![(0.0, self.bpm)],
                metres: vec![(0.0, self.metre)],
                ..take_of_parts(self.sent, beats)
            };
        };
        // As the file will have them, in whole microseconds a beat.
        let tempos = tempos.into_iter().map(|(beat, bpm)| (beat, 60e6 / (60e6 / bpm).round())).collect();
        let song = Song::new(Vec::new(), tempos, metres, Vec::new());
        let players_beat = |hosts_beat: f64| {
            let beat = song.beat_at(hosts_beat * 60.0 / self.bpm);
            // Samples have rounded the times.
            Some((beat / GRID_BEATS).round() * GRID_BEATS)
                .filter(|line| (line - beat).abs() < 1e-3)
                .unwrap_or(beat)
        };
        let sent = self.sent.into_iter().map(|(beat, part, message)| (players_beat(beat), part, message));
        let take = take_of_parts(sent, players_beat(beats));
        Take { tempos: song.tempos, metres: song.metres, ..take }
    }

    /// Plays `length` samples, or else as many as there are; silence follows the audio.
    pub fn play(
        &mut self,
        mut reader: Option<AudioReader>,
        length: Option<u64>,
        block: usize,
        progress: &Progress,
        append: &mut dyn FnMut(&[f32]) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        let total = length.or(reader.as_ref().and_then(AudioReader::stated_length)).unwrap_or(u64::MAX);
        let (silence, mut mix) = (vec![0.0; block], vec![[0.0; 2]; block]);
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
                mix.iter_mut()
                    .zip(audio)
                    .for_each(|(frame, sample)| *frame = frame.map(|synth| synth + sample));
                append(mix.as_flattened())?;
            }
            _ = progress.report(self.now as f32 / total as f32);
        }
        Ok(())
    }

    fn process(&mut self, audio: &[f32], preview: &mut [Frame]) {
        let at = |sample| Transport::steady(self.bpm, sample, self.sample_rate.into());
        let transport = Transport { metre: Some(self.metre), ..at(self.now) };
        let due = self.received.partition_point(|&(sample, _)| sample < self.now + audio.len() as u64);
        let arrives = |(sample, message)| Received { offset: (sample - self.now) as usize, message };
        let midi: Vec<Received> = self.received.drain(..due).map(arrives).collect();
        let block = Block { audio, transport, controls: &self.controls, midi: &midi };
        self.engine.process(&block, preview, &mut |sent| {
            // Hits stay where the plugin sends them; a motif's notes keep their place between samples.
            let sample = self.now + sent.offset as u64;
            let [before, beat] = [sample.saturating_sub(1), sample].map(|s| at(s).beat.unwrap_or_default());
            let is_exact = sent.beat > before && self.grid.is_none();
            self.sent.push((if is_exact { sent.beat } else { beat }, sent.part, sent.message));
            true
        });
        self.grid.iter_mut().for_each(|grid| self.remote.read_grid(grid));
        self.now += audio.len() as u64;
    }
}
