//! Plain WAV files. They bypass symphonia, which is slower on them, misreads those with dozens of
//! channels and refuses those whose recorder never went back to write the sizes.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

use super::header::{Cause, MOST_CHUNKS, bytes_at, cut_short};

/// What programs that write to a pipe put in place of a size: 2 or 4 GB, less a little.
const PLACEHOLDER_SIZES: [Range<u64>; 2] = [0x7fff_0000..0x8000_0001, 0xffff_0000..0x1_0000_0000];
/// Some programs count the header into the size of the samples.
const MISCOUNTED_BYTES: u64 = 64;
/// So few nameless bytes after the samples are padding, not more samples.
const STRAY_BYTES: u64 = 4096;
/// A block stays in the processor's cache, and holds the widest frame that a header can state.
const BLOCK_BYTES: usize = 1 << 16;

const INTEGER: u16 = 1;
const FLOAT: u16 = 3;
const EXTENSIBLE: u16 = 0xfffe;

/// Appends the mean of each frame's channels.
type Mixer = fn(&[u8], usize, &mut Vec<f32>);

pub struct Wav {
    file: File,
    pub sample_rate: u32,
    pub length: u64,
    channels: usize,
    frame_bytes: usize,
    mixer: Mixer,
    /// Where in the file the samples start.
    start: u64,
    position: u64,
    bytes: Vec<u8>,
}

/// Where a file's format is described, where its samples start, and how many bytes of them it states.
fn layout(file: &File) -> Option<(u64, u64, u64)> {
    if !matches!(&bytes_at(file, 0)?, b"RIFF" | b"RF64") || &bytes_at(file, 8)? != b"WAVE" {
        return None;
    }
    let (mut chunk, mut format, mut long_size) = (12, None, None);
    for _ in 0..MOST_CHUNKS {
        let size = u64::from(u32::from_le_bytes(bytes_at(file, chunk + 4)?));
        match &bytes_at(file, chunk)? {
            b"fmt " => format = Some(chunk + 8),
            b"ds64" => long_size = Some(u64::from_le_bytes(bytes_at(file, chunk + 16)?)),
            b"data" => return Some((format?, chunk + 8, long_size.unwrap_or(size))),
            _ => {}
        }
        chunk += 8 + size.next_multiple_of(2);
    }
    None
}

impl Wav {
    /// `None` for any other kind of file, a compressed WAV among them.
    pub fn open(file: &File, size: u64) -> Option<Result<Self, Cause>> {
        let (format, start, stated) = layout(file)?;
        let field = |offset| bytes_at(file, format + offset).map(u16::from_le_bytes);
        let (encoding, bits) = match field(0)? {
            EXTENSIBLE => (field(24)?, field(18)?),
            encoding => (encoding, field(14)?),
        };
        let (channels, frame_bytes) = (usize::from(field(2)?), usize::from(field(12)?));
        let sample_rate = u32::from_le_bytes(bytes_at(file, format + 4)?);
        let width = frame_bytes.checked_div(channels).filter(|width| width * channels == frame_bytes)?;
        let mixer = mixer(encoding, width, bits)?;

        let present = size.checked_sub(start)?;
        let frames = |bytes: u64| bytes / frame_bytes as u64;
        let length = if stated <= present {
            // A recorder that crashed leaves more samples, where a finished file has a named chunk.
            let is_name = |name: [u8; 3]| name.iter().all(|b| b.is_ascii_alphanumeric() || b"_ ".contains(b));
            let finished = bytes_at(file, start + stated.next_multiple_of(2)).is_none_or(is_name);
            let stray = stated > 0 && present - stated <= STRAY_BYTES;
            frames(if finished || stray { stated } else { present })
        } else if stated - present <= MISCOUNTED_BYTES
            || PLACEHOLDER_SIZES.iter().any(|s| s.contains(&stated))
        {
            frames(present)
        } else {
            return Some(Err(cut_short(frames(present), frames(stated), sample_rate)));
        };
        let wav = |file| Self {
            file,
            sample_rate,
            length,
            channels,
            frame_bytes,
            mixer,
            start,
            position: 0,
            bytes: vec![],
        };
        Some(file.try_clone().map(wav).map_err(Cause::from))
    }

    pub fn start_at(&mut self, sample: u64) {
        self.position = sample.min(self.length);
    }

    /// Appends the next samples, or none at the end.
    pub fn read(&mut self, block: &mut Vec<f32>) -> Result<(), Cause> {
        let frames = (self.length - self.position).min((BLOCK_BYTES / self.frame_bytes) as u64);
        self.bytes.resize(frames as usize * self.frame_bytes, 0);
        self.file.seek(SeekFrom::Start(self.start + self.position * self.frame_bytes as u64))?;
        self.file.read_exact(&mut self.bytes)?;
        self.position += frames;
        (self.mixer)(&self.bytes, self.channels, block);
        Ok(())
    }
}

fn mixer(encoding: u16, sample_bytes: usize, bits: u16) -> Option<Mixer> {
    const FULL_SCALE: f32 = 2_147_483_648.0;
    Some(match (encoding, sample_bytes) {
        _ if usize::from(bits) > 8 * sample_bytes => return None,
        (INTEGER, 1) => |from, n, to| mix(from, n, to, |[byte]| f32::from(byte) / 128.0 - 1.0),
        (INTEGER, 2) => |from, n, to| mix(from, n, to, |b| f32::from(i16::from_le_bytes(b)) / 32_768.0),
        (INTEGER, 3) => {
            |from, n, to| mix(from, n, to, |[a, b, c]| i32::from_le_bytes([0, a, b, c]) as f32 / FULL_SCALE)
        }
        (INTEGER, 4) if bits == 24 => |from, n, to| {
            // The standard puts 24 bits in the high bytes of four, ALSA in the low ones.
            let words = from.as_chunks::<4>().0;
            let low = words.iter().all(|b| matches!(b[3], 0 | 0xff)) && words.iter().any(|b| b[0] != 0);
            mix(from, n, to, |b| (i32::from_le_bytes(b) << if low { 8 } else { 0 }) as f32 / FULL_SCALE);
        },
        (INTEGER, 4) => |from, n, to| mix(from, n, to, |b| i32::from_le_bytes(b) as f32 / FULL_SCALE),
        (FLOAT, 4) => |from, n, to| mix(from, n, to, f32::from_le_bytes),
        (FLOAT, 8) => |from, n, to| mix(from, n, to, |b| f64::from_le_bytes(b) as f32),
        _ => return None,
    })
}

/// Mono and stereo have loops of their own, which vectorise.
fn mix<const N: usize>(bytes: &[u8], channels: usize, mono: &mut Vec<f32>, value: impl Fn([u8; N]) -> f32) {
    let samples = bytes.as_chunks::<N>().0;
    let mean = |frame: &[[u8; N]]| frame.iter().map(|&bytes| value(bytes)).sum::<f32>() / frame.len() as f32;
    match channels {
        1 => mono.extend(samples.iter().map(|&bytes| value(bytes))),
        2 => mono.extend(samples.as_chunks::<2>().0.iter().map(|frame| mean(frame))),
        _ => mono.extend(samples.chunks_exact(channels).map(mean)),
    }
}
