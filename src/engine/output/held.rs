//! A note that has begun, and what will end it.

use crate::engine::time::{Clock, Time};
use crate::music::Role;

/// Whose a message is, and how far it goes. The tape and the preview get them all.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Port {
    pub part: Option<Role>,
    pub reaches_host: bool,
}

impl Port {
    pub const LABELS: Self = Self { part: None, reaches_host: true };
}

/// Who holds a note, and until when.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holder {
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
pub(crate) struct HeldNote {
    pub port: Port,
    pub channel: u8,
    pub pitch: u8,
    pub holder: Holder,
}

impl HeldNote {
    pub fn is_motif(&self) -> bool {
        self.port.part.is_some()
    }

    pub fn end_sample(&self, clock: &Clock) -> u64 {
        match self.holder {
            Holder::Motif { until_beat, .. } => clock.sample_at(until_beat),
            Holder::Hit { until_sample } => until_sample,
            Holder::Flow => u64::MAX,
        }
    }

    /// The time of its note-off, when that goes out `now`.
    pub fn end_time(&self, now: u64, clock: &Clock) -> Time {
        match self.holder {
            Holder::Motif { until_beat, .. } => clock.exact_time(now, until_beat),
            _ => clock.time_at(now),
        }
    }
}
