//! Compressed audio in the containers that symphonia reads, with the encoder's delay and padding removed.

use std::ops::Range;

use symphonia::core::codecs::audio::AudioCodecId;
use symphonia::core::codecs::audio::well_known::{
    CODEC_ID_AAC, CODEC_ID_ALAC, CODEC_ID_FLAC, CODEC_ID_MP3, CODEC_ID_OPUS,
};
use symphonia::core::formats::well_known::{FORMAT_ID_ADTS, FORMAT_ID_CAF, FORMAT_ID_OGG, FORMAT_ID_WAVE};
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo, TrackType};
use symphonia::core::packet::Packet;
use symphonia::core::units::Timestamp;

use super::decoder::Decoder;
use super::header::{Cause, LENGTH_TOLERANCE_SAMPLES, cause, cut_short};
use super::m4a::{self, Edit};
use super::source::{Planes, Source};

/// What nearly every encoder adds, for a file that does not say.
const USUAL_AAC_DELAY_SAMPLES: u64 = 1024;
/// A lossy packet builds on those before it, so a seek lands this many samples early.
const PRE_ROLL_SAMPLES: u64 = 16_384;

/// Positions count decoded samples, the encoder's delay included.
pub struct Encoded {
    format: Box<dyn FormatReader>,
    decoder: Decoder,
    codec: AudioCodecId,
    track_id: u32,
    length: Option<u64>,
    delay: u64,
    /// The position of timestamp 0, if seeking can be trusted.
    time_zero: Option<i64>,
    /// The first position to hand out.
    first: u64,
    padding: Range<u64>,
    position: u64,
}

impl Encoded {
    pub fn open(mut format: Box<dyn FormatReader>, edit: Option<Edit>) -> Result<Self, Cause> {
        let tagged_delay = m4a::tagged_delay(&mut *format);
        let container = format.format_info().format;
        let track = format.default_track(TrackType::Audio).ok_or("holds no audio")?;
        let params = track.codec_params.as_ref().and_then(|params| params.audio()).ok_or("holds no audio")?;
        if container == FORMAT_ID_OGG && track.num_frames.is_none() {
            return Err("is cut short or damaged: its last page cannot be found".into());
        }
        let decoder = Decoder::new(params)?;

        let sample_rate = decoder.sample_rate();
        let tick_rate = track.time_base.map_or(1, |base| base.denom.get());
        let samples = |ticks: u64| ticks.saturating_mul(sample_rate.into()) / u64::from(tick_rate);
        let stated_delay = u64::from(track.delay.unwrap_or(0));
        let start_ts = track.start_ts.get().max(0);
        let (delay, length, padding) = match (edit, container, params.codec) {
            (Some(edit), ..) => {
                let length = (edit.seconds * f64::from(sample_rate)).round() as u64;
                (samples(edit.start_ticks), Some(length), LENGTH_TOLERANCE_SAMPLES)
            }
            // symphonia only guesses the length of raw AAC.
            (_, FORMAT_ID_ADTS, _) => (USUAL_AAC_DELAY_SAMPLES, None, 0),
            (_, FORMAT_ID_CAF, _) => (stated_delay, track.num_frames, track.padding.unwrap_or(0).into()),
            (_, _, CODEC_ID_AAC) => {
                let delay = tagged_delay.unwrap_or(USUAL_AAC_DELAY_SAMPLES);
                (delay, track.num_frames.map(|ticks| samples(ticks).saturating_sub(delay)), 0)
            }
            (_, _, CODEC_ID_OPUS) => {
                let length = track.num_frames.map(|end| end.saturating_sub(start_ts as u64 + stated_delay));
                (stated_delay, length, u64::MAX)
            }
            _ => (0, track.num_frames, 0),
        };
        let length = length.filter(|&length| length > 0);
        let end = length.map_or(u64::MAX, |length| length.saturating_add(delay));
        // A CAF's timestamps start after the delay.
        let time_zero = if container == FORMAT_ID_CAF { delay as i64 } else { -start_ts };
        // symphonia seeks to the wrong place in a compressed WAV.
        let seekable =
            tick_rate == sample_rate && container != FORMAT_ID_WAVE && params.codec != CODEC_ID_MP3;
        Ok(Self {
            track_id: track.id,
            codec: params.codec,
            time_zero: seekable.then_some(time_zero),
            padding: end..end.saturating_add(padding),
            format,
            decoder,
            length,
            delay,
            first: delay,
            position: 0,
        })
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
            Some(length) if read + LENGTH_TOLERANCE_SAMPLES < length => {
                Err(cut_short(read, length, self.sample_rate()))
            }
            _ if read == 0 => Err("holds no audio".into()),
            _ => end.map_err(cause),
        }
    }
}

impl Source for Encoded {
    fn sample_rate(&self) -> u32 {
        self.decoder.sample_rate()
    }

    fn length(&self) -> Option<u64> {
        self.length
    }

    fn count_samples(&mut self) -> Result<u64, Cause> {
        while let Some(packet) = self.next_packet()? {
            self.position += packet.block_dur().get();
        }
        Ok(self.position.saturating_sub(self.delay))
    }

    fn seek(&mut self, sample: u64) -> Result<bool, Cause> {
        self.first = self.delay + sample;
        if self.first < self.position {
            return Ok(false);
        }
        if let Some(time_zero) = self.time_zero.filter(|_| self.first - self.position > 2 * PRE_ROLL_SAMPLES)
        {
            let is_lossless = matches!(self.codec, CODEC_ID_FLAC | CODEC_ID_ALAC);
            let landing = self.first - if is_lossless { 0 } else { PRE_ROLL_SAMPLES };
            let ts = Timestamp::new((landing as i64).saturating_sub(time_zero));
            let to = SeekTo::Timestamp { ts, track_id: self.track_id };
            let mut next_ts = self.format.seek(SeekMode::Accurate, to).map_err(cause)?.actual_ts;
            if !is_lossless {
                // The packet that primes the decoder is not heard, and tells where the next one starts.
                let primer = self.format.next_packet().map_err(cause)?.ok_or("is cut short")?;
                self.decoder.decode(&primer, &mut Planes::new())?;
                next_ts = primer.pts.saturating_add(primer.block_dur());
            }
            self.position = next_ts.get().saturating_add(time_zero).max(0) as u64;
        }
        Ok(true)
    }

    fn read(&mut self, planes: &mut Planes) -> Result<Range<usize>, Cause> {
        while let Some(packet) = self.next_packet()? {
            let span = self.position..self.position + self.decoder.decode(&packet, planes)? as u64;
            self.position = span.end;
            // Audio that runs on past the padding is more than the header knew of.
            let end = if span.start < self.padding.end { span.end.min(self.padding.start) } else { span.end };
            let start = span.start.max(self.first);
            if start < end {
                return Ok((start - span.start) as usize..(end - span.start) as usize);
            }
        }
        Ok(0..0)
    }
}
