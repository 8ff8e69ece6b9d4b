//! What is known of the music before it is heard.

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hints {
    /// Roughly how many pulses a minute, which settles half and double time.
    pub bpm: Option<f64>,
    /// From 2 to 12.
    pub pulses_per_bar: usize,
    /// Whether a pulse divides in three, as in 6/8.
    pub is_compound: bool,
}

impl Default for Hints {
    fn default() -> Self {
        Self { bpm: None, pulses_per_bar: 4, is_compound: false }
    }
}

pub const MOST_PULSES: usize = 12;

impl Hints {
    /// The nearest that can be followed.
    pub(super) fn usable(&self) -> Self {
        Self {
            bpm: self.bpm.filter(|&bpm| bpm > 0.0).map(|bpm| bpm.clamp(30.0, 300.0)),
            pulses_per_bar: self.pulses_per_bar.clamp(1, MOST_PULSES),
            is_compound: self.is_compound,
        }
    }

    /// How many beats make a count-in: a bar, or two short ones.
    pub(super) fn count_in(&self) -> usize {
        if self.pulses_per_bar < 3 { 4 } else { self.pulses_per_bar }
    }
}
