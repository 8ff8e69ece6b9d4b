//! A MIDI file as tracks, tempos, metres and key signatures.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use super::events::{Chunks, Division, Event, Events, MidiError};
use crate::files::{FileError, read_at_most};
use crate::music::{
    DEFAULT_BPM, DRUM_CHANNEL, KeySignature, Keyboard, Message, Metre, MidiNote, SUSTAIN_PEDAL, Song,
    TickNote, Track,
};

/// A symphony has about 50,000 notes, and a day at 120 BPM has 172,800 beats.
const MOST_NOTES: usize = 500_000;
const MOST_BEATS: usize = 200_000;
const MOST_TRACKS: usize = 1024;
const MOST_METRES: usize = 10_000;
/// A pedal that is down for longer was left there by mistake. A piano's notes die away regardless,
/// but a synth would drone on them.
const STUCK_PEDAL_BEATS: f64 = 32.0;

/// A symphony takes about 1 MB.
const LARGEST_FILE_MB: u64 = 8;

/// Reads all of a file, or says why it cannot.
pub fn read(path: &Path) -> Result<Song, FileError> {
    Song::parse(&bytes_of(path)?).map_err(|error| FileError::new(path, error))
}

pub fn bytes_of(path: &Path) -> Result<Vec<u8>, FileError> {
    read_at_most(path, LARGEST_FILE_MB)
}

impl Song {
    pub fn parse(file: &[u8]) -> Result<Self, MidiError> {
        let chunks = Chunks::split(file)?;
        if chunks.tracks.len() > MOST_TRACKS {
            return Err(MidiError::TooMany(MOST_TRACKS, "tracks"));
        }
        let ticks_per_beat = match chunks.division {
            Division::PerBeat(ticks) => ticks,
            Division::PerSecond(ticks) => ticks * 60.0 / DEFAULT_BPM,
        };
        let mut score =
            Score { stuck_pedal_ticks: (STUCK_PEDAL_BEATS * ticks_per_beat) as u64, ..Score::default() };
        score.drum_channels[usize::from(DRUM_CHANNEL)] = true;
        let mut start = 0;
        for (index, track) in chunks.tracks.iter().enumerate() {
            let end = score.read_track(index, track, start).ok_or(MidiError::Damaged(index + 1))?;
            if score.note_count > MOST_NOTES {
                return Err(MidiError::TooMany(MOST_NOTES, "notes"));
            }
            start = if chunks.sequential { end } else { 0 };
        }
        let song = score.into_song(chunks.division);
        if song.notes().any(|note| note.beat + note.length > MOST_BEATS as f64) {
            return Err(MidiError::TooMany(MOST_BEATS, "beats"));
        }
        if song.metres.len() > MOST_METRES {
            return Err(MidiError::TooMany(MOST_METRES, "changes of metre"));
        }
        Ok(song)
    }
}

/// A song while it is still timed in ticks.
#[derive(Default)]
struct Score {
    tracks: Vec<TickTrack>,
    tempos: BTreeMap<u64, f64>,
    metres: BTreeMap<u64, Metre>,
    key_signatures: BTreeMap<u64, KeySignature>,
    controls: Vec<(u64, Message)>,
    drum_channels: [bool; 16],
    /// The last program that any track gave each channel.
    programs: [Option<u8>; 16],
    note_count: usize,
    stuck_pedal_ticks: u64,
}

struct TickTrack {
    name: String,
    number: usize,
    channel: u8,
    program: Option<u8>,
    ticks: Range<u64>,
    notes: Vec<TickNote>,
}

impl Score {
    /// Returns the tick at which the track ends, or `None` if it is damaged.
    fn read_track(&mut self, number: usize, track: &[u8], start: u64) -> Option<u64> {
        const LONGEST_NAME_BYTES: usize = 120;
        let mut keyboards: [Keyboard; 16] = Default::default();
        let mut name = String::new();
        let mut first_programs = [None; 16];
        let mut events = Events::new(track);
        while !events.finished() && self.note_count <= MOST_NOTES {
            let event = events.read()?;
            let tick = start + events.tick;
            match event {
                Event::Channel { status, data } => {
                    self.play(tick, status, data, &mut keyboards);
                    let channel = usize::from(status & 0x0F);
                    if status & 0xF0 == 0x90 {
                        first_programs[channel].get_or_insert(self.programs[channel]);
                    }
                }
                Event::Meta { kind: 0x03, data } if name.is_empty() => {
                    let text = String::from_utf8_lossy(&data[..data.len().min(LONGEST_NAME_BYTES)]);
                    name = text.replace(char::is_control, " ").trim().to_owned();
                }
                Event::Meta { kind, data } => self.mark(tick, kind, data),
                // Roland GS "use for rhythm part", which counts its parts 10, 1 to 9, 11 to 16.
                Event::System(&[0x41, _, 0x42, 0x12, 0x40, part @ 0x10..=0x1F, 0x15, kit, ..]) => {
                    let channel = match part & 0x0F {
                        0 => DRUM_CHANNEL,
                        part @ 1..=9 => part - 1,
                        part => part,
                    };
                    self.drum_channels[usize::from(channel)] = kit != 0;
                }
                Event::System(_) => {}
            }
        }
        let end = start + events.tick;
        for (channel, keyboard) in (0..).zip(keyboards) {
            let (drums, pitched) =
                keyboard.into_notes(end, self.stuck_pedal_ticks).into_iter().partition(|note| note.drums);
            for notes in [pitched, drums].into_iter().filter(|notes: &Vec<_>| !notes.is_empty()) {
                let program = first_programs[usize::from(channel)].flatten();
                self.tracks.push(TickTrack {
                    name: name.clone(),
                    number,
                    channel,
                    program,
                    ticks: start..end,
                    notes,
                });
            }
        }
        Some(end)
    }

    fn play(&mut self, tick: u64, status: u8, data: [u8; 2], keyboards: &mut [Keyboard; 16]) {
        const GM2_DRUM_BANK: u8 = 120;
        const GM2_MELODY_BANK: u8 = 121;
        const XG_DRUM_BANK: u8 = 127;
        let channel = usize::from(status & 0x0F);
        let (keyboard, drums) = (&mut keyboards[channel], &mut self.drum_channels[channel]);
        match (status & 0xF0, data) {
            (0x80, [pitch, _]) | (0x90, [pitch, 0]) => keyboard.release(tick, pitch),
            (0x90, [pitch, velocity]) => {
                self.note_count += 1;
                keyboard.press(tick, pitch, velocity, *drums);
            }
            (0xB0, [0, GM2_DRUM_BANK | XG_DRUM_BANK]) => *drums = true,
            (0xB0, [0, GM2_MELODY_BANK]) => *drums = false,
            (0xB0, [number @ (SUSTAIN_PEDAL | Message::FIRST_MODE_CC..), value]) => {
                keyboard.control(tick, number, value);
            }
            (0xB0, [number, value]) => {
                self.controls.push((tick, Message::Cc { channel: status & 0x0F, number, value }))
            }
            (0xC0, [program, _]) => self.programs[channel] = Some(program),
            _ => {}
        }
    }

    fn mark(&mut self, tick: u64, kind: u8, data: &[u8]) {
        match (kind, data) {
            (0x51, &[high, middle, low, ..]) if high | middle | low != 0 => {
                self.tempos.insert(tick, 60e6 / f64::from(u32::from_be_bytes([0, high, middle, low])));
            }
            (0x58, &[numerator @ 1..=255, power @ 0..=6, ..]) => {
                self.metres.insert(tick, Metre { numerator, denominator: 1 << power });
            }
            (0x59, &[sharps, mode @ 0..=1, ..]) if (-7..=7).contains(&(sharps as i8)) => {
                self.key_signatures.insert(tick, KeySignature { sharps: sharps as i8, minor: mode == 1 });
            }
            _ => {}
        }
    }

    fn into_song(mut self, division: Division) -> Song {
        self.tempos.entry(0).or_insert(DEFAULT_BPM);
        self.metres.entry(0).or_default();
        let scale = TickScale::new(&self.tempos, division);
        let track = |TickTrack { name, number, channel, program, ticks, notes }| {
            let note = |&TickNote { start, end, pitch, velocity, .. }| MidiNote {
                beat: scale.beat(start),
                length: scale.length(start, end),
                pitch,
                velocity,
                channel,
            };
            let beats = scale.beat(ticks.start)..scale.beat(ticks.end);
            Track {
                name,
                drums: notes[0].drums,
                program,
                number,
                beats,
                notes: notes.iter().map(note).collect(),
            }
        };
        let tracks = self.tracks.into_iter().map(track).collect();
        let (tempos, metres) = (scale.changes(self.tempos), scale.changes(self.metres));
        let mut song = Song::new(tracks, tempos, metres, scale.changes(self.key_signatures));
        song.controls =
            self.controls.into_iter().map(|(tick, message)| (scale.beat(tick), message)).collect();
        song
    }
}

/// Turns ticks into beats. Under SMPTE time a tick is a fixed time, so its share of a beat follows
/// the tempo.
struct TickScale(Vec<Stretch>);

struct Stretch {
    tick: u64,
    beat: f64,
    ticks_per_beat: f64,
}

impl TickScale {
    fn new(tempos: &BTreeMap<u64, f64>, division: Division) -> Self {
        match division {
            Division::PerBeat(ticks_per_beat) => Self(vec![Stretch { tick: 0, beat: 0.0, ticks_per_beat }]),
            Division::PerSecond(rate) => tempos.iter().fold(Self(Vec::new()), |mut scale, (&tick, bpm)| {
                let beat = if tick == 0 { 0.0 } else { scale.beat(tick) };
                scale.0.push(Stretch { tick, beat, ticks_per_beat: rate * 60.0 / bpm });
                scale
            }),
        }
    }

    fn beat(&self, tick: u64) -> f64 {
        let stretch = &self.0[self.0.partition_point(|stretch| stretch.tick <= tick) - 1];
        stretch.beat + (tick - stretch.tick) as f64 / stretch.ticks_per_beat
    }

    fn length(&self, start: u64, end: u64) -> f64 {
        // With one stretch, equal lengths in ticks stay equal in beats to the last digit.
        if self.0.len() == 1 { self.beat(end - start) } else { self.beat(end) - self.beat(start) }
    }

    /// The marks in beats, without those that change nothing.
    fn changes<T: PartialEq>(&self, marks: BTreeMap<u64, T>) -> Vec<(f64, T)> {
        let mut changes: Vec<_> = marks.into_iter().map(|(tick, mark)| (self.beat(tick), mark)).collect();
        changes.dedup_by(|later, earlier| later.1 == earlier.1);
        changes
    }
}
