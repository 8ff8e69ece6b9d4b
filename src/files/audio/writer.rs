//! Writing WAV: files in 32-bit float, so that nothing clips, and small previews.

use std::io;
use std::path::Path;

use hound::{SampleFormat, WavSpec, WavWriter};

use super::Audio;
use crate::files::{Batch, FileError};

/// A WAV file counts its bytes, header included, in 32 bits.
const MOST_SAMPLES: u64 = (1 << 30) - 64;

pub fn write_wav(path: &Path, audio: &Audio) -> Result<(), FileError> {
    let batch = Batch::default();
    stream_wav(&batch, path, audio.sample_rate, 1, None, |append| append(&audio.samples))?;
    batch.commit()
}

/// Writes the blocks that `render` hands to its argument, with their channels interleaved. If `expected_frames`
/// would not fit, it is never called.
pub fn stream_wav(
    batch: &Batch,
    path: &Path,
    sample_rate: u32,
    channels: u16,
    expected_frames: Option<u64>,
    render: impl FnOnce(&mut dyn FnMut(&[f32]) -> Result<(), FileError>) -> Result<(), FileError>,
) -> Result<(), FileError> {
    let spec = WavSpec { channels, sample_rate, bits_per_sample: 32, sample_format: SampleFormat::Float };
    let check_length = |samples: u64| {
        if samples <= MOST_SAMPLES {
            return Ok(());
        }
        let minutes = MOST_SAMPLES / u64::from(sample_rate) / u64::from(channels) / 60;
        Err(FileError::new(
            path,
            format!("a WAV file holds at most 4 GB, or {minutes} minutes; make the take shorter"),
        ))
    };
    check_length(expected_frames.unwrap_or(0).saturating_mul(channels.into()))?;
    batch.write(path, |file| {
        let mut wav = WavWriter::new(file, spec).map_err(io::Error::other)?;
        let mut append = |block: &[f32]| {
            check_length(u64::from(wav.len()) + block.len() as u64)?;
            let written = block.iter().try_for_each(|&sample| wav.write_sample(sample));
            written.map_err(|error| FileError::new(path, error))
        };
        render(&mut append).map_err(io::Error::other)?;
        wav.finalize().map_err(io::Error::other)
    })
}

/// A 16-bit WAV file, which any browser plays, turned down if it would clip.
pub fn preview_wav(audio: &Audio) -> Vec<u8> {
    let spec = WavSpec {
        channels: 1,
        sample_rate: audio.sample_rate,
        bits_per_sample: 16,
        sample_format: SampleFormat::Int,
    };
    let gain = f32::from(i16::MAX) / audio.samples.iter().fold(1.0, |peak, sample| sample.abs().max(peak));
    let mut bytes = io::Cursor::new(Vec::new());
    let written = WavWriter::new(&mut bytes, spec).and_then(|mut wav| {
        audio.samples.iter().try_for_each(|sample| wav.write_sample((sample * gain).round() as i16))?;
        wav.finalize()
    });
    written.expect("writing to memory cannot fail");
    bytes.into_inner()
}
