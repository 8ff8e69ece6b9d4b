//! The standalone's command line.

use super::choices::{Choices, Device, Socket, System};

/// Tonotope as a program of its own.
///
/// Devices are chosen in the window, and remembered. An option here holds for one run.
/// An empty name, as in --midi-output "", lists the choices.
#[derive(clap::Parser)]
#[command(name = "tonotope-live", version)]
pub struct Options {
    /// The audio system
    #[arg(short, long)]
    pub backend: Option<System>,
    /// The tempo while Free tempo is on Auto
    #[arg(long, default_value_t = crate::music::DEFAULT_BPM, value_name = "BPM", value_parser = within(20.0, 1000.0))]
    pub tempo: f64,
    /// Listen to this channel of the input alone, where the first two would be mixed
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    input_channel: Option<u16>,
    /// 1 mixes the input's first two channels, and 2 listens to its first
    #[arg(short = 'l', long, value_name = "N", conflicts_with = "input_channel")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=2))]
    audio_layout: Option<u8>,
    /// The window's scale, on a desktop that gives none
    #[arg(long, value_name = "SCALE", value_parser = within(0.5, 4.0))]
    pub dpi_scale: Option<f64>,

    /// The device to listen to
    #[arg(long, value_name = "NAME", help_heading = "ALSA, Core Audio and WASAPI")]
    input_device: Option<String>,
    /// The device that plays the preview
    #[arg(long, value_name = "NAME", help_heading = "ALSA, Core Audio and WASAPI")]
    output_device: Option<String>,
    /// The port to take MIDI from
    #[arg(long, value_name = "NAME", help_heading = "ALSA, Core Audio and WASAPI")]
    midi_input: Option<String>,
    /// The port to send MIDI to
    #[arg(long, value_name = "NAME", help_heading = "ALSA, Core Audio and WASAPI")]
    midi_output: Option<String>,
    /// The buffer to ask the devices for, in samples
    #[arg(short, long, value_name = "N", help_heading = "ALSA, Core Audio and WASAPI")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=65_536))]
    period_size: Option<u32>,
    /// The rate to ask the devices for
    #[arg(short = 'r', long, value_name = "HZ", help_heading = "ALSA, Core Audio and WASAPI")]
    #[arg(value_parser = within(8000.0, 384_000.0))]
    sample_rate: Option<f64>,

    /// The port to listen to, or two with a comma between them
    #[arg(long, value_name = "PORT", help_heading = "JACK")]
    connect_jack_inputs: Option<String>,
    /// The port to take MIDI from
    #[arg(long, value_name = "PORT", help_heading = "JACK")]
    connect_jack_midi_input: Option<String>,
    /// The port to send MIDI to
    #[arg(long, value_name = "PORT", help_heading = "JACK")]
    connect_jack_midi_output: Option<String>,
}

fn within(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or(format!("give a number from {least} to {most}"))
    }
}

impl Options {
    /// Each device that is named, and the system that it belongs to.
    pub fn devices(&self) -> impl Iterator<Item = (System, Socket, &str)> {
        let options = [
            (System::Native, Socket::Input, &self.input_device),
            (System::Native, Socket::Output, &self.output_device),
            (System::Native, Socket::MidiInput, &self.midi_input),
            (System::Native, Socket::MidiOutput, &self.midi_output),
            (System::Jack, Socket::Input, &self.connect_jack_inputs),
            (System::Jack, Socket::MidiInput, &self.connect_jack_midi_input),
            (System::Jack, Socket::MidiOutput, &self.connect_jack_midi_output),
        ];
        options.into_iter().filter_map(|(system, socket, name)| Some((system, socket, name.as_deref()?)))
    }

    pub fn over(&self, mut choices: Choices) -> Choices {
        choices.system = self.backend.unwrap_or(choices.system);
        choices.period_frames = self.period_size.unwrap_or(choices.period_frames);
        choices.sample_rate = self.sample_rate.map(|hz| hz as u32).or(choices.sample_rate);
        for (system, socket, name) in self.devices() {
            choices.patch_mut(system).devices.insert(socket, Device::Named(name.to_owned()));
        }
        let of_layout = self.audio_layout.map(|layout| (layout == 2).then_some(0));
        if let Some(channel) = self.input_channel.map(|number| Some(number - 1)).or(of_layout) {
            choices.jack.channel = channel;
            choices.native.channel = channel;
        }
        choices
    }
}
