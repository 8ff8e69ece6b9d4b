//! From a file to the numbers that describe it.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::features::{Features, thesis_features};
use super::resolution::{FRAME, HOP, SAMPLE_RATE};
use super::rhythm::Modulations;
use crate::files::{FileError, audio};
use crate::hearing::{Description, Descriptors};

const EXCERPT_S: f64 = 30.0;
/// A shorter sound is a one-shot or a loop, whose two halves are not meant to be alike.
const LEAST_TRACK_S: usize = 8;
/// Samples 60 dB below the peak, at either end, are padding and not part of the sound.
const SILENCE_BELOW_PEAK: f32 = 1e-3;

/// What one file sounds like.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    pub seconds: f64,
    /// Where the part that was heard begins.
    pub start_s: f64,
    pub(super) thesis: Vec<f32>,
    pub(super) features: Features,
    /// The features of a track's first half less those of its second, as one row.
    pub(super) drift: Option<Vec<f32>>,
}

impl Analysis {
    /// `None` where no steady beat is heard.
    pub fn tempo_bpm(&self) -> Option<f32> {
        self.features.tempo_bpm
    }
}

/// One thread's tools, kept from file to file.
pub(super) struct Analyser {
    descriptors: Descriptors,
    modulations: Modulations,
}

impl Analyser {
    pub fn new() -> Self {
        let rate = SAMPLE_RATE as f32;
        Self {
            descriptors: Descriptors::new(rate, FRAME, HOP, 0.0..rate / 2.0),
            modulations: Modulations::new(),
        }
    }

    pub fn analyse(&mut self, path: &Path) -> Result<Analysis, FileError> {
        let excerpt = audio::read_middle(path, EXCERPT_S)?;
        let samples = excerpt.audio.resampled(SAMPLE_RATE).samples;
        let sound = trimmed(&samples);
        let is_track = sound.len() >= LEAST_TRACK_S * SAMPLE_RATE as usize;
        // The window would hide the attack of a one-shot that began at the very edge of a frame.
        let margin = &[0.0; FRAME][..if is_track { 0 } else { FRAME }];
        let mut frames: Vec<Description> = Vec::with_capacity(sound.len() / HOP + 3);
        self.descriptors.reset();
        for part in [&margin[..margin.len() / 2], sound, margin] {
            self.descriptors.hear(part, |_, frame| frames.push(*frame));
        }
        let (features, drift) = Features::of(&frames, is_track, &mut self.modulations);
        Ok(Analysis {
            seconds: excerpt.whole_s,
            start_s: excerpt.start_s,
            thesis: thesis_features(&frames),
            features,
            drift,
        })
    }
}

fn trimmed(samples: &[f32]) -> &[f32] {
    // Sizes order as their bits do, and a maximum of integers vectorises.
    let peak = f32::from_bits(samples.iter().fold(0, |peak, sample| peak.max(sample.abs().to_bits())));
    let sounds = |sample: &f32| sample.abs() > peak * SILENCE_BELOW_PEAK;
    let bounds = samples.iter().position(sounds).zip(samples.iter().rposition(sounds));
    bounds.map_or(&[], |(first, last)| &samples[first..=last])
}
