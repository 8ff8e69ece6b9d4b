//! Reading a file block by block, in bounded memory.

use std::ops::RangeInclusive;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

use super::header::Cause;
use super::source::{Planes, Source};
use super::{Audio, formats};
use crate::files::FileError;
use crate::hearing::MixDown;

/// From below telephone quality to above any converter.
const SAMPLE_RATES_HZ: RangeInclusive<u32> = 4_000..=768_000;
/// Float files may pass full scale, but beyond this (or at NaN) a sample is damage, and is muted.
const LARGEST_SAMPLE: f32 = 1e6;

/// An open audio file, read as mono. A file that is cut short or damaged ends in an error.
pub struct AudioReader {
    path: PathBuf,
    source: Box<dyn Source>,
    planes: Planes,
    mix_down: MixDown,
    block: Vec<f32>,
}

impl AudioReader {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        naming(path, || {
            let source = formats::open(path)?;
            if source.length() == Some(0) {
                return Err("holds no audio".into());
            }
            let (rate, (low, high)) = (source.sample_rate(), SAMPLE_RATES_HZ.into_inner());
            if !SAMPLE_RATES_HZ.contains(&rate) {
                return Err(format!("its sample rate, {rate} Hz, is outside {low} to {high} Hz").into());
            }
            let mix_down = MixDown::new(rate as f32);
            Ok(Self { path: path.to_owned(), source, planes: Vec::new(), mix_down, block: Vec::new() })
        })
    }

    pub fn sample_rate(&self) -> u32 {
        self.source.sample_rate()
    }

    /// The length in samples, if the file states one.
    pub fn stated_length(&self) -> Option<u64> {
        self.source.length()
    }

    /// The length in seconds. A file that states none is read through for it, without decoding.
    pub fn seconds(&self) -> Result<f64, FileError> {
        let counted = || naming(&self.path, || formats::open(&self.path)?.count_samples());
        Ok(self.stated_length().map_or_else(counted, Ok)? as f64 / f64::from(self.sample_rate()))
    }

    /// Says that nothing above this frequency is wanted of the excerpts to come, which makes an MP3 quicker to read.
    pub fn ignore_above(&mut self, hz: f32) {
        self.source.ignore_above(hz);
    }

    /// The next samples, at least one; `None` at the end.
    pub fn next_block(&mut self) -> Result<Option<&[f32]>, FileError> {
        let next = naming(&self.path, || self.source.read(&mut self.planes))?;
        if next.is_empty() {
            return Ok(None);
        }
        for plane in &mut self.planes {
            plane.truncate(next.end);
            plane.drain(..next.start);
        }
        self.block.resize(next.len(), 0.0);
        self.mix_down.mix(&self.planes, &mut self.block);
        self.block.iter_mut().for_each(|x| *x = if x.abs() <= LARGEST_SAMPLE { *x } else { 0.0 });
        Ok(Some(&self.block))
    }

    /// Reads `seconds` from `start_s` on, or up to the end, and decodes little else.
    pub fn excerpt(&mut self, start_s: f64, seconds: f64) -> Result<Audio, FileError> {
        let sample_rate = self.sample_rate();
        let [start, wanted] =
            [start_s, seconds].map(|seconds| (seconds * f64::from(sample_rate)).round() as u64);
        naming(&self.path, || {
            if !self.source.seek(start)? {
                self.source = formats::open(&self.path)?;
                self.source.seek(start)?;
            }
            Ok(())
        })?;
        let mut samples = Vec::with_capacity(wanted as usize);
        while let Some(block) = self.next_block()? {
            let room = wanted as usize - samples.len();
            samples.extend_from_slice(&block[..room.min(block.len())]);
            if block.len() > room {
                break;
            }
        }
        Ok(Audio { samples, sample_rate })
    }
}

/// Names the file in any failure. One damaged file that trips a decoder must not end a whole scan.
fn naming<T>(path: &Path, read: impl FnOnce() -> Result<T, Cause>) -> Result<T, FileError> {
    let result = panic::catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err("is damaged".into()));
    result.map_err(|cause| FileError::new(path, cause))
}
