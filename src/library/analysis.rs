//! From a file to the numbers that describe it.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::features::{Features, Passage, thesis_features};
use super::halving::halved;
use super::resolution::{FRAME, HOP, SAMPLE_RATE};
use super::rhythm::Modulations;
use super::stretches::{self, Stretch};
use crate::files::FileError;
use crate::files::audio::{Audio, AudioReader};
use crate::hearing::{Description, Descriptors, vectorised};

/// A shorter sound is a one-shot or a loop, whose two halves are not meant to be alike.
const LEAST_TRACK_S: usize = 8;
/// Samples 60 dB below the peak, at either end, are padding and not part of the sound.
const SILENCE_BELOW_PEAK: f32 = 1e-3;
/// A track plays where it has at least this share of its usual beat, level and bass.
const PLAYING_SHARE: f32 = 0.5;

/// What one file sounds like.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    pub seconds: f64,
    /// Where the loudest of the stretches that it was judged by begins.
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
        let mut reader = AudioReader::open(path)?;
        reader.ignore_above(SAMPLE_RATE as f32 / 2.0);
        let seconds = reader.seconds()?;
        let resampled = |Stretch { start_s, audio, .. }| (start_s, at_analysis_rate(audio));
        let stretches: Vec<_> =
            stretches::sounding(&mut reader, seconds)?.into_iter().map(resampled).collect();
        let sounds: Vec<_> =
            stretches.iter().map(|(start_s, samples)| (*start_s, trimmed(samples))).collect();
        let length: usize = sounds.iter().map(|(_, sound)| sound.len()).sum();
        let is_track = length >= LEAST_TRACK_S * SAMPLE_RATE as usize;
        let mut passages: Vec<Passage> = sounds
            .iter()
            .map(|&(start_s, sound)| Passage::new(start_s, self.describe(sound, is_track), is_track))
            .collect();
        keep_those_that_play(&mut passages);
        let loudest = passages.iter().max_by(|a, b| a.rms().total_cmp(&b.rms()));
        let loop_s = (!is_track).then_some(seconds as f32);
        let (features, drift) = Features::of(&passages, loop_s, &mut self.modulations);
        Ok(Analysis {
            seconds,
            start_s: loudest.map_or(0.0, |passage| passage.start_s),
            thesis: thesis_features(&passages),
            features,
            drift,
        })
    }

    fn describe(&mut self, sound: &[f32], is_track: bool) -> Vec<Description> {
        // The window would hide the attack of a one-shot that began at the very edge of a frame.
        let margin = &[0.0; FRAME][..if is_track { 0 } else { FRAME }];
        let mut frames = Vec::with_capacity(sound.len() / HOP + 3);
        self.descriptors.reset();
        for part in [&margin[..margin.len() / 2], sound, margin] {
            self.descriptors.hear(part, |_, frame| frames.push(*frame));
        }
        frames
    }
}

fn at_analysis_rate(audio: Audio) -> Vec<f32> {
    if audio.sample_rate == 2 * SAMPLE_RATE {
        halved(&audio.samples)
    } else {
        audio.resampled(SAMPLE_RATE).samples
    }
}

/// Leaves out intros and breakdowns, which have much less of the beat, the level or the bass.
fn keep_those_that_play(passages: &mut Vec<Passage>) {
    for measure in [Passage::beat_clarity, Passage::rms, Passage::bass_sones] {
        if passages.len() <= 2 {
            return;
        }
        let values: Vec<f32> = passages.iter().map(measure).collect();
        // One passage may be a fluke, so it takes two to outvote another.
        let is_outvoted =
            |value: f32| values.iter().filter(|&other| PLAYING_SHARE * other > value).count() >= 2;
        let mut own_values = values.iter();
        passages.retain(|_| own_values.next().is_some_and(|&value| !is_outvoted(value)));
    }
}

fn trimmed(samples: &[f32]) -> &[f32] {
    // Sizes order as their bits do, and a maximum of integers vectorises.
    let mut peak_bits = 0;
    vectorised(
        #[inline(always)]
        || peak_bits = samples.iter().fold(0, |peak, sample| peak.max(sample.abs().to_bits())),
    );
    let peak = f32::from_bits(peak_bits);
    let sounds = |sample: &f32| sample.abs() > peak * SILENCE_BELOW_PEAK;
    let bounds = samples.iter().position(sounds).zip(samples.iter().rposition(sounds));
    bounds.map_or(&[], |(first, last)| &samples[first..=last])
}
