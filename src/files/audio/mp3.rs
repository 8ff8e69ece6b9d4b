//! MP3 files, frame by frame. symphonia's own reader takes the bytes of a picture for frames, and
//! knows the length of only the first of several files that were joined.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;

use rusty_mp3::header::FrameHeader;
use symphonia::core::formats::FormatReader;

use super::header::{Cause, cause, cut_short};
use super::layer3::Layer3;
use super::source::{Planes, Source};

/// What nearly every encoder adds, for a file that does not say.
const USUAL_DELAY_SAMPLES: u64 = 1105;
/// Encoders differ by this much in how they count their frames.
const MISCOUNTED_FRAMES: u64 = 2;
/// A frame may keep its sound in this many bytes of those before it, not counting their headers.
const RESERVOIR_BYTES: u16 = 511;
const MOST_HEADER_BYTES: u16 = 38;
/// The sound of a frame overlaps that of so many before it.
const OVERLAPPED_FRAMES: usize = 2;
/// Chance never puts so many headers of one kind in a row.
const FRAMES_IN_A_RUN: usize = 3;

#[derive(Clone, Copy)]
struct Frame {
    start: u64,
    bytes: u16,
    sample_rate: u16,
}

impl Frame {
    /// The Layer III frame that has this header, if it is one.
    fn at(start: u64, header: [u8; 4]) -> Option<Self> {
        // Most bytes of a tag or a picture fail the first test, which is far quicker.
        let header = (header[0] == 0xff).then(|| FrameHeader::parse(header).ok())??;
        Some(Self { start, bytes: header.frame_size() as u16, sample_rate: header.sample_rate as u16 })
    }

    fn end(self) -> u64 {
        self.start + u64::from(self.bytes)
    }
}

fn frame_samples(sample_rate: u16) -> u64 {
    if sample_rate >= 32_000 { 1152 } else { 576 }
}

/// A part of a file that is read in small steps, mostly forward.
struct Stream {
    reader: BufReader<File>,
    position: u64,
    end: u64,
}

impl Stream {
    fn read_at(&mut self, start: u64, bytes: &mut [u8]) -> io::Result<()> {
        self.reader.seek_relative(start as i64 - self.position as i64)?;
        self.position = start + bytes.len() as u64;
        self.reader.read_exact(bytes)
    }

    fn frame_at(&mut self, start: u64) -> io::Result<Option<Frame>> {
        let mut header = [0; 4];
        if start + header.len() as u64 <= self.end {
            self.read_at(start, &mut header)?;
        }
        Ok(Frame::at(start, header).filter(|frame| frame.end() <= self.end))
    }

    /// Every frame from `start` on, without the tags and pictures before, between and after them.
    fn frames(&mut self, mut start: u64) -> io::Result<Vec<Frame>> {
        let mut frames: Vec<Frame> = Vec::new();
        while start < self.end {
            let (before, mut end) = (frames.len(), start);
            while let Some(frame) = self.frame_at(end)?
                && frames.get(before).is_none_or(|first| first.sample_rate == frame.sample_rate)
            {
                frames.push(frame);
                end = frame.end();
            }
            if frames.len() - before >= FRAMES_IN_A_RUN || before == 0 && end == self.end {
                start = end;
            } else {
                frames.truncate(before);
                start += 1;
            }
        }
        Ok(frames)
    }
}

/// Positions count decoded samples, the encoder's delay included.
pub struct Mp3 {
    stream: Stream,
    frames: Vec<Frame>,
    frame_samples: u64,
    sample_rate: u32,
    decoder: Layer3,
    highest_hz: Option<f32>,
    next_frame: usize,
    sound: Range<u64>,
    /// The first position to hand out.
    first: u64,
}

impl Mp3 {
    /// `format` is symphonia's reading of the same `span` of the file, which knows the encoder's tag.
    pub fn open(mut file: File, span: Range<u64>, format: &mut dyn FormatReader) -> Result<Self, Cause> {
        let first_packet = format.next_packet().map_err(cause)?.ok_or("holds no audio")?;
        let track = format.tracks().first().ok_or("holds no audio")?;
        let position = file.seek(SeekFrom::Start(span.start))?;
        let mut stream = Stream { reader: BufReader::with_capacity(1 << 16, file), position, end: span.end };
        let mut frames = stream.frames(span.start)?;
        let opening = *frames.first().ok_or("holds no audio")?;
        if frames.iter().any(|frame| frame.sample_rate != opening.sample_rate) {
            return Err("changes its sample rate part-way; export it again".into());
        }
        // The encoder's tag takes a frame, which symphonia has passed over.
        let mut bytes = vec![0; opening.bytes.into()];
        stream.read_at(opening.start, &mut bytes)?;
        if *first_packet.data != bytes {
            frames.remove(0);
        }

        let frame_samples = frame_samples(opening.sample_rate);
        let delay = track.delay.map_or(USUAL_DELAY_SAMPLES, u64::from);
        let mut end = frames.len() as u64 * frame_samples;
        if let (Some(_), Some(length @ 1..)) = (track.delay, track.num_frames) {
            let tolerance = MISCOUNTED_FRAMES * frame_samples;
            if end + tolerance < delay + length {
                return Err(cut_short(end.saturating_sub(delay), length, opening.sample_rate.into()));
            }
            // Audio that runs on past the padding is a second file joined to the first.
            if end <= delay + length + u64::from(track.padding.unwrap_or(0)) + tolerance {
                end = end.min(delay + length);
            }
        }
        Ok(Self {
            stream,
            frames,
            frame_samples,
            sample_rate: opening.sample_rate.into(),
            decoder: Layer3::new(None),
            highest_hz: None,
            next_frame: 0,
            sound: delay..end.max(delay),
            first: delay,
        })
    }

    fn decode(&mut self, index: usize, planes: &mut Planes) -> Result<(), Cause> {
        let frame = self.frames[index];
        let mut bytes = vec![0; frame.bytes.into()];
        self.stream.read_at(frame.start, &mut bytes)?;
        match self.decoder.decode(&bytes, planes) {
            Ok(()) => {}
            // A file that was cut inside its last frame has the start of a tag in place of the rest.
            Err(_) if self.frames.get(index + 1).is_none_or(|next| next.start != frame.end()) => {
                *planes = vec![vec![0.0; self.frame_samples as usize]];
            }
            Err(cause) => return Err(cause),
        }
        Ok(())
    }
}

impl Source for Mp3 {
    fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    fn length(&self) -> Option<u64> {
        Some(self.sound.end - self.sound.start)
    }

    fn ignore_above(&mut self, hz: f32) {
        self.highest_hz = Some(hz);
    }

    fn seek(&mut self, sample: u64) -> Result<bool, Cause> {
        self.first = self.sound.start + sample;
        let frame = ((self.first / self.frame_samples) as usize).min(self.frames.len());
        self.next_frame = frame.saturating_sub(OVERLAPPED_FRAMES);
        let mut reservoir_bytes = 0;
        while self.next_frame > 0 && reservoir_bytes < RESERVOIR_BYTES {
            self.next_frame -= 1;
            reservoir_bytes += self.frames[self.next_frame].bytes.saturating_sub(MOST_HEADER_BYTES).max(1);
        }
        self.decoder = Layer3::new(self.highest_hz);
        Ok(true)
    }

    fn read(&mut self, planes: &mut Planes) -> Result<Range<usize>, Cause> {
        loop {
            let position = self.next_frame as u64 * self.frame_samples;
            if position.max(self.first) >= self.sound.end {
                return Ok(0..0);
            }
            self.decode(self.next_frame, planes)?;
            self.next_frame += 1;
            let start = self.first.saturating_sub(position);
            if start < self.frame_samples {
                return Ok(start as usize..self.frame_samples.min(self.sound.end - position) as usize);
            }
        }
    }
}
