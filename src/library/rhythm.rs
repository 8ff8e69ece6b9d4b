//! Rhythm patterns after Rauber, Pampalk and Merkl, from each band's loudness over time.

use std::array::from_fn;

use super::means::means;
use super::resolution::BANDS;
use crate::hearing::Spectrum;

/// Six seconds: a few bars, so that bins are 0.17 Hz apart.
const SEGMENT_FRAMES: usize = 256;
/// The bins that bound each rate, about an octave wide: from bars, through beats, to rolls at 21 Hz.
const RATE_EDGES: [usize; RATES + 1] = [1, 3, 6, 12, 24, 42, 61, 128];
const RATES: usize = 7;

/// Each band's loudness in sones, frame after frame without a break.
pub(super) type Run = Vec<[f32; BANDS]>;

/// The spectrum of a band's loudness.
pub(super) struct Modulations(Spectrum);

impl Modulations {
    pub fn new() -> Self {
        Self(Spectrum::new(SEGMENT_FRAMES, SEGMENT_FRAMES / 2))
    }

    /// How far each band's loudness swings at each rate.
    pub fn pattern(&mut self, runs: &[Run]) -> [[f32; RATES]; BANDS] {
        let patterns: Vec<_> =
            runs.iter().filter(|run| !run.is_empty()).map(|run| self.pattern_of_run(run)).collect();
        from_fn(|band| means(&patterns, |pattern| pattern[band]))
    }

    fn pattern_of_run(&mut self, sones: &Run) -> [[f32; RATES]; BANDS] {
        let mean = means(sones, |&sones| sones);
        let scale = ((sones.len().min(SEGMENT_FRAMES) * SEGMENT_FRAMES) as f32).sqrt();
        from_fn(|band| {
            // A short sound goes in the middle of a segment, where the window is open.
            let mut swing = vec![0.0; SEGMENT_FRAMES.saturating_sub(sones.len()) / 2];
            swing.extend(sones.iter().map(|sones| sones[band] - mean[band]));
            swing.resize(swing.len().max(SEGMENT_FRAMES), 0.0);
            let mut segments: Vec<[f32; RATES]> = Vec::new();
            self.0.reset();
            self.0.hear(&swing, |_, frame| {
                let bins = |rate: usize| &frame.magnitudes[RATE_EDGES[rate]..RATE_EDGES[rate + 1]];
                segments.push(from_fn(|rate| means(bins(rate), |bin| [bin / scale])[0]));
            });
            means(segments, |rates| rates)
        })
    }
}
