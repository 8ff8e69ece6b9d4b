//! The bytes of a MIDI file as chunks and events.
//!
//! `midly` drops running status at meta and SysEx events, as the standard says it may. Real files
//! carry it across them, so reading is done here.

const END_OF_TRACK: [u8; 3] = [0xFF, 0x2F, 0];

/// Why the bytes are not a usable MIDI file.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum MidiError {
    #[error("not a standard MIDI file")]
    NotMidi,
    #[error("track {0} is damaged or cut short; export the file again")]
    Damaged(usize),
    #[error("has more than the limit of {0} {1}; export a shorter passage")]
    TooMany(usize, &'static str),
}

/// What a tick is a fraction of.
#[derive(Clone, Copy)]
pub(super) enum Division {
    PerBeat(f64),
    PerSecond(f64),
}

pub(super) struct Chunks<'a> {
    /// Type 2: the tracks are patterns that follow one another.
    pub sequential: bool,
    pub division: Division,
    pub tracks: Vec<&'a [u8]>,
}

impl<'a> Chunks<'a> {
    pub fn split(file: &'a [u8]) -> Result<Self, MidiError> {
        const RMID_HEADER_BYTES: usize = 20;
        let wrapped = file.starts_with(b"RIFF").then(|| file.get(RMID_HEADER_BYTES..)).flatten();
        let mut rest = wrapped.unwrap_or(file);
        let Some((b"MThd", &[0, format @ 0..=2, count_high, count_low, high, low, ..])) = chunk(&mut rest)
        else {
            return Err(MidiError::NotMidi);
        };
        let division = match (high as i8, f64::from(low)) {
            (..=0, 0.0) => return Err(MidiError::NotMidi),
            (-29, ticks) => Division::PerSecond(30_000.0 / 1001.0 * ticks),
            (frames @ ..0, ticks) => Division::PerSecond(-f64::from(frames) * ticks),
            _ => Division::PerBeat(u16::from_be_bytes([high, low]).into()),
        };
        let mut tracks = Vec::new();
        while let Some((name, body)) = chunk(&mut rest) {
            if name == b"MTrk" {
                tracks.push(body);
            }
        }
        // Bytes after the last chunk are padding, unless the music runs on into them.
        let unfinished = tracks.last().is_some_and(|track| !track.windows(3).any(|end| end == END_OF_TRACK));
        if unfinished && !rest.is_empty() {
            return Err(MidiError::Damaged(tracks.len()));
        }
        let promised = usize::from(u16::from_be_bytes([count_high, count_low]));
        if tracks.len() < promised || rest.windows(4).any(|name| name == b"MTrk") {
            return Err(MidiError::Damaged(tracks.len() + 1));
        }
        Ok(Self { sequential: format == 2, division, tracks })
    }
}

/// Takes the next chunk's name and body off `bytes`, if they start with a whole chunk.
fn chunk<'a>(bytes: &mut &'a [u8]) -> Option<(&'a [u8; 4], &'a [u8])> {
    let (name, rest) = bytes.split_first_chunk::<4>()?;
    let (length, rest) = rest.split_first_chunk()?;
    let (body, rest) = match rest.split_at_checked(u32::from_be_bytes(*length) as usize) {
        Some(whole) => whole,
        // Some programs overstate the length of a last track that is all there.
        None if name == b"MTrk" && rest.ends_with(&END_OF_TRACK) => (rest, &[][..]),
        None => return None,
    };
    name.iter().all(|letter| (b' '..=b'~').contains(letter)).then(|| {
        *bytes = rest;
        (name, body)
    })
}

pub(super) enum Event<'a> {
    Channel { status: u8, data: [u8; 2] },
    Meta { kind: u8, data: &'a [u8] },
    System(&'a [u8]),
}

/// The events of one track, in order.
pub(super) struct Events<'a> {
    rest: &'a [u8],
    running_status: Option<u8>,
    pub tick: u64,
}

impl<'a> Events<'a> {
    pub fn new(track: &'a [u8]) -> Self {
        Self { rest: track, running_status: None, tick: 0 }
    }

    pub fn finished(&self) -> bool {
        self.rest.is_empty()
    }

    /// The next event, or `None` where the track is damaged.
    pub fn read(&mut self) -> Option<Event<'a>> {
        self.tick += u64::from(self.number()?);
        let status = if *self.rest.first()? < 0x80 { self.running_status? } else { self.byte()? };
        Some(match status {
            0xFF => {
                let (kind, data) = (self.byte()?, self.block()?);
                // What follows the end of a track is padding, unless it has an end of its own.
                if kind == END_OF_TRACK[1] && !self.rest.ends_with(&END_OF_TRACK) {
                    self.rest = &[];
                }
                Event::Meta { kind, data }
            }
            0xF0 | 0xF7 => Event::System(self.block()?),
            // Clock and song position messages, left in by recorders of a live cable.
            0xF1 | 0xF3 => Event::System(self.rest.split_off(..1)?),
            0xF2 => Event::System(self.rest.split_off(..2)?),
            0xF4.. => Event::System(&[]),
            _ => {
                self.running_status = Some(status);
                let first = self.byte()?;
                let second = if (0xC0..0xE0).contains(&status) { 0 } else { self.byte()? };
                (first | second < 0x80).then_some(Event::Channel { status, data: [first, second] })?
            }
        })
    }

    fn byte(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    /// A variable-length number, of at most four bytes.
    fn number(&mut self) -> Option<u32> {
        let mut number = 0;
        for _ in 0..4 {
            let byte = self.byte()?;
            number = number << 7 | u32::from(byte & 0x7F);
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    fn block(&mut self) -> Option<&'a [u8]> {
        let length = self.number()? as usize;
        self.rest.split_off(..length)
    }
}
