//! Reading a file, or a part of it, into memory.

use std::path::Path;

use super::{Audio, AudioReader};
use crate::files::FileError;

/// The most that [`read`] holds: 1 GB, or 93 minutes at 48 kHz. [`AudioReader`] has no limit.
const MOST_SAMPLES_HELD: usize = 1 << 28;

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
