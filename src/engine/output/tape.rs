//! A ring of everything that was sent, which the audio thread overwrites and any thread may copy.
//!
//! Tape time is in beats and only runs forward: a seek skips ahead to the same place in a bar. While a
//! player leads, the tempo map also keeps every second, so that a take lines up with their audio.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use crate::engine::time::{Clock, SLACK_BEATS};
use crate::music::{Message, Metre, Role};

/// Ten minutes of four CCs at their top rate and a hundred notes a second, in 4 MB.
const CAPACITY: usize = 1 << 18;

/// Which bar of the motif's loop a bar of the song plays.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct LoopBar {
    pub index: u8,
    pub count: u8,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mark {
    /// By a part, or as a label, whether or not Send let it out.
    Sent(Option<Role>, Message),
    /// From the MIDI input, while a motif is being recorded.
    Played(Message),
    Bar(Metre, Option<LoopBar>),
    Tempo {
        bpm: f32,
    },
    /// The band came in here, and the tape skipped so many beats to the next bar line in no time.
    Skip {
        beats: f32,
    },
}

impl Mark {
    fn to_bits(self) -> u64 {
        let (kind, part, message) = match self {
            Self::Sent(part, message) => (0, part, message),
            Self::Played(message) => (1, None, message),
            Self::Bar(metre, in_loop) => {
                let LoopBar { index, count } = in_loop.unwrap_or(LoopBar { index: 0, count: 0 });
                return u64::from_le_bytes([2, metre.numerator, metre.denominator, index, count, 0, 0, 0]);
            }
            Self::Tempo { bpm } => return 3 | u64::from(bpm.to_bits()) << 8,
            Self::Skip { beats } => return 4 | u64::from(beats.to_bits()) << 8,
        };
        let [which, channel, a, b] = match message {
            Message::NoteOn { channel, pitch, velocity } => [0, channel, pitch, velocity],
            Message::NoteOff { channel, pitch } => [1, channel, pitch, 0],
            Message::Cc { channel, number, value } => [2, channel, number, value],
            Message::Bend { channel, value } => [3, channel, value as u8, (value >> 8) as u8],
            Message::Tuning { channel, pitch, cents } => [4, channel, pitch, cents as u8],
        };
        u64::from_le_bytes([kind, which, channel, a, b, part.map_or(u8::MAX, |role| role as u8), 0, 0])
    }

    fn from_bits(bits: u64) -> Self {
        let [kind, which, channel, a, b, part, ..] = bits.to_le_bytes();
        let message = match which {
            0 => Message::NoteOn { channel, pitch: a, velocity: b },
            1 => Message::NoteOff { channel, pitch: a },
            2 => Message::Cc { channel, number: a, value: b },
            3 => Message::Bend { channel, value: u16::from_le_bytes([a, b]) },
            _ => Message::Tuning { channel, pitch: a, cents: b as i8 },
        };
        match kind {
            0 => Self::Sent(Role::ALL.get(usize::from(part)).copied(), message),
            1 => Self::Played(message),
            2 => Self::Bar(
                Metre { numerator: which, denominator: channel },
                (b > 0).then_some(LoopBar { index: a, count: b }),
            ),
            3 => Self::Tempo { bpm: f32::from_bits((bits >> 8) as u32) },
            _ => Self::Skip { beats: f32::from_bits((bits >> 8) as u32) },
        }
    }
}

pub(crate) struct Tape {
    slots: Box<[[AtomicU64; 2]]>,
    written: AtomicU64,
}

impl Tape {
    pub fn new() -> Self {
        // Not zeros: those pages would be mapped only as the audio thread first wrote to them.
        Self {
            slots: (0..CAPACITY).map(|_| [1, 1].map(AtomicU64::new)).collect(),
            written: AtomicU64::new(0),
        }
    }

    pub fn written(&self) -> u64 {
        self.written.load(Acquire)
    }

    /// The marks from the `first` ever written, newest first, with their tape beats.
    pub fn newest_first(&self, first: u64) -> impl Iterator<Item = (f64, Mark)> {
        (first..self.written()).rev().map_while(|index| {
            let [beat, mark] =
                self.slots[index as usize % CAPACITY].each_ref().map(|word| word.load(Relaxed));
            // Reading the count again tells whether the recorder has come round to this slot.
            fence(Acquire);
            let whole = self.written.load(Relaxed) < index + CAPACITY as u64;
            whole.then(|| (f64::from_bits(beat), Mark::from_bits(mark)))
        })
    }
}

/// The audio thread's end of the tape.
pub(crate) struct TapeWriter {
    tape: Arc<Tape>,
    /// Tape beats less song beats.
    ahead: f64,
    bar: Option<(f64, Metre)>,
    /// That bar was recounted.
    is_odd: bool,
    in_loop: Option<LoopBar>,
    bpm: f32,
}

impl TapeWriter {
    pub fn new(tape: Arc<Tape>) -> Self {
        Self { tape, ahead: 0.0, bar: None, is_odd: false, in_loop: None, bpm: 0.0 }
    }

    pub fn write(&mut self, song_beat: f64, mark: Mark) {
        let index = self.tape.written.load(Relaxed);
        fence(Release);
        let [beat, bits] = &self.tape.slots[index as usize % CAPACITY];
        beat.store((song_beat + self.ahead).to_bits(), Relaxed);
        bits.store(mark.to_bits(), Relaxed);
        self.tape.written.store(index + 1, Release);
    }

    /// Ends the bar in which the band has waited for a player, at this song `beat`.
    pub fn close_wait(&mut self, beat: f64) {
        let Some((bar_line, metre)) = self.bar else { return };
        let beats = (bar_line + metre.beats_per_bar() - beat - self.ahead).max(0.0);
        self.write(beat, Mark::Skip { beats: beats as f32 });
        self.ahead += beats;
    }

    /// The song's bar was recounted on this `beat`, so the tape's ends sooner or later than the others.
    pub fn recount(&mut self, beat: f64, clock: &Clock) {
        let Some((bar_line, metre)) = self.bar else { return };
        let left = (-clock.beats_into_bar(beat)).rem_euclid(clock.metre.beats_per_bar());
        let numerator = ((beat + self.ahead + left - bar_line) * f64::from(metre.denominator) / 4.0).round();
        let odd = Metre { numerator: numerator as u8, ..metre };
        self.bar = Some((bar_line, odd));
        self.is_odd = true;
        self.write(bar_line - self.ahead, Mark::Bar(odd, self.in_loop));
    }

    /// Keeps the tape's bars in line with the song's, which has just gone from beat `from` to `to`.
    pub fn align(&mut self, from: f64, to: f64, in_loop: Option<LoopBar>, clock: &Clock) {
        let into_bar = clock.beats_into_bar(to);
        let (mut bar_line, metre) = self.bar.unwrap_or((0.0, clock.metre));
        let tape_into_bar = from + self.ahead - bar_line;
        if self.is_odd && from == to && tape_into_bar < metre.beats_per_bar() - SLACK_BEATS {
            return self.note_tempo(to, clock);
        }
        self.is_odd = false;
        let new_bar = self.bar.is_some() && into_bar < tape_into_bar - 2.0 * SLACK_BEATS;
        if new_bar {
            bar_line += metre.beats_per_bar();
        }
        self.ahead = bar_line + into_bar - to;
        let bar = Some((bar_line, clock.metre));
        if bar != self.bar || (in_loop.is_some() && in_loop != self.in_loop) {
            self.bar = bar;
            self.in_loop = in_loop;
            self.write(to - into_bar, Mark::Bar(clock.metre, in_loop));
            // Every bar states its tempo, since a take may begin at any.
            self.bpm = 0.0;
        }
        self.note_tempo(to, clock);
    }

    fn note_tempo(&mut self, beat: f64, clock: &Clock) {
        if self.bpm != clock.bpm as f32 {
            self.bpm = clock.bpm as f32;
            self.write(beat, Mark::Tempo { bpm: self.bpm });
        }
    }
}
