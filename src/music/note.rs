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

/// Folds a pitch back into MIDI's range by octaves.
pub fn playable(pitch: i32) -> u8 {
    match pitch {
        ..0 => pitch.rem_euclid(12) as u8,
        128.. => (116 + (pitch - 116) % 12) as u8,
        _ => pitch as u8,
    }
}
