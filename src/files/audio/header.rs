//! What the readers of all formats share: looking at headers, and saying what is wrong.

use std::fmt::Display;
use std::fs::File;
use std::io::{ErrorKind, Read, Seek, SeekFrom};

use symphonia::core::errors::Error;

/// Real files have a dozen chunks or boxes side by side; this bounds the walk through a broken one.
pub const MOST_CHUNKS: usize = 1000;
/// Compressed files state their length only to within a packet.
pub const LENGTH_TOLERANCE_SAMPLES: u64 = 4096;

/// Why a file cannot be read, before its name is added.
pub type Cause = Box<dyn std::error::Error>;

/// `N` bytes of a header, if the file reaches that far.
pub fn bytes_at<const N: usize>(mut file: &File, offset: u64) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes)).ok().map(|()| bytes)
}

pub fn cut_short(read: u64, length: u64, sample_rate: u32) -> Cause {
    let [read, length] = [read, length].map(|samples| samples as f64 / f64::from(sample_rate));
    format!("is cut short or damaged: only {read:.3} of its {length:.3} s can be read").into()
}

pub fn damaged(detail: impl Display) -> Cause {
    format!("is damaged ({detail})").into()
}

pub fn cause(error: Error) -> Cause {
    match error {
        Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => "is cut short".into(),
        Error::IoError(error) => error.into(),
        Error::Unsupported(detail) => format!(
            "is not WAV, AIFF, CAF, FLAC, MP3, Vorbis, Opus or AAC audio that can be read ({detail}); convert it to WAV or FLAC"
        )
        .into(),
        Error::ResetRequired => "holds several streams, one after another; export it as one".into(),
        error => damaged(error),
    }
}
