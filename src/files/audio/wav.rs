//! The headers of WAV, RF64 and Wave64 files.

use std::fs::File;
use std::ops::Range;

use super::header::{MOST_CHUNKS, bytes_at};
use super::pcm::{Layout, Number};

/// What programs that write to a pipe put in place of a size: 2 GB, 4 GB or the most that there is.
const PLACEHOLDER_SIZES: [Range<u64>; 3] =
    [0x7fff_0000..0x8000_0001, 0xffff_0000..0x1_0000_0000, 0x7fff_ffff_ffff_0000..u64::MAX];
/// So few nameless bytes after the samples are padding, not more samples.
const STRAY_BYTES: u64 = 4096;
/// Wave64 follows each chunk's name with 12 more bytes, and counts its header into its size.
const WAVE64_HEADER_BYTES: u64 = 24;

const INTEGER: u16 = 1;
const FLOAT: u16 = 3;
const MP3: u16 = 0x55;
const EXTENSIBLE: u16 = 0xfffe;

pub struct Wav<'a> {
    file: &'a File,
    /// Where the format is described.
    format: u64,
    /// Where the samples start, and their size unless they run to the end of the file.
    start: u64,
    bytes: Option<u64>,
}

impl<'a> Wav<'a> {
    /// `None` for any other kind of file.
    pub fn open(file: &'a File, size: u64) -> Option<Self> {
        let (is_wave64, mut chunk, alignment) = match &bytes_at(file, 0)? {
            b"RIFF" | b"RF64" | b"BW64" if &bytes_at(file, 8)? == b"WAVE" => (false, 12, 2),
            b"riff" if &bytes_at(file, 24)? == b"wave" => (true, 40, 8),
            _ => return None,
        };
        let long = |offset| bytes_at(file, offset).map(u64::from_le_bytes);
        let (mut format, mut long_size) = (None, None);
        for _ in 0..MOST_CHUNKS {
            let name = bytes_at(file, chunk)?;
            let (start, bytes) = if is_wave64 {
                (chunk + WAVE64_HEADER_BYTES, long(chunk + 16)?.saturating_sub(WAVE64_HEADER_BYTES))
            } else {
                (chunk + 8, u32::from_le_bytes(bytes_at(file, chunk + 4)?).into())
            };
            match &name {
                b"fmt " => format = Some(start),
                b"ds64" => long_size = Some(long(start + 8)?),
                b"data" => {
                    let stated = long_size.unwrap_or(bytes);
                    let is_true = is_true_size(file, start, stated, size.checked_sub(start)?, alignment);
                    return Some(Self { file, format: format?, start, bytes: is_true.then_some(stated) });
                }
                _ => {}
            }
            chunk = start.checked_add(bytes.checked_next_multiple_of(alignment)?)?;
        }
        None
    }

    /// `None` if the samples are compressed.
    pub fn layout(&self) -> Option<Layout> {
        let (encoding, bits) = match self.field(0)? {
            EXTENSIBLE => (self.field(24)?, self.field(18)?),
            encoding => (encoding, self.field(14)?),
        };
        let (channels, frame_bytes) = (usize::from(self.field(2)?), usize::from(self.field(12)?));
        let sample_bytes =
            frame_bytes.checked_div(channels).filter(|width| width * channels == frame_bytes)?;
        let number = match (encoding, sample_bytes) {
            _ if usize::from(bits) > 8 * sample_bytes => return None,
            (INTEGER, 1) => Number::Unsigned,
            (INTEGER, 4) if bits == 24 => Number::Padded,
            (INTEGER, _) => Number::Signed,
            (FLOAT, _) => Number::Float,
            _ => return None,
        };
        Some(Layout {
            sample_rate: u32::from_le_bytes(bytes_at(self.file, self.format + 4)?),
            channels,
            number,
            sample_bytes,
            is_big_endian: false,
            start: self.start,
            bytes: self.bytes,
        })
    }

    /// Where a whole Ogg or MP3 stream lies in place of samples, as in FL Studio's own sounds.
    pub fn wrapped_stream(&self, size: u64) -> Option<Range<u64>> {
        let is_wrapped = self.field(0)? == MP3 || &bytes_at(self.file, self.start)? == b"OggS";
        let end = self.bytes.map_or(size, |bytes| size.min(self.start.saturating_add(bytes)));
        is_wrapped.then_some(self.start..end)
    }

    fn field(&self, offset: u64) -> Option<u16> {
        bytes_at(self.file, self.format + offset).map(u16::from_le_bytes)
    }
}

/// Whether the writer came back to state the size of the samples, of which `present` bytes may be there.
fn is_true_size(file: &File, start: u64, stated: u64, present: u64, alignment: u64) -> bool {
    if stated > present {
        return !PLACEHOLDER_SIZES.iter().any(|sizes| sizes.contains(&stated));
    }
    // A recorder that crashed leaves more samples, where a finished file has a named chunk.
    let is_name = |name: [u8; 3]| name.iter().all(|b| b.is_ascii_alphanumeric() || b"_ ".contains(b));
    let is_finished = bytes_at(file, start + stated.next_multiple_of(alignment)).is_none_or(is_name);
    // Wave64's own chunks, such as its markers, have names that are not text.
    is_finished || stated > 0 && (present - stated <= STRAY_BYTES || alignment > 2)
}
