//! Every format but plain WAV, through symphonia, with the encoder's delay and padding removed.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Take};
use std::ops::Range;

use symphonia::core::codecs::audio::well_known::{CODEC_ID_AAC, CODEC_ID_MP3};
use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::formats::well_known::{FORMAT_ID_OGG, FORMAT_ID_WAVE};
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream};
use symphonia::core::packet::Packet;
use symphonia::core::units::Timestamp;

use super::header::{Cause, bytes_at, cut_short};
use super::m4a;

/// What nearly every encoder adds, for a file that does not say.
const USUAL_MP3_DELAY: u64 = 1105;
const USUAL_AAC_DELAY: u64 = 1024;
/// Lossy formats state their length only to within a packet or two.
const LENGTH_TOLERANCE: u64 = 2304;
/// A lossy packet builds on those before it, so a seek lands this many samples early.
const PRE_ROLL: u64 = 16_384;
const ID3V1_BYTES: u64 = 128;

/// Positions count decoded samples, the encoder's delay included.
pub struct Encoded {
    format: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track_id: u32,
    pub sample_rate: u32,
    pub length: Option<u64>,
    delay: u64,
    /// The position of timestamp 0, if seeking can be trusted.
    time_zero: Option<i64>,
    /// The first position to hand out.
    first: u64,
    padding: Range<u64>,
    position: u64,
    planes: Vec<Vec<f32>>,
}

impl Encoded {
    pub fn open(mut file: File, size: u64) -> Result<Self, Cause> {
        let edit = m4a::edit(&file, size);
        // Taggers append an MP3 tag to any file, where it would spoil a FLAC's last frame.
        let tag = size.checked_sub(ID3V1_BYTES).filter(|&start| bytes_at(&file, start) == Some(*b"TAG"));
        file.rewind()?;
        let size = tag.unwrap_or(size);
        let source = MediaSourceStream::new(Box::new(Source(file.take(size), size)), Default::default());
        let mut format = symphonia::default::get_probe()
            .probe(&Default::default(), source, Default::default(), Default::default())
            .map_err(cause)?;
        let tagged_delay = m4a::tagged_delay(&mut *format);
        let track = format.default_track(TrackType::Audio).ok_or("holds no audio")?;
        let params = track.codec_params.as_ref().and_then(|params| params.audio()).ok_or("holds no audio")?;
        if format.format_info().format == FORMAT_ID_OGG && track.num_frames.is_none() {
            return Err("is cut short or damaged: its last page cannot be found".into());
        }
        // symphonia would cut an untagged MP3 off at a length that it has only guessed.
        let options = AudioDecoderOptions::default().gapless(params.codec != CODEC_ID_MP3);
        let decoder = symphonia::default::get_codecs().make_audio_decoder(params, &options).map_err(cause)?;

        let sample_rate = decoder.codec_params().sample_rate.unwrap_or(0);
        let tick_rate = track.time_base.map_or(1, |base| base.denom.get());
        let samples = |ticks: u64| ticks.saturating_mul(sample_rate.into()) / u64::from(tick_rate);
        let (delay, length, padding) = match (edit, params.codec) {
            (Some(edit), _) => {
                let length = (edit.seconds * f64::from(sample_rate)).round() as u64;
                (samples(edit.start_ticks), Some(length), LENGTH_TOLERANCE)
            }
            (None, CODEC_ID_AAC) => {
                let delay = tagged_delay.unwrap_or(USUAL_AAC_DELAY);
                (delay, track.num_frames.map(|ticks| samples(ticks).saturating_sub(delay)), 0)
            }
            (None, CODEC_ID_MP3) => match track.delay {
                Some(delay) => (delay.into(), track.num_frames, track.padding.unwrap_or(0).into()),
                None => (USUAL_MP3_DELAY, None, 0),
            },
            (None, _) => (0, track.num_frames, 0),
        };
        let length = length.filter(|&length| length > 0);
        let end = length.map_or(u64::MAX, |length| length.saturating_add(delay));
        let time_zero = match params.codec {
            CODEC_ID_MP3 => track.delay.unwrap_or(0).into(),
            _ => track.start_ts.get().max(0).saturating_neg(),
        };
        // symphonia seeks to the wrong place in a compressed WAV.
        let seekable = tick_rate == sample_rate && format.format_info().format != FORMAT_ID_WAVE;
        Ok(Self {
            track_id: track.id,
            time_zero: seekable.then_some(time_zero),
            padding: end..end.saturating_add(padding),
            format,
            decoder,
            sample_rate,
            length,
            delay,
            first: delay,
            position: 0,
            planes: vec![],
        })
    }

    /// Reads to the end without decoding.
    pub fn count_samples(&mut self) -> Result<u64, Cause> {
        while let Some(packet) = self.next_packet()? {
            self.position += packet.block_dur().get();
        }
        Ok(self.position.saturating_sub(self.delay))
    }

    pub fn start_at(&mut self, sample: u64) -> Result<(), Cause> {
        self.first = self.delay + sample;
        if let Some(time_zero) = self.time_zero.filter(|_| sample > 2 * PRE_ROLL) {
            let ts = Timestamp::new(((self.first - PRE_ROLL) as i64).saturating_sub(time_zero));
            let to = SeekTo::Timestamp { ts, track_id: self.track_id };
            self.format.seek(SeekMode::Accurate, to).map_err(cause)?;
            // The packet that primes the decoder is not heard, and tells where the next one starts.
            let primer = self.format.next_packet().map_err(cause)?.ok_or("is cut short")?;
            self.decoder.decode(&primer).map_err(cause)?;
            self.position =
                primer.pts.saturating_add(primer.block_dur()).get().saturating_add(time_zero).max(0) as u64;
        }
        Ok(())
    }

    /// Fills the empty `block` with the next samples, or none at the end.
    pub fn read(&mut self, block: &mut Vec<f32>) -> Result<(), Cause> {
        while block.is_empty()
            && let Some(packet) = self.next_packet()?
        {
            let decoded = self.decoder.decode(&packet).map_err(|error| format!("is damaged ({error})"))?;
            if decoded.spec().rate() != self.sample_rate {
                return Err("changes its sample rate part-way; export it again".into());
            }
            let span = self.position..self.position + decoded.frames() as u64;
            self.position = span.end;
            // Audio that runs on past the padding is a second file joined to the first.
            let end = if span.start < self.padding.end { span.end.min(self.padding.start) } else { span.end };
            let start = span.start.max(self.first);
            if start < end {
                decoded.copy_to_vecs_planar(&mut self.planes);
                block.resize((end - start) as usize, 0.0);
                let gain = 1.0 / self.planes.len() as f32;
                for plane in &self.planes {
                    let kept = &plane[(start - span.start) as usize..];
                    block.iter_mut().zip(kept).for_each(|(sum, sample)| *sum += sample * gain);
                }
            }
        }
        Ok(())
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, Cause> {
        let end = loop {
            match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.track_id => return Ok(Some(packet)),
                Ok(Some(_)) => {}
                end => break end,
            }
        };
        // Demuxers step over damage without a word, and only the count shows it.
        let read = self.position.saturating_sub(self.delay);
        match self.length {
            Some(length) if read + LENGTH_TOLERANCE < length => {
                Err(cut_short(read, length, self.sample_rate))
            }
            _ if read == 0 => Err("holds no audio".into()),
            _ => end.map_err(cause),
        }
    }
}

fn cause(error: Error) -> Cause {
    match error {
        Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => "is cut short".into(),
        Error::IoError(error) => error.into(),
        Error::Unsupported(detail) => {
            format!("is not WAV, AIFF, FLAC, MP3, Ogg Vorbis or M4A audio that can be read ({detail})").into()
        }
        Error::ResetRequired => "holds several streams, one after another; export it as one".into(),
        error => format!("is damaged ({error})").into(),
    }
}

/// The first so many bytes of a file.
struct Source(Take<File>, u64);

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Seek for Source {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to).map_err(|_| ErrorKind::UnexpectedEof.into())
    }
}

impl MediaSource for Source {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.1)
    }
}
