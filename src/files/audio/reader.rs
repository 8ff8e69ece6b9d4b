//! Reading a file block by block, in bounded memory.

use std::fs::{self, File};
use std::ops::RangeInclusive;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

use super::encoded::Encoded;
use super::header::Cause;
use super::wav::Wav;
use crate::files::FileError;

/// From below telephone quality to above any converter.
const SAMPLE_RATES_HZ: RangeInclusive<u32> = 4_000..=768_000;
/// Float files may pass full scale, but beyond this (or at NaN) a sample is damage, and is muted.
const LARGEST_SAMPLE: f32 = 1e6;

/// An open audio file, read as mono. A file that is cut short or damaged ends in an error.
pub struct AudioReader {
    path: PathBuf,
    source: Source,
    block: Vec<f32>,
}

enum Source {
    Wav(Wav),
    Encoded(Encoded),
}

impl AudioReader {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        naming(path, || {
            let size = match fs::metadata(path)? {
                file if !file.is_file() => return Err("is not a plain file".into()),
                file if file.len() == 0 => return Err("is empty".into()),
                file => file.len(),
            };
            let file = File::open(path)?;
            let source = match Wav::open(&file, size).transpose()? {
                Some(wav) if wav.length == 0 => return Err("holds no audio".into()),
                Some(wav) => Source::Wav(wav),
                None => Source::Encoded(Encoded::open(file, size)?),
            };
            let reader = Self { path: path.to_owned(), source, block: vec![] };
            let (rate, (low, high)) = (reader.sample_rate(), SAMPLE_RATES_HZ.into_inner());
            if !SAMPLE_RATES_HZ.contains(&rate) {
                return Err(format!("its sample rate, {rate} Hz, is outside {low} to {high} Hz").into());
            }
            Ok(reader)
        })
    }

    pub fn sample_rate(&self) -> u32 {
        match &self.source {
            Source::Wav(wav) => wav.sample_rate,
            Source::Encoded(encoded) => encoded.sample_rate,
        }
    }

    /// The length in samples, if the file states one.
    pub fn stated_length(&self) -> Option<u64> {
        match &self.source {
            Source::Wav(wav) => Some(wav.length),
            Source::Encoded(encoded) => encoded.length,
        }
    }

    /// The next samples, at least one; `None` at the end.
    pub fn next_block(&mut self) -> Result<Option<&[f32]>, FileError> {
        self.block.clear();
        naming(&self.path, || match &mut self.source {
            Source::Wav(wav) => wav.read(&mut self.block),
            Source::Encoded(encoded) => encoded.read(&mut self.block),
        })?;
        self.block.iter_mut().for_each(|x| *x = if x.abs() <= LARGEST_SAMPLE { *x } else { 0.0 });
        Ok(Some(&self.block[..]).filter(|block| !block.is_empty()))
    }

    pub(super) fn count_samples(mut self) -> Result<u64, FileError> {
        naming(&self.path, || match &mut self.source {
            Source::Wav(wav) => Ok(wav.length),
            Source::Encoded(encoded) => encoded.count_samples(),
        })
    }

    /// Passes over what comes before `sample`. Called before the first block.
    pub(super) fn start_at(&mut self, sample: u64) -> Result<(), FileError> {
        match &mut self.source {
            Source::Wav(wav) => wav.start_at(sample),
            Source::Encoded(encoded) => naming(&self.path, || encoded.start_at(sample))?,
        }
        Ok(())
    }
}

/// Names the file in any failure. One damaged file that trips a decoder must not end a whole scan.
fn naming<T>(path: &Path, read: impl FnOnce() -> Result<T, Cause>) -> Result<T, FileError> {
    let result = panic::catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err("is damaged".into()));
    result.map_err(|cause| FileError::new(path, cause))
}
