//! Exponential decays.

/// -80 dB: a voice or a fade below this is over.
pub const SILENT: f32 = 1e-4;

/// What is left after one sample of a decay with this time constant.
pub fn decay(seconds: f32, sample_rate: f32) -> f32 {
    (-1.0 / (seconds * sample_rate)).exp()
}
