//! Writing mono WAV: files in 32-bit float, so that nothing clips, and small previews.

use std::io;
use std::path::Path;

use hound::{SampleFormat, WavSpec, WavWriter};

use super::Audio;
use crate::files::{FileError, write_atomically};

/// A WAV file counts its bytes, header included, in 32 bits.
const MOST_SAMPLES: usize = (1 << 30) - 64;

pub fn write_wav(path: &Path, audio: &Audio) -> Result<(), FileError> {
    stream_wav(path, audio.sample_rate, |append| append(&audio.samples))
}

/// Writes the blocks that `render` hands to its argument. On a failure `path` stays as it was.
pub fn stream_wav(
    path: &Path,
    sample_rate: u32,
    render: impl FnOnce(&mut dyn FnMut(&[f32]) -> Result<(), FileError>) -> Result<(), FileError>,
) -> Result<(), FileError> {
    let spec = WavSpec { channels: 1, sample_rate, bits_per_sample: 32, sample_format: SampleFormat::Float };
    write_atomically(path, |file| {
        let mut wav = WavWriter::new(file, spec).map_err(io::Error::other)?;
        let mut append = |block: &[f32]| {
            if wav.len() as usize + block.len() > MOST_SAMPLES {
                return Err(FileError::new(path, "a WAV file cannot hold more than 4 GB"));
            }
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
