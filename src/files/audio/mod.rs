//! Audio files in and out, always as mono. Never on the audio thread; imports `files` only.

mod encoded;
mod m4a;
mod reader;
mod unused;
mod wav;
mod writer;

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler};

use super::FileError;
pub use reader::AudioReader;
pub use unused::Unused;
pub use writer::{preview_wav, stream_wav, write_wav};

/// The endings by which audio is picked out of a folder. A file's content decides how it is read.
pub const EXTENSIONS: &[&str] = &["wav", "wave", "aif", "aiff", "aifc", "flac", "mp3", "ogg", "oga", "m4a"];

/// The most that [`read`] holds: 1 GB, or 93 minutes at 48 kHz. [`AudioReader`] has no limit.
const MOST_SAMPLES_HELD: usize = 1 << 28;

/// Real files have a dozen chunks or boxes side by side; this bounds the walk through a broken one.
const MOST_CHUNKS: usize = 1000;

/// Why a file cannot be read, before its name is added.
type Cause = Box<dyn std::error::Error>;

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

/// A stretch of a longer recording.
pub struct Excerpt {
    pub audio: Audio,
    pub start_s: f64,
    pub whole_s: f64,
}

/// Reads `seconds` from the middle of a file, or all of a shorter one, and decodes little else.
pub fn read_middle(path: &Path, seconds: f64) -> Result<Excerpt, FileError> {
    let mut reader = AudioReader::open(path)?;
    let sample_rate = reader.sample_rate();
    let length = match reader.stated_length() {
        Some(length) => length,
        None => AudioReader::open(path)?.count_samples()?,
    };
    let wanted = length.min((seconds * f64::from(sample_rate)) as u64);
    let start = (length - wanted) / 2;
    reader.start_at(start)?;
    let mut samples = Vec::with_capacity(wanted as usize);
    while let Some(block) = reader.next_block()? {
        let room = wanted as usize - samples.len();
        samples.extend_from_slice(&block[..room.min(block.len())]);
        if block.len() > room {
            break;
        }
    }
    let in_seconds = |samples: u64| samples as f64 / f64::from(sample_rate);
    Ok(Excerpt {
        audio: Audio { samples, sample_rate },
        start_s: in_seconds(start),
        whole_s: in_seconds(length),
    })
}

/// `N` bytes of a header, if the file reaches that far.
fn bytes_at<const N: usize>(mut file: &File, offset: u64) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes)).ok().map(|()| bytes)
}

fn cut_short(read: u64, length: u64, sample_rate: u32) -> Cause {
    let [read, length] = [read, length].map(|samples| samples as f64 / f64::from(sample_rate));
    format!("is cut short or damaged: only {read:.3} of its {length:.3} s can be read").into()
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
