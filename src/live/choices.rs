//! The devices that the musician has chosen, whether or not they are there. These types are saved.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub const NATIVE_NAME: &str = cfg_select! {
    windows => "WASAPI",
    target_os = "macos" => "Core Audio",
    _ => "ALSA",
};

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum System {
    /// JACK if it is running, or else the system's own
    #[default]
    Auto,
    /// Wait for a JACK server
    Jack,
    /// ALSA, Core Audio or WASAPI
    #[value(aliases = ["alsa", "core-audio", "wasapi"])]
    Native,
    /// No audio and no MIDI
    Dummy,
}

/// Something that a device is plugged into.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Socket {
    Input,
    Output,
    MidiInput,
    MidiOutput,
}

impl Socket {
    pub const ALL: [Self; 4] = [Self::Input, Self::Output, Self::MidiInput, Self::MidiOutput];

    pub fn name(self) -> &'static str {
        ["Audio input", "Audio output", "MIDI input", "MIDI output"][self as usize]
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Device {
    None,
    Default,
    Named(String),
}

impl Device {
    pub fn name(&self) -> &str {
        match self {
            Self::None => "None",
            Self::Default => "The system's default",
            Self::Named(name) => name,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Patch {
    pub devices: BTreeMap<Socket, Device>,
    /// The input's channel, from 0. With none, the first two are mixed.
    pub channel: Option<u16>,
}

impl Patch {
    /// No microphone is opened unasked.
    pub fn device(&self, socket: Socket) -> &Device {
        self.devices.get(&socket).unwrap_or(if socket == Socket::Output {
            &Device::Default
        } else {
            &Device::None
        })
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    pub system: System,
    /// JACK has other names for the same devices.
    pub jack: Patch,
    pub native: Patch,
    /// Wishes, which a device may refuse. JACK has its own.
    pub period_frames: u32,
    pub sample_rate: Option<u32>,
}

impl Default for Choices {
    fn default() -> Self {
        let (system, jack, native) = Default::default();
        Self { system, jack, native, period_frames: 256, sample_rate: None }
    }
}

impl Choices {
    pub fn patch_mut(&mut self, system: System) -> &mut Patch {
        if system == System::Jack { &mut self.jack } else { &mut self.native }
    }
}
