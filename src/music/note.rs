//! One note.

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MidiNote {
    pub beat: f64,
    pub length: f64,
    pub pitch: u8,
    pub velocity: u8,
    /// Counted from 0.
    pub channel: u8,
}

/// A note of one part, on no channel.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ClipNote {
    pub beat: f64,
    pub length: f64,
    pub pitch: u8,
    pub velocity: u8,
}

impl ClipNote {
    /// A longer note is cut to this.
    pub const LONGEST_BEATS: f64 = 256.0;
    /// A note that has no longer than this to go when the chord changes is left to end.
    pub const ENDING_BEATS: f64 = 0.3;
    /// The strings of a slow strum follow each other within this, and sixteenth-note triplets do not.
    pub const STRUM_BEATS: f64 = 0.115;

    pub fn end(&self) -> f64 {
        self.beat + self.length
    }

    /// Whether `next`, which begins no earlier, is struck with it: at once, or in one strum.
    pub fn is_struck_with(&self, next: &Self) -> bool {
        let gap = next.beat - self.beat;
        gap < Self::STRUM_BEATS && 2.0 * gap < self.length && self.pitch != next.pitch
    }

    /// The order of a clip's notes.
    pub fn by_beat_and_pitch(&self, other: &Self) -> std::cmp::Ordering {
        self.beat.total_cmp(&other.beat).then(self.pitch.cmp(&other.pitch))
    }
}

impl From<&MidiNote> for ClipNote {
    fn from(&MidiNote { beat, length, pitch, velocity, .. }: &MidiNote) -> Self {
        Self { beat, length: length.min(Self::LONGEST_BEATS), pitch, velocity }
    }
}

/// The nearest pitch within a tritone that is `wanted`, and the lower of two as near; else `pitch` itself.
pub fn nearest_where(pitch: u8, wanted: impl Fn(u8) -> bool) -> u8 {
    let outward = (0..=6).flat_map(|step| [-step, step]).map(|step| playable(i32::from(pitch) + step));
    { outward }.find(|&near| wanted(near)).unwrap_or(pitch)
}

/// Folds a pitch back into MIDI's range by octaves.
pub fn playable(pitch: i32) -> u8 {
    match pitch {
        ..0 => pitch.rem_euclid(12) as u8,
        128.. => (116 + (pitch - 116) % 12) as u8,
        _ => pitch as u8,
    }
}
