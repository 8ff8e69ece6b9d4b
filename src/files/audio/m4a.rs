//! Which part of an M4A track is the recording. symphonia plays the encoder's delay too.

use std::fs::File;
use std::ops::Range;

use symphonia::core::formats::FormatReader;

use super::header::{MOST_CHUNKS, bytes_at};

/// The part of a track that its edit list says to play.
pub struct Edit {
    /// In the track's own time base.
    pub start_ticks: u64,
    pub seconds: f64,
}

/// The edit of a file that has just one, in the 32-bit form that encoders write.
pub fn edit(file: &File, size: u64) -> Option<Edit> {
    bytes_at(file, 4).filter(|name| name == b"ftyp")?;
    let movie = find_box(file, 0..size, &[b"moov", b"mvhd"])?;
    let edits = find_box(file, 0..size, &[b"moov", b"trak", b"edts", b"elst"])?;
    let word = |offset| bytes_at(file, offset).map(u32::from_be_bytes);
    let (versions, count) = (word(movie)? | word(edits)?, word(edits + 4)?);
    let (ticks_a_second, ticks, start) = (word(movie + 12)?, word(edits + 8)?, word(edits + 12)?);
    (versions == 0 && count == 1 && ticks_a_second > 0 && start != u32::MAX)
        .then(|| Edit { start_ticks: start.into(), seconds: f64::from(ticks) / f64::from(ticks_a_second) })
}

/// The delay in samples that Apple's encoder notes in a tag, in place of an edit list.
pub fn tagged_delay(format: &mut dyn FormatReader) -> Option<u64> {
    let metadata = format.metadata();
    let tag = metadata.current()?.media.tags.iter().find(|tag| tag.raw.key.ends_with("iTunSMPB"))?;
    u16::from_str_radix(tag.raw.value.to_string().split_whitespace().nth(1)?, 16).ok().map(u64::from)
}

/// Where the content starts of the first box that is reached through boxes of these names.
fn find_box(file: &File, within: Range<u64>, names: &[&[u8; 4]]) -> Option<u64> {
    let Some((name, inner)) = names.split_first() else { return Some(within.start) };
    let mut start = within.start;
    for _ in 0..MOST_CHUNKS {
        let (header, size) = match u32::from_be_bytes(bytes_at(file, start)?) {
            1 => (16, u64::from_be_bytes(bytes_at(file, start + 8)?)),
            size => (8, u64::from(size)),
        };
        let end = start.checked_add(size).filter(|&end| size >= header && end <= within.end)?;
        if bytes_at(file, start + 4)? == **name {
            return find_box(file, start + header..end, inner);
        }
        start = end;
    }
    None
}
