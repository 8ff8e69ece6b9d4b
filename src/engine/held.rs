//! The ledger of held notes: the only sender of note-ons and note-offs.

use arrayvec::ArrayVec;

use super::clock::Clock;
use super::outlet::Outlet;
use crate::music::Message;

/// Far more than two hands or a drum kit hold; past it the oldest note makes room.
const MOST_HELD: usize = 64;

/// Who holds a note, and until when.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holder {
    Motif {
        until_beat: f64,
        lane: u8,
        motif: usize,
    },
    Hit {
        until_sample: u64,
    },
    /// Until the label changes or the sound ends.
    Flow,
}

#[derive(Clone, Copy)]
pub(super) struct HeldNote {
    pub channel: u8,
    pub pitch: u8,
    pub holder: Holder,
}

impl HeldNote {
    pub fn is_motif(&self) -> bool {
        matches!(self.holder, Holder::Motif { .. })
    }

    fn end(&self, clock: &Clock) -> u64 {
        match self.holder {
            Holder::Motif { until_beat, .. } => clock.sample_at(until_beat),
            Holder::Hit { until_sample } => until_sample,
            Holder::Flow => u64::MAX,
        }
    }
}

#[derive(Default)]
pub(super) struct HeldNotes(ArrayVec<HeldNote, MOST_HELD>);

impl HeldNotes {
    /// A pitch that is already held ends first, so that none is ever doubled.
    pub fn start(&mut self, note: HeldNote, velocity: u8, outlet: &mut Outlet) {
        let (channel, pitch) = (note.channel & 0x0f, note.pitch & 0x7f);
        self.release(outlet, |held| (held.channel, held.pitch) == (channel, pitch));
        let mut needs_room = self.0.is_full();
        self.release(outlet, |_| std::mem::take(&mut needs_room));
        if self.0.try_push(HeldNote { channel, pitch, ..note }).is_ok() {
            outlet.send(Message::NoteOn { channel, pitch, velocity: velocity.clamp(1, 127) });
        }
    }

    pub fn release(&mut self, outlet: &mut Outlet, mut which: impl FnMut(&HeldNote) -> bool) {
        self.0.retain(|held| {
            let ends = which(held);
            if ends {
                outlet.send(Message::NoteOff { channel: held.channel, pitch: held.pitch });
            }
            !ends
        });
    }

    pub fn release_due(&mut self, now: u64, clock: &Clock, outlet: &mut Outlet) {
        while let Some(index) = self.0.iter().position(|held| held.end(clock) <= now) {
            let HeldNote { channel, pitch, holder } = self.0.remove(index);
            outlet.beat = match holder {
                Holder::Motif { until_beat, .. } => clock.exact_beat(now, until_beat),
                _ => clock.beat_at(now),
            };
            outlet.send(Message::NoteOff { channel, pitch });
        }
    }

    pub fn next_end(&self, clock: &Clock) -> u64 {
        self.0.iter().map(|held| held.end(clock)).min().unwrap_or(u64::MAX)
    }

    pub fn any(&self, which: impl FnMut(&HeldNote) -> bool) -> bool {
        self.0.iter().any(which)
    }
}
