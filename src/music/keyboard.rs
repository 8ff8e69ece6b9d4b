//! One track's note-ons, note-offs and pedalling, paired into notes.

use super::SUSTAIN_PEDAL;
use std::collections::{BTreeMap, VecDeque};

const ALL_SOUND_OFF: u8 = 120;
const RESET_CONTROLLERS: u8 = 121;
/// This and the mode changes above it release every key.
const ALL_NOTES_OFF: u8 = 123;

pub struct TickNote {
    pub start: u64,
    pub end: u64,
    pub pitch: u8,
    pub velocity: u8,
    pub drums: bool,
}

/// What happened on one channel of one track.
#[derive(Default)]
pub struct Keyboard {
    keys: BTreeMap<u8, KeyHistory>,
    /// When the pedal went down and came up, in order.
    pedalled: Vec<(u64, u64)>,
}

#[derive(Default)]
struct KeyHistory {
    notes: Vec<TickNote>,
    /// Indices into `notes`; overlapping notes end in the order in which they began.
    held: VecDeque<usize>,
    releases: Vec<u64>,
}

impl KeyHistory {
    fn release(&mut self, tick: u64) {
        if let Some(oldest) = self.held.pop_front() {
            self.notes[oldest].end = tick;
            self.releases.push(tick);
        }
    }
}

impl Keyboard {
    pub fn press(&mut self, tick: u64, pitch: u8, velocity: u8, drums: bool) {
        let key = self.keys.entry(pitch).or_default();
        key.held.push_back(key.notes.len());
        key.notes.push(TickNote { start: tick, end: tick, pitch, velocity, drums });
    }

    pub fn release(&mut self, tick: u64, pitch: u8) {
        if let Some(key) = self.keys.get_mut(&pitch) {
            key.release(tick);
        }
    }

    pub fn control(&mut self, tick: u64, controller: u8, value: u8) {
        let pedal = self.pedalled.last_mut().filter(|(_, up)| *up == u64::MAX);
        match (controller, value, pedal) {
            (SUSTAIN_PEDAL, 64.., None) => self.pedalled.push((tick, u64::MAX)),
            (SUSTAIN_PEDAL, ..64, Some((_, up))) | (RESET_CONTROLLERS, _, Some((_, up))) => *up = tick,
            (ALL_SOUND_OFF | ALL_NOTES_OFF.., ..) => {
                for key in self.keys.values_mut() {
                    while key.held.front().is_some_and(|&oldest| key.notes[oldest].start < tick) {
                        key.release(tick);
                    }
                }
            }
            _ => {}
        }
    }

    /// The notes as they sound, each at least a tick long, sorted by start and pitch.
    ///
    /// A pedal that stays down for longer than `stuck_ticks` holds nothing.
    pub fn into_notes(mut self, track_end: u64, stuck_ticks: u64) -> Vec<TickNote> {
        self.pedalled.retain(|&(down, up)| up.min(track_end) - down <= stuck_ticks);
        let mut all = Vec::new();
        for KeyHistory { mut notes, held, releases } in self.keys.into_values() {
            let mut next_strike = track_end;
            for note in notes.iter_mut().rev() {
                // Where a note-off is missing, pairing in order would stretch every later note.
                if !held.is_empty() {
                    let release = releases.get(releases.partition_point(|&tick| tick <= note.start));
                    note.end = release.map_or(next_strike, |&tick| tick.min(next_strike));
                }
                let pedals = &self.pedalled[..self.pedalled.partition_point(|&(down, _)| down < note.end)];
                if let Some(&(_, up)) = pedals.last().filter(|_| !note.drums) {
                    note.end = note.end.max(up.min(next_strike));
                }
                note.end = note.end.max(note.start + 1);
                next_strike = note.start;
            }
            all.append(&mut notes);
        }
        all.sort_by_key(|note| (note.start, note.pitch));
        all
    }
}
