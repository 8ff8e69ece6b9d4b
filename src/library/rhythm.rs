//! Rhythm patterns after Rauber, Pampalk and Merkl, and the tempo, from each band's loudness over time.

use std::array::from_fn;
use std::ops::Range;

use ndarray::{Array1, s};

use super::means::means;
use super::resolution::{BANDS, FRAME_RATE_HZ};
use crate::hearing::Spectrum;

/// Six seconds: a few bars, so that bins are 0.17 Hz apart.
const SEGMENT: usize = 256;
/// The bins that bound each rate, about an octave wide: from bars, through beats, to rolls at 21 Hz.
const RATE_EDGES: [usize; RATES + 1] = [1, 3, 6, 12, 24, 42, 61, 128];
const RATES: usize = 7;

const SLOWEST_BPM: f32 = 60.0;
/// Candidates an octave, 0.2% apart.
const TEMPO_STEPS: usize = 350;
/// Of two tempos an octave apart, listeners tap the one nearer to this.
const LIKELIEST_BPM: f32 = 125.0;
/// A beat comes again after so many beats. The far repeats make the tempo precise.
const REPEATS: [f32; 4] = [1.0, 2.0, 4.0, 8.0];
/// A period counts if the frames that can be compared across it make up this share of a run.
const LEAST_OVERLAP_SHARE: f32 = 0.4;
/// Noise and rubato correlate less than this with themselves a beat later.
const STEADY_CLARITY: f32 = 0.25;
/// The voices of a held chord beat against one another as regularly as any drum. But that loudness
/// falls as it rose, smoothly and not far: it stays below each of these three.
const STRUCK_STEP_SKEW: f32 = 0.25;
const CLICKING_RISE_SKEW: f32 = 2.0;
const GATED_RISE_SHARE: f32 = 0.1;
/// Kick and bass; snares, chords and voices; hats; everything.
const REGISTERS: [Range<usize>; 4] = [0..1, 1..5, 5..BANDS, 0..BANDS];

/// Each band's loudness in sones, frame after frame without a break.
pub(super) type Run = Vec<[f32; BANDS]>;

/// The spectrum of a band's loudness.
pub(super) struct Modulations(Spectrum);

impl Modulations {
    pub fn new() -> Self {
        Self(Spectrum::new(SEGMENT, SEGMENT / 2))
    }

    /// How far each band's loudness swings at each rate.
    pub fn pattern(&mut self, runs: &[Run]) -> [[f32; RATES]; BANDS] {
        let patterns: Vec<_> =
            runs.iter().filter(|run| !run.is_empty()).map(|run| self.pattern_of_run(run)).collect();
        from_fn(|band| means(&patterns, |pattern| pattern[band]))
    }

    fn pattern_of_run(&mut self, sones: &Run) -> [[f32; RATES]; BANDS] {
        let mean = means(sones, |&sones| sones);
        let scale = ((sones.len().min(SEGMENT) * SEGMENT) as f32).sqrt();
        from_fn(|band| {
            // A short sound goes in the middle of a segment, where the window is open.
            let mut swing = vec![0.0; SEGMENT.saturating_sub(sones.len()) / 2];
            swing.extend(sones.iter().map(|sones| sones[band] - mean[band]));
            swing.resize(swing.len().max(SEGMENT), 0.0);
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

pub(super) struct Beat {
    pub bpm: f32,
    /// How well the onsets repeat at that tempo, from 0 to 1.
    pub clarity: f32,
    /// How well each register's onsets repeat, at whatever period suits them best.
    pub pulse: [f32; REGISTERS.len()],
    /// Whether a listener would tap along.
    pub is_steady: bool,
}

impl Beat {
    pub fn of(runs: &[Run]) -> Self {
        let period = |bpm: f32| 60.0 * FRAME_RATE_HZ / bpm;
        let frames = runs.iter().map(Vec::len).max().unwrap_or(0) as f32;
        let whole_runs = runs.iter().map(Vec::len).sum::<usize>() as f32 / frames.max(1.0);
        let longest = (frames * (1.0 - LEAST_OVERLAP_SHARE / whole_runs.max(1.0)))
            .min(period(SLOWEST_BPM) * REPEATS[3]);
        let repeats = &REPEATS[..REPEATS.partition_point(|beats| beats * period(SLOWEST_BPM) <= longest)];
        if repeats.is_empty() {
            return Self {
                bpm: LIKELIEST_BPM,
                clarity: 0.0,
                pulse: [0.0; REGISTERS.len()],
                is_steady: false,
            };
        }
        let likeness = REGISTERS.map(|bands| {
            let onsets: Vec<_> = runs.iter().map(|run| onsets(run, bands.clone())).collect();
            autocorrelation(&onsets, longest as usize + 2)
        });
        let [.., whole] = &likeness;
        let at = |lag: f32| whole[lag as usize] * (1.0 - lag.fract()) + whole[lag as usize + 1] * lag.fract();
        let heard = |bpm: f32| (bpm, means(repeats, |beats| [at(beats * period(bpm))])[0]);
        // The clearest tempo within one octave fixes the metre, so that no habit favours a dotted beat.
        let octave =
            (0..TEMPO_STEPS).map(|step| heard(SLOWEST_BPM * (step as f32 / TEMPO_STEPS as f32).exp2()));
        let slow = octave.max_by(|a, b| a.1.total_cmp(&b.1)).expect("some steps");
        let fast = heard(2.0 * slow.0);
        let appeal =
            |(bpm, clarity): (f32, f32)| clarity * (-0.5 * (bpm / LIKELIEST_BPM).log2().powi(2)).exp();
        let (bpm, clarity) = if appeal(fast) > appeal(slow) { fast } else { slow };
        let shortest = period(4.0 * SLOWEST_BPM) as usize;
        let pulse = likeness.map(|lags| lags[shortest..].iter().fold(0.0, |best, lag| lag.max(best)));
        let is_steady = clarity >= STEADY_CLARITY && has_onsets(runs);
        Self { bpm, clarity: clarity.clamp(0.0, 1.0), pulse, is_steady }
    }
}

/// Whether notes start in it, or its loudness only wavers.
fn has_onsets(runs: &[Run]) -> bool {
    let loudness = |sones: &[f32; BANDS]| sones.iter().sum::<f32>();
    let steps =
        runs.iter().flat_map(|run| run.windows(2)).map(|pair| loudness(&pair[1]) - loudness(&pair[0]));
    let (_, step_skew) = spread_and_skew(steps);
    let (rise_sones, rise_skew) = spread_and_skew(runs.iter().flat_map(|run| onsets(run, 0..BANDS)));
    let [mean_sones] = means(runs.iter().flatten(), |sones| [loudness(sones)]);
    step_skew.abs() >= STRUCK_STEP_SKEW
        || rise_skew >= CLICKING_RISE_SKEW
        || rise_sones >= GATED_RISE_SHARE * mean_sones
}

/// Of values whose mean is 0.
fn spread_and_skew(values: impl Iterator<Item = f32>) -> (f32, f32) {
    let [square, cube] = means(values, |value| [value.powi(2), value.powi(3)]);
    (square.sqrt(), cube / square.powf(1.5).max(f32::MIN_POSITIVE))
}

/// How much these bands grow louder at each frame, less the mean.
fn onsets(sones: &[[f32; BANDS]], bands: Range<usize>) -> Array1<f32> {
    let rise =
        |pair: &[[f32; BANDS]]| bands.clone().map(|band| (pair[1][band] - pair[0][band]).max(0.0)).sum();
    let rises: Vec<f32> = sones.windows(2).map(rise).collect();
    // Blurred, so that a beat that falls between two frames repeats as well as one that falls on them.
    let rises: Array1<f32> = rises.windows(3).map(|run| (run[0] + 2.0 * run[1] + run[2]) / 4.0).collect();
    &rises - rises.mean().unwrap_or(0.0)
}

/// From 1 at no lag. The ripple of a held tone is too faint to count as onsets, and stays near 0.
fn autocorrelation(runs: &[Array1<f32>], lags: usize) -> Vec<f32> {
    const FAINT_SONES: f32 = 0.01;
    let product = |lag: usize| {
        let (mut sum, mut count) = (0.0, 0);
        for onsets in runs.iter().filter(|onsets| onsets.len() > lag) {
            let overlap = onsets.len() - lag;
            sum += onsets.slice(s![lag..]).dot(&onsets.slice(s![..overlap]));
            count += overlap;
        }
        sum / count.max(1) as f32
    };
    let power = product(0) + FAINT_SONES * FAINT_SONES;
    (0..lags).map(|lag| product(lag) / power).collect()
}
