//! Heterodyne analysis: how the amplitude and frequency of each harmonic move through one note.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

use ndarray::{Array2, aview1, s};
use realfft::RealFftPlanner;
use realfft::num_complex::Complex32;

pub const HARMONICS: usize = 20;
const FRAMES: usize = 100;

/// The compass of a piano.
const PITCH_HZ: Range<f32> = 26.0..4400.0;
/// The pitch is that of the loudest stretch of this length.
const STRETCH_S: f32 = 0.2;
/// Or of the next, if that has this share of its energy. A drum's has less.
const RINGING_SHARE: f32 = 0.05;
/// How well a pitched sound matches itself a period later, where 1 is exactly.
const LEAST_CLARITY: f32 = 0.8;
/// Every multiple of the period matches too, so the first that comes this near the best is taken.
const NEAR_BEST_SHARE: f32 = 0.95;
/// A note lasts while it is within 40 dB of its peak.
const SOUNDING_SHARE: f32 = 0.01;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("it has no steady pitch, and so no harmonics; the ear front end takes any sound")]
pub struct Unpitched;

/// One row a harmonic, and one column for each of 100 even steps through the note.
#[derive(Debug, Clone, PartialEq)]
pub struct Harmonics {
    pub pitch_hz: f32,
    /// The loudest moment has a power of 1.
    pub amplitudes: Array2<f32>,
    /// How far each harmonic lies from its multiple of `pitch_hz`, as a share of that multiple.
    pub deviations: Array2<f32>,
}

impl Harmonics {
    pub fn of(samples: &[f32], sample_rate: f32) -> Result<Self, Unpitched> {
        let rest = samples.last().copied().unwrap_or(0.0);
        let peak = samples.iter().fold(0.0, |peak: f32, sample| peak.max((sample - rest).abs()));
        let end = samples
            .iter()
            .rposition(|sample| (sample - rest).abs() > SOUNDING_SHARE * peak)
            .ok_or(Unpitched)?;
        let samples: Vec<f32> = samples[..=end].iter().map(|sample| sample / peak).collect();
        let mut stretches = loud_stretches(&samples, (STRETCH_S * sample_rate) as usize);
        let period = stretches.find_map(|stretch| period(stretch, sample_rate)).ok_or(Unpitched)?;

        // A Hann window of two periods is deaf to every other harmonic.
        let (length, lag) = ((2.0 * period) as usize, period as usize);
        let carriers = Array2::from_shape_fn((2 * HARMONICS, length), |(row, n)| {
            let (harmonic, turns) = ((row / 2 + 1) as f32, n as f32 / period);
            let window = f32::from(2.0 * harmonic < period) * (1.0 - (PI * turns).cos());
            window * (TAU * harmonic * turns + (row % 2) as f32 * PI / 2.0).cos()
        });
        let last_start = samples.len().checked_sub(length + lag).ok_or(Unpitched)?;
        let mix_down = |delay: usize| {
            let start = |frame: usize| frame * last_start / (FRAMES - 1) + delay;
            let frames = Array2::from_shape_fn((FRAMES, length), |(frame, n)| samples[start(frame) + n]);
            let parts = carriers.dot(&frames.t());
            let (re, im) = (parts.slice(s![0..;2, ..]), parts.slice(s![1..;2, ..]));
            ndarray::Zip::from(re).and(im).map_collect(|&re, &im| Complex32::new(re, im))
        };
        let (now, later) = (mix_down(0), mix_down(lag));
        let amplitudes = now.mapv(Complex32::norm);
        let loudest = amplitudes.columns().into_iter().map(|frame| frame.dot(&frame)).fold(1e-20, f32::max);
        let deviations = Array2::from_shape_fn((HARMONICS, FRAMES), |at| {
            let due = TAU * (at.0 + 1) as f32 * lag as f32 / period;
            (later[at] * now[at].conj() * Complex32::cis(-due)).arg() / due
        });
        Ok(Self { pitch_hz: sample_rate / period, amplitudes: amplitudes / loudest.sqrt(), deviations })
    }
}

/// In samples, by McLeod and Wyvill's normalised autocorrelation.
fn period(samples: &[f32], sample_rate: f32) -> Option<f32> {
    let mean = aview1(samples).mean()?;
    let stretch: Vec<f32> = samples.iter().map(|sample| sample - mean).collect();
    let longest = ((sample_rate / PITCH_HZ.start) as usize).min(stretch.len() / 4);
    let size = (stretch.len() + longest + 2).next_power_of_two();
    let mut planner = RealFftPlanner::<f32>::new();
    let (forward, inverse) = (planner.plan_fft_forward(size), planner.plan_fft_inverse(size));
    let (mut products, mut bins) = (forward.make_input_vec(), forward.make_output_vec());
    products[..stretch.len()].copy_from_slice(&stretch);
    forward.process(&mut products, &mut bins).ok()?;
    bins.iter_mut().for_each(|bin| *bin = Complex32::from(bin.norm_sqr() / size as f32));
    inverse.process(&mut bins, &mut products).ok()?;

    let mut energy = products[0];
    let clarities: Vec<f32> = (0..longest)
        .map(|lag| {
            let clarity = products[lag] / energy.max(1e-20);
            energy -= (stretch[lag].powi(2) + stretch[stretch.len() - 1 - lag].powi(2)) / 2.0;
            clarity
        })
        .collect();
    let first_dip = clarities.iter().position(|&clarity| clarity < 0.0)?;
    let peaks = clarities.array_windows().enumerate().skip(first_dip).filter_map(|(lag, &[a, b, c])| {
        let shift = (c - a) / (2.0 * (2.0 * b - a - c));
        (b > a && b >= c).then_some((lag as f32 + 1.0 + shift, b + (c - a) * shift / 4.0))
    });
    let best = peaks.clone().map(|(_, clarity)| clarity).fold(0.0, f32::max);
    let (period, _) = { peaks }.find(|&(_, clarity)| clarity >= NEAR_BEST_SHARE * best)?;
    (best >= LEAST_CLARITY && PITCH_HZ.contains(&(sample_rate / period))).then_some(period)
}

/// The loudest stretch and then, since an attack may hide the pitch, what still rings after it.
fn loud_stretches(samples: &[f32], length: usize) -> impl Iterator<Item = &[f32]> {
    let length = length.clamp(1, samples.len());
    let stretch = move |start: usize| &samples[start..samples.len().min(start + length)];
    let energy = move |start: usize| aview1(stretch(start)).dot(&aview1(stretch(start)));
    let starts = (0..=samples.len() - length).step_by(length.div_ceil(4));
    let loudest = starts.max_by(|&a, &b| energy(a).total_cmp(&energy(b))).unwrap_or(0);
    let rings = move |&start: &usize| energy(start) >= RINGING_SHARE * energy(loudest);
    [loudest, loudest + length].into_iter().filter(rings).map(stretch)
}
