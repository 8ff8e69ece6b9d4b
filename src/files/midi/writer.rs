//! Notes and controls written as a MIDI file.

use std::io::Write;
use std::path::Path;

use midly::num::{u14, u24, u28};
use midly::{Format, Header, MetaMessage, MidiMessage, PitchBend, Smf, Timing, TrackEvent, TrackEventKind};

use crate::files::{FileError, write_atomically};
use crate::music::{Message, Metre, MidiNote, Role, Take, TakeTrack};

/// In ticks a beat. The finest is a multiple of the usual resolutions (96, 120, 384, 480, 960, 1024), so
/// their timing is kept. Longer takes get coarser ones, each of which holds sixteenths and triplets.
const RESOLUTIONS: [u16; 7] = [15_360, 3840, 960, 480, 192, 96, 24];
/// pretty_midi, and so the many tools built on it, call a file with ten million ticks corrupt.
const MOST_TICKS: f64 = 9_999_000.0;

type Event = (u64, TrackEventKind<'static>);

impl Take {
    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        write_atomically(path, |file| file.write_all(&self.to_bytes()))
    }

    /// Type 1 if it has several tracks, with the tempos on a first track of their own, and otherwise type 0.
    pub fn to_bytes(&self) -> Vec<u8> {
        let ticks_per_beat = self.resolution();
        let tick = |beat: f64| (beat * f64::from(ticks_per_beat)).round() as u64;
        let named = |TakeTrack { part, notes, controls }: &TakeTrack| {
            let name = MetaMessage::TrackName(part.map_or("Labels", Role::title).as_bytes());
            let played = played(&self.notes[notes.clone()], &self.controls[controls.clone()], tick);
            [vec![(0, TrackEventKind::Meta(name))], played].concat()
        };
        let mut tracks: Vec<Vec<Event>> =
            [self.marks(tick)].into_iter().chain(self.tracks.iter().map(named)).collect();
        if self.tracks.is_empty() {
            tracks.push(played(&self.notes, &self.controls, tick));
        }
        let format = if self.tracks.len() > 1 { Format::Parallel } else { Format::SingleTrack };
        if format == Format::SingleTrack {
            tracks = vec![tracks.concat()];
        }
        let tracks = tracks.into_iter().map(|events| in_order(events, tick(self.beats))).collect();
        let header = Header::new(format, Timing::Metrical(ticks_per_beat.into()));
        let mut bytes = Vec::new();
        Smf { header, tracks }.write(&mut bytes).expect("a take is smaller than 4 GB");
        bytes
    }

    fn resolution(&self) -> u16 {
        let beats = self.notes.iter().map(|note| note.beat + note.length).fold(self.beats, f64::max);
        let fits = |&ticks: &u16| beats * f64::from(ticks) < MOST_TICKS;
        RESOLUTIONS.into_iter().find(fits).unwrap_or(RESOLUTIONS[RESOLUTIONS.len() - 1])
    }

    fn marks(&self, tick: impl Fn(f64) -> u64) -> Vec<Event> {
        let mut events = Vec::new();
        for &(beat, Metre { numerator, denominator }) in &self.metres {
            let mark = MetaMessage::TimeSignature(numerator, denominator.max(1).ilog2() as u8, 24, 8);
            events.push((tick(beat), TrackEventKind::Meta(mark)));
        }
        for &(beat, bpm) in &self.tempos {
            let microseconds = u24::try_from((60e6 / bpm).round() as u32).unwrap_or(u24::max_value());
            events.push((tick(beat), TrackEventKind::Meta(MetaMessage::Tempo(microseconds))));
        }
        events
    }
}

/// Note-offs, controls and then note-ons, which is their order within a tick.
fn played(notes: &[MidiNote], controls: &[(f64, Message)], tick: impl Fn(f64) -> u64) -> Vec<Event> {
    let midi = |channel: u8, message| TrackEventKind::Midi { channel: channel.into(), message };
    let mut events = Vec::new();
    for note in notes {
        let off = MidiMessage::NoteOff { key: note.pitch.into(), vel: 64.into() };
        events.push((tick(note.beat + note.length).max(tick(note.beat) + 1), midi(note.channel, off)));
    }
    for &(beat, control) in controls {
        let event = match control {
            Message::Cc { channel, number, value } => {
                midi(channel, MidiMessage::Controller { controller: number.into(), value: value.into() })
            }
            Message::Bend { channel, value } => {
                midi(channel, MidiMessage::PitchBend { bend: PitchBend(u14::from(value)) })
            }
            _ => continue,
        };
        events.push((tick(beat), event));
    }
    for note in notes {
        let on = MidiMessage::NoteOn { key: note.pitch.into(), vel: note.velocity.max(1).into() };
        events.push((tick(note.beat), midi(note.channel, on)));
    }
    events
}

/// A track that ends no sooner than on `end_tick`.
fn in_order(mut events: Vec<Event>, end_tick: u64) -> Vec<TrackEvent<'static>> {
    events.sort_by_key(|&(tick, _)| tick);
    let end = events.last().map_or(0, |&(tick, _)| tick).max(end_tick);
    events.push((end, TrackEventKind::Meta(MetaMessage::EndOfTrack)));
    let (mut track, mut now) = (Vec::new(), 0);
    for (tick, kind) in events {
        while tick - now > u64::from(u28::max_value().as_int()) {
            let filler = TrackEventKind::Meta(MetaMessage::Text(b""));
            track.push(TrackEvent { delta: u28::max_value(), kind: filler });
            now += u64::from(u28::max_value().as_int());
        }
        track.push(TrackEvent { delta: ((tick - now) as u32).into(), kind });
        now = tick;
    }
    track
}
