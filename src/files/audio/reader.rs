//! Decoding a file block by block, in bounded memory.

use std::fs::{self, File};
use std::io::{ErrorKind, Seek};
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use symphonia::core::codecs::audio::well_known as codecs;
use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;

use super::container::{Container, Edit};
use crate::files::FileError;

/// From below telephone quality to above any converter.
const SAMPLE_RATES_HZ: RangeInclusive<u32> = 4_000..=768_000;
/// Float files may pass full scale, but beyond this (or at NaN) a sample is damage, and is muted.
const LARGEST_SAMPLE: f32 = 1e6;
/// Lossy formats state their length only to within a packet or two.
const LENGTH_TOLERANCE: u64 = 2304;

/// An open audio file, read as mono. A file that is cut short or damaged ends in an error.
pub struct AudioReader {
    path: PathBuf,
    format: Box<dyn FormatReader>,
    stream: Stream,
    /// Samples decoded so far, the encoder's delay included.
    position: u64,
    planes: Vec<Vec<f32>>,
    block: Vec<f32>,
}

/// The track being decoded.
struct Stream {
    track_id: u32,
    decoder: Box<dyn AudioDecoder>,
    sample_rate: u32,
    /// Samples that the encoder put before the recording.
    delay: u64,
    length: Option<u64>,
    /// Samples that the encoder put after it.
    padding: Range<u64>,
}

impl Stream {
    fn new(format: &dyn FormatReader, edit: Option<Edit>) -> Result<Self, String> {
        let track = format.default_track(TrackType::Audio).ok_or("holds no audio track")?;
        let params = track.codec_params.as_ref().and_then(|p| p.audio()).ok_or("holds no audio track")?;
        let sample_rate = params.sample_rate.unwrap_or(0);
        if !SAMPLE_RATES_HZ.contains(&sample_rate) {
            let (low, high) = SAMPLE_RATES_HZ.into_inner();
            return Err(format!("its sample rate, {sample_rate} Hz, is outside {low} to {high} Hz"));
        }
        // symphonia would cut an untagged MP3 off at a length that it has only guessed.
        let mp3 = params.codec == codecs::CODEC_ID_MP3;
        let options = AudioDecoderOptions::default().gapless(!mp3);
        let decoder = symphonia::default::get_codecs().make_audio_decoder(params, &options).map_err(cause)?;
        let (delay, length, padding) = match (edit, track.time_base) {
            (Some(edit), Some(base)) => {
                let delay = edit.start_ticks * u64::from(sample_rate) / u64::from(base.denom.get());
                let length = (edit.seconds * f64::from(sample_rate)).round() as u64;
                (delay, Some(length).filter(|&length| length > 0), LENGTH_TOLERANCE)
            }
            _ if mp3 => {
                let length = track.delay.and(track.num_frames);
                (track.delay.unwrap_or(0).into(), length, track.padding.unwrap_or(0).into())
            }
            _ => (0, track.num_frames, 0),
        };
        let padding = length.map_or(0..0, |length| delay + length..delay + length + padding);
        Ok(Self { track_id: track.id, decoder, sample_rate, delay, length, padding })
    }
}

impl AudioReader {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let open = || -> Result<Self, Box<dyn std::error::Error>> {
            if !fs::metadata(path)?.is_file() {
                return Err("is not a plain file".into());
            }
            let mut container = Container::new(File::open(path)?)?;
            let edit = container.m4a_edit();
            container.rewind()?;
            let source = MediaSourceStream::new(Box::new(container), Default::default());
            let format = symphonia::default::get_probe()
                .probe(&Default::default(), source, Default::default(), Default::default())
                .map_err(cause)?;
            let stream = Stream::new(&*format, edit)?;
            Ok(Self { path: path.to_owned(), format, stream, position: 0, planes: vec![], block: vec![] })
        };
        open().map_err(|cause| FileError::new(path, cause))
    }

    pub fn sample_rate(&self) -> u32 {
        self.stream.sample_rate
    }

    /// The length in samples, if the file states one.
    pub fn stated_length(&self) -> Option<u64> {
        self.stream.length
    }

    /// The next few thousand samples at most, never none; `None` at the end.
    pub fn next_block(&mut self) -> Result<Option<&[f32]>, FileError> {
        match self.decode_next() {
            Ok(kept) => Ok(kept.map(|kept| &self.block[kept])),
            Err(cause) => Err(FileError::new(&self.path, cause)),
        }
    }

    fn decode_next(&mut self) -> Result<Option<Range<usize>>, String> {
        while let Some(packet) = self.next_packet()? {
            self.decode(&packet)?;
            let span = self.position..self.position + self.block.len() as u64;
            self.position = span.end;
            let Stream { delay, padding, .. } = &self.stream;
            let start = span.start.max(*delay);
            // Audio that runs on past the padding is a second file joined to the first.
            let end = if span.start < padding.end { span.end.min(padding.start) } else { span.end };
            if start < end {
                return Ok(Some((start - span.start) as usize..(end - span.start) as usize));
            }
        }
        Ok(None)
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, String> {
        loop {
            match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.stream.track_id => return Ok(Some(packet)),
                Ok(Some(_)) => {}
                Ok(None) => return self.check_complete().map(|()| None),
                Err(error) => return Err(self.check_complete().err().unwrap_or_else(|| cause(error))),
            }
        }
    }

    fn check_complete(&self) -> Result<(), String> {
        let read = self.position.saturating_sub(self.stream.delay);
        let seconds = |samples| samples as f64 / f64::from(self.sample_rate());
        match self.stream.length {
            Some(length) if read + LENGTH_TOLERANCE < length => Err(format!(
                "is cut short or damaged: only {:.2} of its {:.2} s can be read",
                seconds(read),
                seconds(length)
            )),
            _ if read == 0 => Err("holds no audio".into()),
            _ => Ok(()),
        }
    }

    fn decode(&mut self, packet: &Packet) -> Result<(), String> {
        let params = self.stream.decoder.codec_params();
        let channels = params.channels.as_ref().map_or(1, |channels| channels.count());
        let block = &mut self.block;
        block.clear();
        // The commonest WAV encodings convert several times faster here than in symphonia.
        match params.codec {
            codecs::CODEC_ID_PCM_S16LE => {
                mix(&packet.data, channels, block, |bytes| f32::from(i16::from_le_bytes(bytes)) / 32_768.0);
            }
            codecs::CODEC_ID_PCM_S24LE => mix(&packet.data, channels, block, |[low, middle, high]| {
                i32::from_le_bytes([0, low, middle, high]) as f32 / 2_147_483_648.0
            }),
            codecs::CODEC_ID_PCM_F32LE => mix(&packet.data, channels, block, f32::from_le_bytes),
            _ => {
                let decoded = self.stream.decoder.decode(packet).map_err(cause)?;
                if decoded.spec().rate() != self.stream.sample_rate {
                    return Err("changes its sample rate part-way; export it again".into());
                }
                decoded.copy_to_vecs_planar(&mut self.planes);
                block.resize(decoded.frames(), 0.0);
                let gain = 1.0 / self.planes.len() as f32;
                for plane in &self.planes {
                    block.iter_mut().zip(plane).for_each(|(sum, sample)| *sum += sample * gain);
                }
            }
        }
        block.iter_mut().for_each(|x| *x = if x.abs() <= LARGEST_SAMPLE { *x } else { 0.0 });
        Ok(())
    }
}

/// Averages interleaved channels. Mono and stereo have loops of their own, which vectorise.
fn mix<const N: usize>(bytes: &[u8], channels: usize, mono: &mut Vec<f32>, value: impl Fn([u8; N]) -> f32) {
    let samples = bytes.as_chunks::<N>().0;
    let mean = |frame: &[[u8; N]]| frame.iter().map(|&bytes| value(bytes)).sum::<f32>() / frame.len() as f32;
    match channels {
        1 => mono.extend(samples.iter().map(|&bytes| value(bytes))),
        2 => mono.extend(samples.as_chunks::<2>().0.iter().map(|frame| mean(frame))),
        _ => mono.extend(samples.chunks_exact(channels).map(mean)),
    }
}

fn cause(error: Error) -> String {
    match error {
        Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => "is cut short".into(),
        Error::IoError(error) => error.to_string(),
        Error::Unsupported(detail) => {
            format!("is not audio that can be read ({detail}); use WAV, AIFF, FLAC, MP3, Ogg Vorbis or M4A")
        }
        Error::ResetRequired => "holds several streams, one after another; export it as one".into(),
        error => format!("is damaged ({error})"),
    }
}
