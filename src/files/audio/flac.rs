//! FLAC files, frame by frame through rusty_flac, which takes a quarter less time than symphonia.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use rusty_flac::{DecodeError, FrameDecoder, StreamInfo};

use super::header::{Cause, LENGTH_TOLERANCE_SAMPLES, MOST_CHUNKS, bytes_at, cut_short};
use super::source::{Planes, Source};

/// Several frames of a CD.
const READ_BYTES: usize = 1 << 16;
/// Twice the largest frame that is stored with no compression: 65,535 samples on eight channels of 32 bits.
const MOST_FRAME_BYTES: usize = 1 << 22;
/// A seek decodes its way over so many frames, which is as quick as another jump.
const NEAR_FRAMES: u64 = 4;
/// A seek jumps so many times by the mean bit rate. Where that misleads, it goes on by halves.
const ESTIMATED_JUMPS: usize = 4;

/// The start of a frame, or of a search for one.
#[derive(Clone, Copy)]
struct Mark {
    byte: u64,
    sample: u64,
}

pub struct Flac {
    file: File,
    decoder: FrameDecoder,
    /// Where the frames begin and end.
    start: Mark,
    end: Mark,
    next: Mark,
    /// The first sample to hand out.
    first: u64,
    /// 1, or a whole frame's where the headers count frames.
    samples_a_count: u64,
    /// A part of the file, from the byte `held_from` on.
    held: Vec<u8>,
    held_from: u64,
    samples: Vec<Vec<i32>>,
}

impl Flac {
    /// The stream in the first `size` bytes. `None` for any other kind of file, and for a FLAC that states no
    /// length or has a damaged header.
    pub fn open(file: &File, size: u64) -> Option<Self> {
        const LAST_BLOCK: u8 = 0x80;
        bytes_at(file, 0).filter(|name| name == b"fLaC")?;
        let info = StreamInfo::parse(&bytes_at::<34>(file, 8)?).ok().filter(|info| info.total_samples > 0)?;
        let block_end = |byte: u64| {
            let [kind, high, middle, low] = bytes_at(file, byte)?;
            Some((byte + 4 + u64::from(u32::from_be_bytes([0, high, middle, low])), kind & LAST_BLOCK != 0))
        };
        let blocks = std::iter::successors(block_end(4), |&(byte, _)| block_end(byte));
        let (byte, _) = blocks.take(MOST_CHUNKS).find(|&(_, is_last)| is_last)?;
        let start = Mark { byte, sample: 0 };
        let mut flac = Self {
            file: file.try_clone().ok()?,
            start,
            end: Mark { byte: size, sample: info.total_samples },
            next: start,
            first: 0,
            samples_a_count: 1,
            held: Vec::new(),
            held_from: 0,
            samples: vec![Vec::new(); info.channels as usize],
            decoder: FrameDecoder::new(info).ok()?,
        };
        // A piece of a longer stream does not count from 0.
        let first = flac.decode(byte).ok()?.filter(|frame| frame.start.sample == 0)?;
        // Not every encoder says truly whether it counts frames or samples, but the second frame shows it.
        if flac.decode(first.end.byte).ok()?.is_some_and(|second| second.start.sample == 1) {
            flac.samples_a_count = first.end.sample;
        }
        Some(flac)
    }

    /// The file from `byte` on: `least` bytes or more, if there are so many.
    fn hold(&mut self, byte: u64, least: usize) -> io::Result<Range<usize>> {
        let left = self.end.byte.saturating_sub(byte);
        let held_to = self.held_from + self.held.len() as u64;
        if byte < self.held_from || byte + left.min(least as u64) > held_to {
            self.held.resize(left.min((least + READ_BYTES) as u64) as usize, 0);
            self.held_from = byte;
            self.file.seek(SeekFrom::Start(byte))?;
            self.file.read_exact(&mut self.held)?;
        }
        Ok((byte - self.held_from) as usize..self.held.len())
    }

    /// Decodes into `samples` the frame at `byte`, if an intact one starts there, and says what it spans.
    fn decode(&mut self, byte: u64) -> io::Result<Option<Range<Mark>>> {
        let mut least = READ_BYTES / 4;
        loop {
            let held = self.hold(byte, least)?;
            let bytes = &self.held[held];
            self.samples.iter_mut().for_each(Vec::clear);
            match self.decoder.decode_frame(bytes, &mut self.samples) {
                Ok((samples, used)) => {
                    let sample = count_before(bytes) * self.samples_a_count;
                    let end = Mark { byte: byte + used as u64, sample: sample + samples as u64 };
                    return Ok(Some(Mark { byte, sample }..end));
                }
                Err(DecodeError::Truncated) if (least..MOST_FRAME_BYTES).contains(&bytes.len()) => {
                    least = 2 * bytes.len();
                }
                Err(_) => return Ok(None),
            }
        }
    }

    /// The first frame that starts within these bytes. Its checksums tell it from a chance sync code.
    fn find_frame(&mut self, bytes: Range<u64>) -> io::Result<Option<Mark>> {
        let mut byte = bytes.start;
        while byte + 1 < bytes.end {
            let held = self.hold(byte, 2)?;
            let sync =
                self.held[held.clone()].array_windows().position(|pair| matches!(pair, [0xff, 0xf8 | 0xf9]));
            byte += sync.unwrap_or(held.len() - 1) as u64;
            if sync.is_some() && byte < bytes.end {
                if let Some(frame) = self.decode(byte)? {
                    return Ok(Some(frame.start));
                }
                byte += 1;
            }
        }
        Ok(None)
    }
}

/// How many frames or samples come before an intact frame. Its header holds that in the code of UTF-8.
fn count_before(frame: &[u8]) -> u64 {
    let (lead, rest) = (frame[4], &frame[5..]);
    let ones = lead.leading_ones();
    let tail = rest.iter().take(ones.saturating_sub(1) as usize);
    tail.fold(u64::from(lead) & 0x7f >> ones, |count, byte| count << 6 | u64::from(byte & 0x3f))
}

impl Source for Flac {
    fn sample_rate(&self) -> u32 {
        self.decoder.streaminfo().sample_rate
    }

    fn length(&self) -> Option<u64> {
        Some(self.end.sample)
    }

    fn seek(&mut self, sample: u64) -> Result<bool, Cause> {
        self.first = sample;
        let frame_samples = u64::from(self.decoder.streaminfo().max_block_size);
        let (mut low, mut high) = (if self.next.sample <= sample { self.next } else { self.start }, self.end);
        for jump in 0.. {
            if sample - low.sample <= NEAR_FRAMES * frame_samples || high.byte <= low.byte + 2 {
                break;
            }
            let ahead = sample - low.sample - NEAR_FRAMES / 2 * frame_samples;
            let estimate = ahead as f64 / high.sample.saturating_sub(low.sample).max(1) as f64;
            let share = if jump < ESTIMATED_JUMPS { estimate } else { 0.5 };
            let byte = low.byte.saturating_add((share * (high.byte - low.byte) as f64) as u64);
            let byte = byte.clamp(low.byte + 1, high.byte - 1);
            match self.find_frame(byte..high.byte)? {
                Some(frame) if frame.sample <= sample => low = frame,
                frame => high = Mark { byte, sample: frame.map_or(high.sample, |frame| frame.sample) },
            }
        }
        self.next = low;
        Ok(true)
    }

    fn read(&mut self, planes: &mut Planes) -> Result<Range<usize>, Cause> {
        while let Some(frame) = self.decode(self.next.byte)?
            && frame.start.sample == self.next.sample
        {
            self.next = frame.end;
            if self.first < frame.end.sample {
                let gain = 0.5_f32.powi(self.decoder.streaminfo().bits_per_sample as i32 - 1);
                planes.resize(self.samples.len(), Vec::new());
                for (plane, samples) in planes.iter_mut().zip(&self.samples) {
                    plane.clear();
                    plane.extend(samples.iter().map(|&sample| sample as f32 * gain));
                }
                return Ok(self.first.saturating_sub(frame.start.sample) as usize..planes[0].len());
            }
        }
        if self.next.sample + LENGTH_TOLERANCE_SAMPLES < self.end.sample {
            return Err(cut_short(self.next.sample, self.end.sample, self.sample_rate()));
        }
        Ok(0..0)
    }
}
