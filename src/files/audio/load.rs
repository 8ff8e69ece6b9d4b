//! Reading a whole file into memory.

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
