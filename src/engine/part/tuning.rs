//! What becomes of a motif's pitches.

use crate::music::playable;
use crate::tonal::{self, Accent, Key};

/// The default leaves pitches as written.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) struct Tuning {
    pub harmony: Option<tonal::Harmony>,
    pub semitones: i16,
}

impl Tuning {
    /// `accent` is asked for only when there is a chord to fit.
    pub fn fit(&self, pitch: u8, written_in: Key, accent: impl FnOnce() -> Accent) -> u8 {
        let pitch = match self.harmony {
            Some(harmony) if harmony.chord.is_some() => harmony.fit(pitch, written_in, accent()),
            Some(harmony) => written_in.carry(pitch, harmony.key),
            None => pitch,
        };
        playable(i32::from(pitch) + i32::from(self.semitones))
    }
}
