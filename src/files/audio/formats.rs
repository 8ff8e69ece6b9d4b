//! Which kind of audio a file holds, and what reads it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Take};
use std::ops::Range;
use std::path::Path;

use symphonia::core::formats::well_known::FORMAT_ID_MP3;
use symphonia::core::io::{MediaSource, MediaSourceStream};

use super::encoded::Encoded;
use super::flac::Flac;
use super::header::{Cause, bytes_at, cause};
use super::mp3::Mp3;
use super::pcm::Pcm;
use super::source::Source;
use super::wav::Wav;
use super::{apple, m4a};

/// The endings by which audio is picked out of a folder. A file's content decides how it is read.
///
/// The last two lines cannot be read, and are here so that such files are named and not passed over.
#[rustfmt::skip]
pub const EXTENSIONS: &[&str] = &[
    "wav", "wave", "bwf", "rf64", "w64", "aif", "aiff", "aifc", "caf", "flac",
    "mp3", "ogg", "oga", "opus", "aac", "adts", "m4a", "m4b", "m4r", "mp4", "alac",
    "wma", "asf", "ape", "wv", "tta", "tak", "shn", "ofr", "mpc", "dsf", "dff", "au", "snd", "sd2", "voc", "amr",
    "3ga", "mka", "webm", "weba", "ac3", "eac3", "dts", "mp1", "mp2", "mpa", "m4p", "spx", "ra", "rex", "rx2", "ncw",
];

/// How the formats that cannot be read begin.
const UNREADABLE: &[(&[u8], &str)] = &[
    (b"\x30\x26\xb2\x75", "Windows Media (WMA)"),
    (b"MAC ", "Monkey's Audio"),
    (b"wvpk", "WavPack"),
    (b"TTA1", "True Audio"),
    (b"MPCK", "Musepack"),
    (b"MP+", "Musepack"),
    (b"DSD ", "DSD"),
    (b"FRM8", "DSD"),
    (b".snd", "Sun AU"),
    (b"#!AM", "AMR"),
    (b"\x1a\x45\xdf\xa3", "Matroska or WebM"),
    (b"\x0b\x77", "Dolby AC-3"),
    (b"\x7f\xfe\x80\x01", "DTS"),
    (b"\xff\xfc", "MP2"),
    (b"\xff\xfd", "MP2"),
    (b"RIFX", "big-endian WAV"),
    (b"CAT ", "REX"),
];
const ID3V1_BYTES: u64 = 128;

pub fn open(path: &Path) -> Result<Box<dyn Source>, Cause> {
    let size = match fs::metadata(path)? {
        file if !file.is_file() => return Err("is not a plain file".into()),
        file if file.len() == 0 => return Err("is empty".into()),
        file => file.len(),
    };
    let file = File::open(path)?;
    let wav = Wav::open(&file, size);
    let layout = wav.as_ref().and_then(Wav::layout);
    if let Some(layout) = layout.or_else(|| apple::aiff_layout(&file)).or_else(|| apple::caf_layout(&file)) {
        return Ok(Box::new(Pcm::open(file, size, layout)?));
    }
    let opening: [u8; 4] = bytes_at(&file, 0).unwrap_or_default();
    let unreadable = UNREADABLE.iter().find(|(start, _)| opening.starts_with(start)).map(|(_, name)| *name);
    if let Some(name) = unreadable.or((&opening == b"riff").then_some("compressed or damaged Wave64")) {
        return Err(format!("is {name}, which cannot be read; convert it to WAV or FLAC").into());
    }
    // Taggers append an MP3 tag to any file, where it would spoil a FLAC's last frame.
    let tag = size.checked_sub(ID3V1_BYTES).filter(|&start| bytes_at(&file, start) == Some(*b"TAG"));
    let span = wav.and_then(|wav| wav.wrapped_stream(size)).unwrap_or(0..tag.unwrap_or(size));
    if let Some(flac) = Flac::open(&file, span.end) {
        return Ok(Box::new(flac));
    }
    let edit = m4a::edit(&file, size);
    let stream = MediaSourceStream::new(Box::new(Span::of(file, &span)?), Default::default());
    let mut format = symphonia::default::get_probe()
        .probe(&Default::default(), stream, Default::default(), Default::default())
        .map_err(cause)?;
    if format.format_info().format == FORMAT_ID_MP3 {
        return Ok(Box::new(Mp3::open(File::open(path)?, span, &mut *format)?));
    }
    Ok(Box::new(Encoded::open(format, edit)?))
}

/// A part of a file, as if it were the whole.
struct Span {
    part: Take<File>,
    bytes: u64,
}

impl Span {
    fn of(mut file: File, span: &Range<u64>) -> io::Result<Self> {
        file.seek(SeekFrom::Start(span.start))?;
        let bytes = span.end - span.start;
        Ok(Self { part: file.take(bytes), bytes })
    }
}

impl Read for Span {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.part.read(buffer)
    }
}

impl Seek for Span {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.part.seek(to).map_err(|_| ErrorKind::UnexpectedEof.into())
    }
}

impl MediaSource for Span {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.bytes)
    }
}
