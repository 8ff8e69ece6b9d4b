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
/// Periods count up to this share of the sound's length; longer ones rest on too few frames.
const LONGEST_PERIOD_SHARE: f32 = 0.6;
/// Noise and rubato correlate less than this with themselves a beat later.
const STEADY_CLARITY: f32 = 0.25;
/// Kick and bass; snares, chords and voices; hats; everything.
const REGISTERS: [Range<usize>; 4] = [0..1, 1..5, 5..BANDS, 0..BANDS];

/// The spectrum of a band's loudness.
pub(super) struct Modulations(Spectrum);

impl Modulations {
    pub fn new() -> Self {
        Self(Spectrum::new(SEGMENT, SEGMENT / 2))
    }

    /// How far each band's loudness swings at each rate.
    pub fn pattern(&mut self, sones: &[[f32; BANDS]]) -> [[f32; RATES]; BANDS] {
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
}

impl Beat {
    pub fn of(sones: &[[f32; BANDS]]) -> Self {
        let period = |bpm: f32| 60.0 * FRAME_RATE_HZ / bpm;
        let longest = (sones.len() as f32 * LONGEST_PERIOD_SHARE).min(period(SLOWEST_BPM) * REPEATS[3]);
        let repeats = &REPEATS[..REPEATS.partition_point(|beats| beats * period(SLOWEST_BPM) <= longest)];
        if repeats.is_empty() {
            return Self { bpm: LIKELIEST_BPM, clarity: 0.0, pulse: [0.0; REGISTERS.len()] };
        }
        let likeness = REGISTERS.map(|bands| autocorrelation(&onsets(sones, bands), longest as usize + 2));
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
        Self { bpm, clarity: clarity.clamp(0.0, 1.0), pulse }
    }

    pub fn is_steady(&self) -> bool {
        self.clarity >= STEADY_CLARITY
    }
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
fn autocorrelation(onsets: &Array1<f32>, lags: usize) -> Vec<f32> {
    const FAINT_SONES: f32 = 0.01;
    let count = onsets.len();
    let product =
        |lag: usize| onsets.slice(s![lag..]).dot(&onsets.slice(s![..count - lag])) / (count - lag) as f32;
    let power = product(0) + FAINT_SONES * FAINT_SONES;
    (0..lags).map(|lag| product(lag) / power).collect()
}
