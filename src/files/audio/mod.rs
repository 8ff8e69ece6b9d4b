//! Audio files in and out, always as mono. Never on the audio thread; imports `files` only.

mod container;
mod reader;
mod wav;

use std::path::Path;

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler};

use super::FileError;
pub use reader::AudioReader;
pub use wav::{stream_wav, write_wav};

/// The endings by which audio is picked out of a folder. A file's content decides how it is read.
pub const EXTENSIONS: &[&str] = &["wav", "wave", "aif", "aiff", "aifc", "flac", "mp3", "ogg", "oga", "m4a"];

/// The most that [`read`] holds: 1 GB, or 93 minutes at 48 kHz. [`AudioReader`] has no limit.
const MOST_SAMPLES_HELD: usize = 1 << 28;

#[derive(Debug, Clone, PartialEq)]
pub struct Audio {
    pub samples: Vec<f32>,
    pub sample_rate: u32,
}

/// Reads a whole file into memory.
pub fn read(path: &Path) -> Result<Audio, FileError> {
    let mut reader = AudioReader::open(path)?;
    let sample_rate = reader.sample_rate();
    let too_long = || {
        let minutes = MOST_SAMPLES_HELD / sample_rate as usize / 60;
        FileError::new(path, format!("longer than the limit of {minutes} minutes; split it into parts"))
    };
    if reader.stated_length().is_some_and(|length| length > MOST_SAMPLES_HELD as u64) {
        return Err(too_long());
    }
    let mut samples = Vec::new();
    while let Some(block) = reader.next_block()? {
        if samples.len() + block.len() > MOST_SAMPLES_HELD {
            return Err(too_long());
        }
        samples.extend_from_slice(block);
    }
    Ok(Audio { samples, sample_rate })
}

impl Audio {
    pub fn seconds(&self) -> f64 {
        self.samples.len() as f64 / f64::from(self.sample_rate)
    }

    /// The same sound at another rate, with no delay added.
    pub fn resampled(self, sample_rate: u32) -> Self {
        if sample_rate == self.sample_rate || self.samples.is_empty() {
            return Self { sample_rate, ..self };
        }
        let length = self.samples.len();
        let input = InterleavedSlice::new(&self.samples, 1, length).expect("one channel of that length");
        let samples = Fft::new(self.sample_rate as usize, sample_rate as usize, 1024, 1, FixedSync::Both)
            .expect("rates above zero")
            .process_all(&input, length, None)
            .expect("buffers of the resampler's own sizes");
        Self { samples: samples.take_data(), sample_rate }
    }
}
