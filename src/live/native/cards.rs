//! Finding a sound card by its name, and the nearest to what is wished that it can do.

use std::iter::successors;

use cpal::traits::{DeviceTrait, HostTrait};
use cpal::{BufferSize, SampleFormat, StreamConfig, SupportedBufferSize, SupportedStreamConfig};

use crate::live::choices::{Device, Socket};
use crate::live::report::{missing, numbered};

/// ALSA lists these beside the cards, though they only convert or discard.
const ALSA_FILTERS: [&str; 10] =
    ["null", "lavrate", "samplerate", "speexrate", "speex", "upmix", "vdownmix", "oss", "usbstream", "a52"];
/// Those that [`super::stream`] takes, the best first.
const FORMATS: [SampleFormat; 4] =
    [SampleFormat::F32, SampleFormat::I32, SampleFormat::I24, SampleFormat::I16];
/// In frames. A period that is refused is doubled up to this.
const LONGEST_PERIOD: u32 = 8192;

#[derive(Clone, PartialEq)]
pub struct Wish {
    pub device: Device,
    pub channel: Option<u16>,
    pub period_frames: u32,
    pub sample_rate: Option<u32>,
}

pub struct Card {
    pub device: cpal::Device,
    /// To be tried in turn, since a device may refuse a rate or a period that it says it has.
    pub configs: Vec<(StreamConfig, SampleFormat)>,
    /// How many there are to choose from; the stream may have fewer.
    pub channels: u16,
}

fn all(socket: Socket) -> Vec<cpal::Device> {
    let host = cpal::default_host();
    let devices = if socket == Socket::Input { host.input_devices() } else { host.output_devices() };
    devices.into_iter().flatten().collect()
}

fn id(device: &cpal::Device) -> String {
    device.id().map(|id| id.id().to_owned()).unwrap_or_default()
}

/// ALSA has a dozen ways to each card, under one name. The one that converts any format is taken.
pub fn listed(socket: Socket) -> Vec<(String, cpal::Device)> {
    let is_worth_listing = |device: &cpal::Device| match id(device).split_once(":CARD=") {
        _ if cfg!(not(target_os = "linux")) => true,
        Some((way, card)) => way == "plughw" && !card.starts_with(|letter: char| letter.is_ascii_digit()),
        None => !ALSA_FILTERS.contains(&id(device).as_str()),
    };
    let named = |device: cpal::Device| Some((device.description().ok()?.name().to_owned(), device));
    numbered(all(socket).into_iter().filter(is_worth_listing).filter_map(named))
}

fn find(socket: Socket, device: &Device) -> Option<cpal::Device> {
    let Device::Named(name) = device else {
        let host = cpal::default_host();
        return if socket == Socket::Input {
            host.default_input_device()
        } else {
            host.default_output_device()
        };
    };
    let by_name = listed(socket).into_iter().find(|(listed, _)| listed == name).map(|(_, device)| device);
    by_name.or_else(|| all(socket).into_iter().find(|device| id(device) == *name))
}

/// For the musician.
pub fn explain(device: &Device, error: &cpal::Error) -> String {
    use cpal::ErrorKind::{DeviceBusy, DeviceNotAvailable, PermissionDenied};
    let name = device.name();
    match error.kind() {
        DeviceNotAvailable => missing(name),
        DeviceBusy => {
            format!("{name} is in use by another program. It will be connected as soon as it is free.")
        }
        PermissionDenied => format!("{name} may not be used. Allow it in the system's privacy settings."),
        _ => format!("{name} does not open. {error}"),
    }
}

impl Card {
    pub fn find(socket: Socket, wish: &Wish) -> Result<Self, String> {
        let name = wish.device.name();
        let device = find(socket, &wish.device).ok_or(missing(name))?;
        let (usual, ranges) = match socket {
            Socket::Input => {
                (device.default_input_config(), device.supported_input_configs().map(Vec::from_iter))
            }
            _ => (device.default_output_config(), device.supported_output_configs().map(Vec::from_iter)),
        };
        let explain = |error| explain(&wish.device, &error);
        let (usual, ranges) = (usual.map_err(explain)?, ranges.map_err(explain)?);

        let channels = ranges.iter().map(|range| range.channels()).fold(usual.channels(), u16::max);
        let needed = wish.channel.map_or(1, |channel| channel.saturating_add(1));
        if needed > channels {
            return Err(format!("{name} has no channel {needed}. Choose another."));
        }
        let best_at = |hz| {
            let configs = ranges.iter().filter_map(|range| range.try_with_sample_rate(hz)).chain([usual]);
            let ranked = configs.filter(|config| config.channels() >= needed).filter_map(|config| {
                let format = FORMATS.iter().position(|&format| format == config.sample_format())?;
                Some((
                    (config.sample_rate() != hz, config.channels().abs_diff(usual.channels()), format),
                    config,
                ))
            });
            ranked.min_by_key(|&(rank, _)| rank).map(|(_, config)| config)
        };
        let rates = wish.sample_rate.into_iter().chain([usual.sample_rate()]);
        let best = Vec::from_iter(rates.filter_map(best_at));
        // A short period counts for more than the rate. The device's own comes last: ALSA's can last over a second.
        let doubled = |&frames: &u32| (1..=LONGEST_PERIOD / 2).contains(&frames).then(|| 2 * frames);
        let periods = successors(Some(wish.period_frames), doubled).map(Some).chain([None]);
        let configs = periods.flat_map(|frames| best.iter().map(move |config| with_period(config, frames)));
        Ok(Self { device, configs: configs.collect(), channels })
    }
}

fn with_period(config: &SupportedStreamConfig, frames: Option<u32>) -> (StreamConfig, SampleFormat) {
    let buffer_size = frames.map_or(BufferSize::Default, |frames| match *config.buffer_size() {
        SupportedBufferSize::Range { min, max } => BufferSize::Fixed(frames.min(max).max(min)),
        SupportedBufferSize::Unknown => BufferSize::Fixed(frames),
    });
    (StreamConfig { buffer_size, ..config.config() }, config.sample_format())
}
