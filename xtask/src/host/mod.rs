//! Plays the built plugin as a DAW would.

mod clap;

use std::path::Path;

use tonotope::controls::Control;
use tonotope::engine::{Received, Transport};
use tonotope::files::audio::{self, Audio};
use tonotope::music::Message;
use tonotope::preset::factory;

pub use clap::Clap;

pub const LONGEST_BLOCK: usize = 8192;

/// Which plugin to load, and how to set it up.
#[derive(Debug, Clone, Copy)]
pub struct Setup {
    pub instrument: bool,
    pub sample_rate: u32,
    pub channels: usize,
    pub offline: bool,
}

impl Setup {
    pub fn effect(sample_rate: u32) -> Self {
        Self { instrument: false, sample_rate, channels: 2, offline: false }
    }
}

/// One block from the host.
#[derive(Clone, Copy, Default)]
pub struct Cycle<'a> {
    /// On every channel.
    pub audio: &'a [f32],
    pub input_missing: bool,
    pub transport: Transport,
    /// The transport from a later sample on.
    pub jump: Option<(usize, Transport)>,
    pub automation: &'a [(usize, Control, f32)],
    pub midi: &'a [Received],
    /// How many events the host's queue takes; by default, all.
    pub room: Option<usize>,
}

/// What the plugin made of one block, or of many.
#[derive(Default)]
pub struct Output {
    /// The first channel.
    pub audio: Vec<f32>,
    pub midi: Vec<(usize, Message)>,
}

pub trait Host {
    fn process(&mut self, cycle: &Cycle) -> anyhow::Result<Output>;

    /// The plugin's state, which is JSON.
    fn save(&mut self) -> anyhow::Result<Vec<u8>>;

    fn load(&mut self, state: &[u8]) -> anyhow::Result<()>;

    /// Rolls from the top of the song through `audio`, with the controls set to `settings`.
    fn perform(
        &mut self,
        audio: &Audio,
        bpm: f64,
        block: usize,
        settings: &[(Control, f32)],
    ) -> anyhow::Result<Output> {
        let automation: Vec<_> = settings.iter().map(|&(control, value)| (0, control, value)).collect();
        let mut whole = Output::default();
        for (start, samples) in (0..).step_by(block).zip(audio.samples.chunks(block)) {
            let transport = Transport::steady(bpm, start as u64, audio.sample_rate.into());
            let automation = if start == 0 { &automation[..] } else { &[] };
            let output =
                self.process(&Cycle { audio: samples, transport, automation, ..Cycle::default() })?;
            whole.audio.extend(output.audio);
            whole.midi.extend(output.midi.into_iter().map(|(offset, message)| (start + offset, message)));
        }
        Ok(whole)
    }
}

/// Something to listen to: a factory drum map's tour on the preview kit, also saved at `path`.
pub fn drummer(bars: u32, bpm: f64, path: &Path) -> anyhow::Result<Audio> {
    let plays_drums =
        |preset: &&factory::Factory| preset.preset().motifs.is_some_and(|map| !map.is_pitched());
    let preset = factory::MOTIFS.iter().find(plays_drums).map_or("", |preset| preset.id);
    let words =
        format!("play --preset {preset} --bpm {bpm} --bars {bars} --set path=loop --set path_bars={bars}");
    crate::tonotope(&words, &[("-o", &path.with_extension("mid")), ("--wav", path)])?;
    Ok(audio::read(path)?)
}

/// A MIDI 1.0 message from its status byte and data.
pub fn message_of([status, a, b]: [u8; 3]) -> Option<Message> {
    let channel = status & 0x0f;
    match status & 0xf0 {
        0x80 => Some(Message::NoteOff { channel, pitch: a }),
        0x90 => Some(Message::NoteOn { channel, pitch: a, velocity: b }),
        0xb0 => Some(Message::Cc { channel, number: a, value: b }),
        0xe0 => Some(Message::Bend { channel, value: u16::from(b) << 7 | u16::from(a) }),
        _ => None,
    }
}
