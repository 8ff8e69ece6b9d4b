//! The audio of one example.

use std::sync::{Arc, LazyLock};

use crate::files::audio::Audio;

/// Higher rates hold nothing that is listened to.
const HIGHEST_RATE: u32 = 48_000;
/// The µ of the steps' µ-law. Each is right to about 2%, down to a thousandth of the peak.
const COMPANDING: f32 = 1023.0;

/// One byte a sample, which keeps a project quick to save.
#[derive(Debug, Clone, PartialEq)]
pub struct Excerpt {
    pub sample_rate: u32,
    pub peak: f32,
    /// From each sample to the next, by µ-law. The greatest is twice the peak.
    pub steps: Arc<[i8]>,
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
        // Each step starts from where the last one really led, so errors do not add up.
        let step = |reached: &mut f32, sample: &f32| {
            let step = compressed(sample / peak - *reached);
            *reached += expanded(step);
            Some(step)
        };
        Self { sample_rate, peak, steps: samples.iter().scan(0.0, step).collect() }
    }

    pub fn samples(&self) -> Vec<f32> {
        let sample = |reached: &mut f32, &step: &i8| {
            *reached += expanded(step);
            Some(self.peak * *reached)
        };
        self.steps.iter().scan(0.0, sample).collect()
    }
}

fn compressed(step: f32) -> i8 {
    (127.0 * (COMPANDING * step.abs() / 2.0).ln_1p() / COMPANDING.ln_1p()).copysign(step).round() as i8
}

fn expanded(step: i8) -> f32 {
    static SIZES: LazyLock<[f32; 129]> = LazyLock::new(|| {
        std::array::from_fn(|size| 2.0 * (size as f32 / 127.0 * COMPANDING.ln_1p()).exp_m1() / COMPANDING)
    });
    SIZES[usize::from(step.unsigned_abs())].copysign(step.into())
}
