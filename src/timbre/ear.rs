//! An ear model: one whole sound as the few things by which listeners tell timbres apart.

use std::array::from_fn;

use crate::hearing::FilterBank;
use crate::hearing::{BANDS, Bands, sum};

const FRAMES_A_STEP: usize = 10;
/// The filters ring on for this long after the last sample.
const RINGING_S: f32 = 0.05;
/// A sound lasts while it is within 30 dB of its peak.
const SOUNDING_POWER: f32 = 1e-3;
// Below these, 60 dB under the whole spectrum and 70 dB under the peak, lies the room.
const SPECTRUM_FLOOR: f32 = 1e-6;
const LOUDNESS_FLOOR: f32 = 1e-7;
/// The envelope is the times by which these shares of the sound have passed.
const SHARES: [f32; 6] = [0.02, 0.1, 0.25, 0.5, 0.75, 0.95];
/// Attacks quicker than this sound alike.
const INSTANT_S: f32 = 0.01;
/// Flutter is what smoothing over 8 ms keeps and smoothing over 32 ms loses: about 3 to 15 Hz.
const FLUTTER_FRAMES: [f32; 2] = [16.0, 64.0];

/// Loudness is no part of it.
#[derive(Debug, Clone, PartialEq)]
pub struct Timbre {
    /// Each band's log power, less their mean.
    spectrum: Bands,
    /// The log of the time by which each of `SHARES` has passed.
    envelope: [f32; SHARES.len()],
    /// How fast the bands change: partials that beat within a band, and noise.
    roughness: f32,
    flutter: f32,
}

/// Five milliseconds of the filter bank. All but `powers` are sums of loudness over the bands.
#[derive(Default)]
struct Step {
    powers: Bands,
    loudness: f32,
    roughness: f32,
    flutter: f32,
}

impl Timbre {
    /// For spectrum, envelope, roughness and flutter: their three ratios are fitted to listeners.
    pub const WEIGHTS: [f32; 4] = [0.14, 1.0, 4.2, 1.5];

    pub fn of(samples: &[f32], sample_rate: f32) -> Self {
        let bank = FilterBank::new(sample_rate);
        let step_s = (FRAMES_A_STEP * bank.frame_length()) as f32 / sample_rate;
        let steps = steps(bank, samples, (RINGING_S * sample_rate) as usize);
        let peak = steps.iter().map(|step| sum(&step.powers)).fold(f32::MIN_POSITIVE, f32::max);
        let sounds = |step: &Step| sum(&step.powers) >= SOUNDING_POWER * peak;
        let first = steps.iter().position(sounds).unwrap_or(0);
        let steps = &steps[first..=steps.iter().rposition(sounds).unwrap_or(first)];
        let total = |part: fn(&Step) -> f32| steps.iter().map(part).sum::<f32>().max(f32::MIN_POSITIVE);
        let depth = |part| (total(part).ln() - total(|step| step.loudness).ln()).max(-10.0);
        Self {
            spectrum: spectrum(steps, peak),
            envelope: envelope(steps, step_s, peak),
            roughness: depth(|step| step.roughness),
            flutter: depth(|step| step.flutter),
        }
    }

    /// A point whose straight distance from another says how unlike they sound.
    pub fn weighted(&self, weights: [f32; 4]) -> Vec<f32> {
        let parts: [&[f32]; 4] = [&self.spectrum, &self.envelope, &[self.roughness], &[self.flutter]];
        parts.iter().zip(weights).flat_map(|(part, weight)| part.iter().map(move |x| x * weight)).collect()
    }

    /// Whether half of it has passed within a tenth of a second, as with drums.
    pub fn is_struck(&self) -> bool {
        self.envelope[3] < 0.1_f32.ln()
    }
}

/// Loudness grows with the fourth root of a band's power.
fn loudness(power: f32) -> f32 {
    power.sqrt().sqrt()
}

fn steps(mut bank: FilterBank, samples: &[f32], ringing: usize) -> Vec<Step> {
    let gain = samples.iter().fold(1e-20, |peak: f32, sample| peak.max(sample.abs())).recip();
    // The last sample is held, so that a DC offset does not end in a click.
    let ringing = std::iter::repeat_n(samples.last().unwrap_or(&0.0), ringing);
    let samples: Vec<f32> = samples.iter().chain(ringing).map(|sample| sample * gain).collect();
    let mut rest = &samples[..];
    let rates = FLUTTER_FRAMES.map(|frames| 1.0 - (-frames.recip()).exp());
    let (mut last, mut smoothed) = ([0.0; BANDS], [[[0.0; BANDS]; 2]; 2]);
    let (mut steps, mut step) = (Vec::new(), Step::default());
    while let (taken, true) = bank.take(rest) {
        rest = &rest[taken..];
        let now: Bands = from_fn(|band| loudness(bank.powers().frame(0)[band] + 1e-20));
        for ([once, twice], rate) in smoothed.iter_mut().zip(rates) {
            for band in 0..BANDS {
                once[band] += rate * (now[band] - once[band]);
                twice[band] += rate * (once[band] - twice[band]);
            }
        }
        step.loudness += sum(&now);
        step.roughness += sum(&from_fn(|band| (now[band] - last[band]).abs()));
        step.flutter += sum(&from_fn(|band| (smoothed[0][1][band] - smoothed[1][1][band]).abs()));
        last = now;
        if bank.powers().frames().is_multiple_of(FRAMES_A_STEP as u64) {
            steps.push(Step { powers: bank.powers().mean(0, FRAMES_A_STEP), ..std::mem::take(&mut step) });
        }
    }
    steps
}

/// Loud moments count most, so a long tail does not darken a bright sound.
fn spectrum(steps: &[Step], peak: f32) -> Bands {
    let mut powers = [0.0; BANDS];
    for step in steps {
        let weight = (sum(&step.powers) / peak).sqrt();
        powers.iter_mut().zip(step.powers).for_each(|(total, power)| *total += weight * power);
    }
    let total = sum(&powers).max(f32::MIN_POSITIVE);
    let levels = powers.map(|power| (power / total + SPECTRUM_FLOOR).ln());
    levels.map(|level| level - sum(&levels) / BANDS as f32)
}

fn envelope(steps: &[Step], step_s: f32, peak: f32) -> [f32; SHARES.len()] {
    let above_floor = |power: f32| loudness(power / peak + LOUDNESS_FLOOR) - loudness(LOUDNESS_FLOOR);
    let weights: Vec<f32> = steps.iter().map(|step| sum(&step.powers.map(above_floor)).powi(3)).collect();
    let total: f32 = weights.iter().sum();
    SHARES.map(|share| {
        let (mut to_pass, mut passed_s) = (share * total, 0.0);
        for &weight in &weights {
            passed_s += step_s * (to_pass / weight.max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
            to_pass -= weight;
        }
        (passed_s + INSTANT_S).ln()
    })
}
