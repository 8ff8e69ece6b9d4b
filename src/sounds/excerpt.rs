//! The audio of one example.

use std::sync::Arc;

use crate::files::audio::Audio;

/// Higher rates hold nothing that is listened to.
const HIGHEST_RATE: u32 = 48_000;

/// Sixteen-bit samples, scaled so that `peak` is full scale.
#[derive(Debug, Clone, PartialEq)]
pub struct Excerpt {
    pub sample_rate: u32,
    pub peak: f32,
    pub samples: Arc<[i16]>,
}

impl Excerpt {
    /// It begins this long before a hit's onset, or before a flow is named,
    pub const LEAD_SECONDS: f64 = 0.015;
    /// and lasts this long.
    pub const SECONDS: f64 = 0.065;

    pub(super) fn of(mut audio: Audio) -> Self {
        audio.samples.iter_mut().for_each(|sample| *sample = if sample.abs() < 1e3 { *sample } else { 0.0 });
        let sample_rate = audio.sample_rate.min(HIGHEST_RATE);
        let samples = audio.resampled(sample_rate).samples;
        let peak = samples.iter().fold(1e-9, |peak: f32, sample| peak.max(sample.abs()));
        let step = |sample: &f32| (sample / peak * f32::from(i16::MAX)).round() as i16;
        Self { sample_rate, peak, samples: samples.iter().map(step).collect() }
    }
}
