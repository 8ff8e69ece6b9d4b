//! Uncompressed samples, in whichever container. They bypass symphonia, which is slower on them,
//! misreads dozens of channels, and refuses Wave64, most AIFF-C and recordings that were never closed.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

use super::header::{Cause, cut_short};
use super::source::{Planes, Source, deinterleave};

/// Some programs count the header into the size of the samples.
const MISCOUNTED_BYTES: u64 = 64;
/// A block stays in the processor's cache, and holds the widest frame that is accepted.
const BLOCK_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Number {
    Signed,
    Unsigned,
    /// WAV's 24 bits in four bytes: the standard has them in the high three, ALSA in the low.
    Padded,
    Float,
}

/// What a header says of its samples.
pub struct Layout {
    pub sample_rate: u32,
    pub channels: usize,
    pub number: Number,
    pub sample_bytes: usize,
    pub is_big_endian: bool,
    /// Where in the file the samples start.
    pub start: u64,
    /// `None` if they run to the end of the file.
    pub bytes: Option<u64>,
}

/// Turns the little-endian frames of so many channels into planes.
type Converter = fn(&[u8], usize, &mut Planes);

pub struct Pcm {
    file: File,
    layout: Layout,
    convert: Converter,
    frame_bytes: usize,
    length: u64,
    position: u64,
    bytes: Vec<u8>,
}

impl Pcm {
    pub fn open(file: File, size: u64, layout: Layout) -> Result<Self, Cause> {
        let convert = converter(layout.number, layout.sample_bytes)
            .ok_or_else(|| format!("has samples of {} bytes, which cannot be read", layout.sample_bytes))?;
        let frame_bytes = layout.channels.saturating_mul(layout.sample_bytes);
        if !(1..=BLOCK_BYTES).contains(&frame_bytes) {
            return Err(format!("is damaged: it states {} channels", layout.channels).into());
        }
        let frames = |bytes: u64| bytes / frame_bytes as u64;
        let present = size.saturating_sub(layout.start);
        let stated = layout.bytes.unwrap_or(present);
        if stated > present + MISCOUNTED_BYTES {
            return Err(cut_short(frames(present), frames(stated), layout.sample_rate));
        }
        let length = frames(stated.min(present));
        Ok(Self { file, layout, convert, frame_bytes, length, position: 0, bytes: Vec::new() })
    }
}

impl Source for Pcm {
    fn sample_rate(&self) -> u32 {
        self.layout.sample_rate
    }

    fn length(&self) -> Option<u64> {
        Some(self.length)
    }

    fn seek(&mut self, sample: u64) -> Result<bool, Cause> {
        self.position = sample.min(self.length);
        Ok(true)
    }

    fn read(&mut self, planes: &mut Planes) -> Result<Range<usize>, Cause> {
        let frames = (self.length - self.position).min((BLOCK_BYTES / self.frame_bytes) as u64);
        self.bytes.resize(frames as usize * self.frame_bytes, 0);
        self.file.seek(SeekFrom::Start(self.layout.start + self.position * self.frame_bytes as u64))?;
        self.file.read_exact(&mut self.bytes)?;
        self.position += frames;
        if self.layout.is_big_endian {
            self.bytes.chunks_exact_mut(self.layout.sample_bytes).for_each(<[u8]>::reverse);
        }
        (self.convert)(&self.bytes, self.layout.channels, planes);
        Ok(0..frames as usize)
    }
}

fn converter(number: Number, sample_bytes: usize) -> Option<Converter> {
    use Number::{Float, Padded, Signed, Unsigned};
    const FULL_SCALE: f32 = 2_147_483_648.0;
    Some(match (number, sample_bytes) {
        (Unsigned, 1) => |from, n, to| convert(from, n, to, |[byte]| f32::from(byte) / 128.0 - 1.0),
        (Signed, 1) => |from, n, to| convert(from, n, to, |b| f32::from(i8::from_le_bytes(b)) / 128.0),
        (Signed, 2) => |from, n, to| convert(from, n, to, |b| f32::from(i16::from_le_bytes(b)) / 32_768.0),
        (Signed, 3) => |from, n, to| {
            convert(from, n, to, |[a, b, c]| i32::from_le_bytes([0, a, b, c]) as f32 / FULL_SCALE)
        },
        (Signed, 4) => |from, n, to| convert(from, n, to, |b| i32::from_le_bytes(b) as f32 / FULL_SCALE),
        (Padded, 4) => |from, n, to| {
            let words = from.as_chunks::<4>().0;
            let low = words.iter().all(|b| matches!(b[3], 0 | 0xff)) && words.iter().any(|b| b[0] != 0);
            convert(from, n, to, |b| (i32::from_le_bytes(b) << if low { 8 } else { 0 }) as f32 / FULL_SCALE);
        },
        (Float, 4) => |from, n, to| convert(from, n, to, f32::from_le_bytes),
        (Float, 8) => |from, n, to| convert(from, n, to, |b| f64::from_le_bytes(b) as f32),
        _ => return None,
    })
}

fn convert<const N: usize>(
    bytes: &[u8],
    channels: usize,
    planes: &mut Planes,
    value: impl Fn([u8; N]) -> f32,
) {
    deinterleave(bytes.as_chunks().0, channels, planes, value);
}
