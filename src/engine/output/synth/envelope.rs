//! Exponential decays.

/// -80 dB: a voice or a fade below this is over.
pub const SILENT: f32 = 1e-4;

/// What is left after one sample of a decay with this time constant.
pub fn decay(seconds: f32, sample_rate: f32) -> f32 {
    (-1.0 / (seconds * sample_rate)).exp()
}

/// A level, sample by sample until it is silent.
#[derive(Default, Clone, Copy)]
pub struct Decay {
    pub level: f32,
    /// The share of it that is left a sample later.
    pub kept: f32,
}

impl Iterator for Decay {
    type Item = f32;

    #[inline]
    fn next(&mut self) -> Option<f32> {
        let level = self.level;
        if level < SILENT {
            self.level = 0.0;
            return None;
        }
        self.level *= self.kept;
        Some(level)
    }
}
