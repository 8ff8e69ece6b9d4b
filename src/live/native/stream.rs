//! The callback of an input or an output, and the watch that is kept on it.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use cpal::traits::{DeviceTrait, StreamTrait};
use cpal::{ErrorKind, FromSample, Sample, SampleFormat, SizedSample, StreamConfig};

use super::cards::{self, Card, Wish};
use super::{Bridge, Runner, priority};
use crate::engine::Frame;
use crate::live::choices::Socket;
use crate::live::report::missing;
use crate::live::seat::Seat;

/// A wireless device takes seconds to begin.
const LONGEST_START: Duration = Duration::from_secs(5);
/// Some devices give no word as they are unplugged. Notes hang for this long, or for four periods.
const LONGEST_STALL: Duration = Duration::from_millis(400);
/// Callbacks come in a rush while a device fills its buffers.
const SETTLING: Duration = Duration::from_millis(40);

#[derive(Default)]
pub struct Shared {
    pub seat: Seat<Runner>,
    /// For an output that does not lead.
    pub bridge: Seat<Bridge>,
    frames: AtomicU64,
    is_lost: AtomicBool,
}

impl Shared {
    fn begin_callback(&self, frames: usize, sample_rate: u32) {
        // The first has nothing to play yet. Core Audio raises its own threads.
        if self.frames.fetch_add(frames as u64, Relaxed) == 0 && cfg!(not(target_os = "macos")) {
            priority::raise(frames as u32, sample_rate);
        }
    }
}

pub struct Stream {
    _stream: cpal::Stream,
    pub shared: Arc<Shared>,
    pub sample_rate: u32,
    pub period_frames: u32,
    pub channels: u16,
    name: String,
    opened: Instant,
    /// When it was first and last seen to move, and how many frames it had done by then.
    moved: Option<(Instant, Instant, u64)>,
}

impl Stream {
    /// The error is for the musician.
    pub fn open(socket: Socket, wish: &Wish) -> Result<Self, String> {
        let (card, shared) = (Card::find(socket, wish)?, Arc::default());
        let name = wish.device.name().to_owned();
        let mut opened = Err(format!("{name} has no usual sample format."));
        for (config, format) in card.configs {
            let build = match format {
                SampleFormat::I16 => build::<i16>,
                SampleFormat::I24 => build::<cpal::I24>,
                SampleFormat::I32 => build::<i32>,
                _ => build::<f32>,
            };
            opened = build(&card.device, socket, config, wish.channel, &shared)
                .and_then(|stream| stream.play().map(|()| (stream, config.sample_rate)))
                .map_err(|error| cards::explain(&wish.device, &error));
            if opened.is_ok() {
                break;
            }
        }
        let (stream, sample_rate) = opened?;
        let period_frames = stream.buffer_size().unwrap_or(wish.period_frames);
        Ok(Self {
            _stream: stream,
            shared,
            sample_rate,
            period_frames,
            channels: card.channels,
            name,
            opened: Instant::now(),
            moved: None,
        })
    }

    /// Whether it keeps time by now.
    pub fn is_running(&self) -> bool {
        self.moved.is_some_and(|(first, last, _)| last - first >= SETTLING)
    }

    /// The error is for the musician.
    pub fn check(&mut self) -> Result<(), String> {
        let (now, frames) = (Instant::now(), self.shared.frames.load(Relaxed));
        let lasting = |frames: u64| Duration::from_secs_f64(frames as f64 / f64::from(self.sample_rate));
        if frames > self.moved.map_or(0, |(.., frames)| frames) {
            self.moved = Some((self.moved.map_or(now, |(first, ..)| first), now, frames));
        }
        let has_stalled = match self.moved {
            Some((_, last, _)) => now - last > LONGEST_STALL.max(4 * lasting(self.period_frames.into())),
            None => now - self.opened > LONGEST_START,
        };
        if has_stalled || self.shared.is_lost.load(Relaxed) {
            Err(missing(&self.name))
        } else if lasting(frames) > 2 * (now - self.opened) + Duration::from_secs(1) {
            Err(format!("{} does not keep time. Choose another.", self.name))
        } else {
            Ok(())
        }
    }
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    socket: Socket,
    config: StreamConfig,
    channel: Option<u16>,
    shared: &Arc<Shared>,
) -> Result<cpal::Stream, cpal::Error>
where
    f32: FromSample<T>,
{
    let (shared, watched, width) = (shared.clone(), shared.clone(), usize::from(config.channels.max(1)));
    let on_error = move |error: cpal::Error| {
        if matches!(error.kind(), ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated) {
            watched.is_lost.store(true, Relaxed);
        }
    };
    if socket == Socket::Input {
        let sides =
            channel.map_or([0, 1], |channel| [channel.into(); 2]).map(|side: usize| side.min(width - 1));
        let hear = move |samples: &[T], _: &_| {
            let frames = samples.len() / width;
            shared.begin_callback(frames, config.sample_rate);
            let input = |frame: usize| sides.map(|side| f32::from_sample(samples[frame * width + side]));
            shared.seat.run(|runner| runner.cycle(frames, input, |_, _| {}));
        };
        return device.build_input_stream(config, hear, on_error, Some(LONGEST_START));
    }
    let play = move |samples: &mut [T], _: &_| {
        let frames = samples.len() / width;
        shared.begin_callback(frames, config.sample_rate);
        samples.fill(T::EQUILIBRIUM);
        let mut output = |frame: usize, [left, right]: Frame| {
            let sides = if width == 1 { [left.midpoint(right); 2] } else { [left, right] };
            for (sample, side) in samples[frame * width..][..width].iter_mut().zip(sides) {
                // A full 1.0 would wrap round in 24 bits.
                *sample = T::from_sample(side.clamp(-1.0, 0.999_999));
            }
        };
        if shared.seat.run(|runner| runner.cycle(frames, |_| [0.0; 2], &mut output)).is_none() {
            shared.bridge.run(|bridge| bridge.read(frames, &mut output));
        }
    };
    device.build_output_stream(config, play, on_error, Some(LONGEST_START))
}
