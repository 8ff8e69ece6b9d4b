//! Notes and controls written as a MIDI file.

use std::io::Write;
use std::path::Path;

use midly::num::{u14, u24, u28};
use midly::{Format, Header, MetaMessage, MidiMessage, PitchBend, Smf, Timing, TrackEvent, TrackEventKind};

use crate::files::{FileError, write_atomically};
use crate::music::Metre;
use crate::music::{Message, Take};

/// In ticks a beat. The finest is a multiple of the usual resolutions (96, 120, 384, 480, 960, 1024), so
/// their timing is kept. Longer takes get coarser ones, each of which holds sixteenths and triplets.
const RESOLUTIONS: [u16; 7] = [15_360, 3840, 960, 480, 192, 96, 24];
/// pretty_midi, and so the many tools built on it, call a file with ten million ticks corrupt.
const MOST_TICKS: f64 = 9_999_000.0;

impl Take {
    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        write_atomically(path, |file| file.write_all(&self.to_bytes()))
    }

    /// A type 0 file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let ticks_per_beat = self.resolution();
        let mut track = Vec::new();
        let mut now = 0;
        for (tick, kind) in self.events(ticks_per_beat) {
            while tick - now > u64::from(u28::max_value().as_int()) {
                let filler = TrackEventKind::Meta(MetaMessage::Text(b""));
                track.push(TrackEvent { delta: u28::max_value(), kind: filler });
                now += u64::from(u28::max_value().as_int());
            }
            track.push(TrackEvent { delta: ((tick - now) as u32).into(), kind });
            now = tick;
        }
        let header = Header::new(Format::SingleTrack, Timing::Metrical(ticks_per_beat.into()));
        let mut bytes = Vec::new();
        Smf { header, tracks: vec![track] }.write(&mut bytes).expect("a take is smaller than 4 GB");
        bytes
    }

    fn resolution(&self) -> u16 {
        let beats = self.notes.iter().map(|note| note.beat + note.length).fold(self.beats, f64::max);
        let fits = |&ticks: &u16| beats * f64::from(ticks) < MOST_TICKS;
        RESOLUTIONS.into_iter().find(fits).unwrap_or(RESOLUTIONS[RESOLUTIONS.len() - 1])
    }

    /// In order of time; within a tick, marks, then note-offs, controls and note-ons.
    fn events(&self, ticks_per_beat: u16) -> Vec<(u64, TrackEventKind<'static>)> {
        let tick = |beat: f64| (beat * f64::from(ticks_per_beat)).round() as u64;
        let midi = |channel: u8, message| TrackEventKind::Midi { channel: channel.into(), message };
        let mut events = Vec::new();
        for &(beat, Metre { numerator, denominator }) in &self.metres {
            let mark = MetaMessage::TimeSignature(numerator, denominator.max(1).ilog2() as u8, 24, 8);
            events.push((tick(beat), TrackEventKind::Meta(mark)));
        }
        for &(beat, bpm) in &self.tempos {
            let microseconds = u24::try_from((60e6 / bpm).round() as u32).unwrap_or(u24::max_value());
            events.push((tick(beat), TrackEventKind::Meta(MetaMessage::Tempo(microseconds))));
        }
        for note in &self.notes {
            let off = MidiMessage::NoteOff { key: note.pitch.into(), vel: 64.into() };
            events.push((tick(note.beat + note.length).max(tick(note.beat) + 1), midi(note.channel, off)));
        }
        for &(beat, control) in &self.controls {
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
        for note in &self.notes {
            let on = MidiMessage::NoteOn { key: note.pitch.into(), vel: note.velocity.max(1).into() };
            events.push((tick(note.beat), midi(note.channel, on)));
        }
        events.sort_by_key(|&(tick, _)| tick);
        let end = events.last().map_or(0, |&(tick, _)| tick).max(tick(self.beats));
        events.push((end, TrackEventKind::Meta(MetaMessage::EndOfTrack)));
        events
    }
}
