//! The headers of uncompressed AIFF, AIFF-C and CAF files.

use std::fs::File;

use super::header::{MOST_CHUNKS, bytes_at};
use super::pcm::{Layout, Number};

/// `None` for any other kind of file, a compressed AIFF-C among them.
pub fn aiff_layout(file: &File) -> Option<Layout> {
    let form = bytes_at(file, 8).filter(|_| bytes_at(file, 0) == Some(*b"FORM"))?;
    let short = |offset| bytes_at(file, offset).map(u16::from_be_bytes);
    let word = |offset| bytes_at(file, offset).map(u32::from_be_bytes).map(u64::from);
    let chunk = |name: &[u8; 4]| {
        let next = |&chunk: &u64| Some(chunk + 8 + word(chunk + 4)?.next_multiple_of(2));
        let mut chunks = std::iter::successors(Some(12), next).take(MOST_CHUNKS);
        chunks.find(|&chunk| bytes_at(file, chunk) == Some(*name)).map(|chunk| chunk + 8)
    };
    let (format, sound) = (chunk(b"COMM")?, chunk(b"SSND")?);
    let mut encoding = match &form {
        b"AIFF" => *b"none",
        b"AIFC" => bytes_at(file, format + 18)?,
        _ => return None,
    };
    encoding.make_ascii_lowercase();
    let stated_bytes = usize::from(short(format + 6)?).div_ceil(8);
    let (number, sample_bytes) = match &encoding {
        b"none" | b"twos" | b"sowt" => (Number::Signed, stated_bytes),
        b"raw " => (Number::Unsigned, stated_bytes),
        b"in24" | b"42ni" => (Number::Signed, 3),
        b"in32" | b"23ni" => (Number::Signed, 4),
        b"fl32" => (Number::Float, 4),
        b"fl64" => (Number::Float, 8),
        _ => return None,
    };
    // The rate is an 80-bit float: a biased exponent, and a mantissa of which 32 bits are plenty.
    let sample_rate = word(format + 10)? as f64 * (f64::from(short(format + 8)?) - 16_383.0 - 31.0).exp2();
    let (channels, frames) = (usize::from(short(format)?), word(format + 2)?);
    // A file written to a pipe states neither its frames nor the size of their chunk.
    let is_open_ended = frames == 0 && word(sound - 4)? <= 8;
    let bytes = match frames {
        0 => word(sound - 4)?.saturating_sub(8),
        frames => frames * (channels * sample_bytes) as u64,
    };
    Some(Layout {
        sample_rate: sample_rate.round() as u32,
        channels,
        number,
        sample_bytes,
        is_big_endian: !matches!(&encoding, b"sowt" | b"42ni" | b"23ni"),
        start: sound + 8 + word(sound)?,
        bytes: (!is_open_ended).then_some(bytes),
    })
}

/// `None` for any other kind of file, a compressed CAF among them.
pub fn caf_layout(file: &File) -> Option<Layout> {
    const FLOAT_FLAG: u32 = 1;
    const LITTLE_ENDIAN_FLAG: u32 = 2;
    // The description is always the first chunk.
    if &bytes_at(file, 0)? != b"caff" || &bytes_at(file, 28)? != b"lpcm" {
        return None;
    }
    let word = |offset| bytes_at(file, offset).map(u32::from_be_bytes);
    let size = |chunk: u64| bytes_at(file, chunk.checked_add(4)?).map(u64::from_be_bytes);
    let next = |&chunk: &u64| size(chunk)?.checked_add(chunk + 12);
    let mut chunks = std::iter::successors(Some(8), next).take(MOST_CHUNKS);
    let data = chunks.find(|&chunk| bytes_at(file, chunk) == Some(*b"data"))?;
    let (flags, frame_bytes, channels) = (word(32)?, word(36)?, word(44)?);
    Some(Layout {
        sample_rate: f64::from_be_bytes(bytes_at(file, 20)?).round() as u32,
        channels: channels as usize,
        number: if flags & FLOAT_FLAG == 0 { Number::Signed } else { Number::Float },
        sample_bytes: frame_bytes.checked_div(channels)? as usize,
        is_big_endian: flags & LITTLE_ENDIAN_FLAG == 0,
        // A count of edits comes before the samples. A recording that was never closed has a size of -1.
        start: data + 16,
        bytes: size(data).filter(|&size| size != u64::MAX).map(|size| size.saturating_sub(4)),
    })
}
