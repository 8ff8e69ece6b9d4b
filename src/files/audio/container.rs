//! What symphonia leaves out: the sizes that a recorder never wrote into a WAV file, and the part
//! of an M4A file that its edit list says to play.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use symphonia::core::io::MediaSource;

/// What programs that write to a pipe put in place of a size: 2 or 4 GB, less a little.
const PLACEHOLDER_SIZES: [Range<u64>; 2] = [0x7fff_0000..0x8000_0001, 0xffff_0000..0x1_0000_0000];
/// Real files have a dozen chunks or boxes side by side; this bounds the walk through a broken one.
const MOST_CHUNKS: usize = 1000;

/// A file, as it would read with its header put right.
pub struct Container {
    file: File,
    length: u64,
    position: u64,
    corrections: Vec<(u64, [u8; 4])>,
}

/// The part of an M4A track that is the recording, without the encoder's delay and padding.
pub struct Edit {
    /// In the track's own time base.
    pub start_ticks: u64,
    pub seconds: f64,
}

impl Container {
    pub fn new(file: File) -> io::Result<Self> {
        let mut container = Self { length: file.metadata()?.len(), file, position: 0, corrections: vec![] };
        if let Some((start, stated)) = container.wav_data() {
            container.correct_wav(start, stated);
        }
        Ok(container)
    }

    fn bytes_at<const N: usize>(&mut self, offset: u64) -> Option<[u8; N]> {
        let mut bytes = [0; N];
        self.seek(SeekFrom::Start(offset)).and_then(|_| self.read_exact(&mut bytes)).ok().map(|()| bytes)
    }

    /// Where a WAV file's samples start, and how many bytes of them it states.
    fn wav_data(&mut self) -> Option<(u64, u64)> {
        if !matches!(&self.bytes_at(0)?, b"RIFF" | b"RF64") || &self.bytes_at(8)? != b"WAVE" {
            return None;
        }
        let (mut chunk, mut long_size) = (12, None);
        for _ in 0..MOST_CHUNKS {
            let size = u64::from(u32::from_le_bytes(self.bytes_at(chunk + 4)?));
            match &self.bytes_at(chunk)? {
                b"data" => return Some((chunk + 8, long_size.unwrap_or(size))),
                b"ds64" => long_size = Some(u64::from_le_bytes(self.bytes_at(chunk + 16)?)),
                _ => {}
            }
            chunk += 8 + size.next_multiple_of(2);
        }
        None
    }

    fn correct_wav(&mut self, start: u64, stated: u64) {
        let present = self.length - start;
        let unfinished = if stated > present {
            PLACEHOLDER_SIZES.iter().any(|sizes| sizes.contains(&stated))
        } else {
            // A recorder that crashed leaves more samples, where a finished file has a named chunk.
            let after = self.bytes_at::<3>(start + stated.next_multiple_of(2));
            after.is_some_and(|name| !name.iter().all(|&b| b.is_ascii_alphanumeric() || b"_ ".contains(&b)))
        };
        // To symphonia, the largest size means "up to the end of the file".
        let size = u32::try_from(if unfinished { present } else { stated }).unwrap_or(u32::MAX);
        self.corrections = vec![(0, *b"RIFF"), (4, u32::MAX.to_le_bytes()), (start - 4, size.to_le_bytes())];
    }

    /// The content of the first MP4 box that is reached through boxes of these names.
    fn mp4_box(&mut self, within: Range<u64>, names: &[&[u8; 4]]) -> Option<u64> {
        let Some((name, inner)) = names.split_first() else { return Some(within.start) };
        let mut start = within.start;
        for _ in 0..MOST_CHUNKS {
            let (header, size) = match u32::from_be_bytes(self.bytes_at(start)?) {
                1 => (16, u64::from_be_bytes(self.bytes_at(start + 8)?)),
                size => (8, u64::from(size)),
            };
            let end = start.checked_add(size).filter(|&end| size >= header && end <= within.end)?;
            if self.bytes_at(start + 4)? == **name {
                return self.mp4_box(start + header..end, inner);
            }
            start = end;
        }
        None
    }

    /// The edit of an M4A file that has just one, in the 32-bit form that encoders write.
    pub fn m4a_edit(&mut self) -> Option<Edit> {
        self.bytes_at(4).filter(|name| name == b"ftyp")?;
        let movie = self.mp4_box(0..self.length, &[b"moov", b"mvhd"])?;
        let edits = self.mp4_box(0..self.length, &[b"moov", b"trak", b"edts", b"elst"])?;
        let mut word = |offset| self.bytes_at(offset).map(u32::from_be_bytes);
        let (versions, count) = (word(movie)? | word(edits)?, word(edits + 4)?);
        let (ticks_a_second, ticks, start) = (word(movie + 12)?, word(edits + 8)?, word(edits + 12)?);
        (versions == 0 && count == 1 && ticks_a_second > 0 && start != u32::MAX).then(|| Edit {
            start_ticks: start.into(),
            seconds: f64::from(ticks) / f64::from(ticks_a_second),
        })
    }
}

impl Read for Container {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        let span = self.position..self.position + count as u64;
        for &(start, bytes) in &self.corrections {
            for (offset, byte) in (start..).zip(bytes).filter(|(offset, _)| span.contains(offset)) {
                buffer[(offset - span.start) as usize] = byte;
            }
        }
        self.position = span.end;
        Ok(count)
    }
}

impl Seek for Container {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = self.file.seek(to)?;
        Ok(self.position)
    }
}

impl MediaSource for Container {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.length)
    }
}
