//! From compressed packets to samples: Opus through rusty-opus, and the rest through symphonia.

use rusty_opus::OpusDecoder;
use symphonia::core::codecs::audio::well_known::{
    CODEC_ID_MP3, CODEC_ID_OPUS, CODEC_ID_PCM_ALAW, CODEC_ID_PCM_MULAW,
};
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia::core::packet::Packet;

use super::header::{Cause, cause, damaged};
use super::source::{Planes, deinterleave};

/// Opus counts its samples at this rate, whatever was recorded.
const OPUS_RATE_HZ: u32 = 48_000;
/// 120 ms.
const MOST_OPUS_PACKET_SAMPLES: usize = 5760;

pub enum Decoder {
    Symphonia(Box<dyn AudioDecoder>),
    Opus { decoder: Box<OpusDecoder>, channels: usize, samples: Vec<f32> },
}

impl Decoder {
    pub fn new(params: &AudioCodecParameters) -> Result<Self, Cause> {
        if params.codec == CODEC_ID_OPUS {
            return Self::opus(params);
        }
        let mut params = params.clone();
        if matches!(params.codec, CODEC_ID_PCM_ALAW | CODEC_ID_PCM_MULAW) {
            // symphonia refuses the depth that a CAF file states for these.
            params.bits_per_sample = None;
            params.bits_per_coded_sample = None;
        }
        // The delay of an MP3 stream inside another container is that container's to remove.
        let options = AudioDecoderOptions::default().gapless(params.codec != CODEC_ID_MP3);
        symphonia::default::get_codecs()
            .make_audio_decoder(&params, &options)
            .map(Self::Symphonia)
            .map_err(cause)
    }

    fn opus(params: &AudioCodecParameters) -> Result<Self, Cause> {
        const STREAM_COUNT_BYTE: usize = 19;
        let channels = params.channels.as_ref().map_or(0, |channels| channels.count());
        let header = params.extra_data.as_deref().filter(|header| header.starts_with(b"OpusHead"));
        // rusty-opus decodes several streams in one packet to noise.
        if channels > 2 || header.and_then(|header| header.get(STREAM_COUNT_BYTE)) > Some(&1) {
            return Err("is multichannel Opus, which cannot be read; convert it to WAV or FLAC".into());
        }
        let decoder = Box::new(OpusDecoder::new(OPUS_RATE_HZ as i32, channels).map_err(damaged)?);
        Ok(Self::Opus { decoder, channels, samples: vec![0.0; MOST_OPUS_PACKET_SAMPLES * channels] })
    }

    pub fn sample_rate(&self) -> u32 {
        match self {
            Self::Symphonia(decoder) => decoder.codec_params().sample_rate.unwrap_or(0),
            Self::Opus { .. } => OPUS_RATE_HZ,
        }
    }

    /// Fills `planes`, and returns their length.
    pub fn decode(&mut self, packet: &Packet, planes: &mut Planes) -> Result<usize, Cause> {
        let sample_rate = self.sample_rate();
        match self {
            Self::Symphonia(decoder) => {
                let decoded = decoder.decode(packet).map_err(damaged)?;
                if decoded.spec().rate() != sample_rate {
                    return Err("changes its sample rate part-way; export it again".into());
                }
                decoded.copy_to_vecs_planar(planes);
                Ok(decoded.frames())
            }
            Self::Opus { decoder, channels, samples } => {
                let frames =
                    decoder.decode(&packet.data, MOST_OPUS_PACKET_SAMPLES, samples).map_err(damaged)?;
                deinterleave(&samples[..frames * *channels], *channels, planes, |sample| sample);
                Ok(frames)
            }
        }
    }
}
