//! What the host says of its song.

use crate::music::Metre;

/// What the host says about the first sample of a block. The default is a host with no transport.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Transport {
    pub playing: bool,
    /// In quarter notes from the start of the song.
    pub beat: Option<f64>,
    pub bpm: Option<f64>,
    pub metre: Option<Metre>,
    /// The beat of any bar line in the current metre.
    pub bar_line: Option<f64>,
    /// The start and end of the loop, while it is on.
    pub looped: Option<(f64, f64)>,
}

impl Transport {
    /// Rolling at a steady tempo, `sample` samples after beat 0.
    pub fn steady(bpm: f64, sample: u64, sample_rate: f64) -> Self {
        let beat = sample as f64 / sample_rate * bpm / 60.0;
        Self { playing: true, beat: Some(beat), bpm: Some(bpm), ..Self::default() }
    }
}
