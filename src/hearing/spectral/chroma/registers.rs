//! The pitch classes of every peak in the spectrum, from the bass up. Drums and overtones are left in.

use std::ops::Range;

use super::partials::Partials;
use super::peaks::{Peak, greatest, peak_bins};
use crate::hearing::spectral::{Frame, Spectrum};

/// From the low E of a bass guitar.
const RANGE_HZ: Range<f32> = 38.0..2130.0;
/// Registers are an octave apart, and a pitch is shared between the two nearest.
const REGISTERS: usize = 5;
const LOWEST_CENTRE: f32 = 36.0;
/// Peaks 40 dB under the strongest are left out.
const FAINTEST_SHARE: f32 = 0.01;
/// A peak counts by what it has over so many times the valleys beside it, which leaves little of noise.
const OVER_VALLEYS: f32 = 3.0;
const VALLEY_BINS: usize = 4;
/// Strengths are given beside those of the loudest recent frame, which fades by 7 dB a second.
const LOUDEST_KEPT: f32 = 0.99;

/// The registers three times over: for the peaks of the frame, for the steady ones among them, and for the
/// peaks of its newer half, in which a new or short chord shows sooner.
pub type Layers = [[f32; 12]; 3 * REGISTERS];

pub(super) struct Registers {
    newer_half: Spectrum,
    bin_hz: f32,
    loudest: f32,
}

impl Registers {
    pub fn new(sample_rate: f32, frame: usize) -> Self {
        Self {
            newer_half: Spectrum::new(frame / 2, frame / 2),
            bin_hz: sample_rate / frame as f32,
            loudest: 0.0,
        }
    }

    pub fn reset(&mut self) {
        self.loudest = 0.0;
    }

    /// `partials` has heard this frame.
    pub fn hear(&mut self, frame: Frame, partials: &Partials) -> Layers {
        let mut layers = Layers::default();
        self.loudest = if self.loudest > f32::EPSILON { LOUDEST_KEPT * self.loudest } else { 0.0 };
        if !partials.is_playing {
            return layers;
        }
        let detuning = partials.detuning();
        fold(peaks(frame.magnitudes, self.bin_hz), detuning, &mut layers[..REGISTERS]);
        fold(partials.steady(), detuning, &mut layers[REGISTERS..2 * REGISTERS]);
        self.newer_half.hear(&frame.samples[frame.samples.len() / 2..], |_, half| {
            fold(peaks(half.magnitudes, 2.0 * self.bin_hz), detuning, &mut layers[2 * REGISTERS..]);
        });
        let power: f32 = layers.as_flattened().iter().map(|strength| strength * strength).sum();
        self.loudest = self.loudest.max(power.sqrt()).max(f32::EPSILON);
        layers.as_flattened_mut().iter_mut().for_each(|strength| *strength /= self.loudest);
        layers
    }
}

fn peaks(magnitudes: &[f32], bin_hz: f32) -> impl Iterator<Item = Peak> {
    let bin = |hz: f32| ((hz / bin_hz) as usize).clamp(1, magnitudes.len() - 2);
    let bins = bin(RANGE_HZ.start)..bin(RANGE_HZ.end);
    let faintest = FAINTEST_SHARE * greatest(&magnitudes[bins.clone()]);
    peak_bins(magnitudes, bins, faintest).filter_map(move |bin| {
        let valley = |side: Range<usize>| {
            magnitudes[side].iter().fold(f32::MAX, |least, &level| if level < least { level } else { least })
        };
        let below = valley(bin.saturating_sub(VALLEY_BINS)..bin);
        let above = valley(bin + 1..magnitudes.len().min(bin + 1 + VALLEY_BINS));
        let level = magnitudes[bin] - OVER_VALLEYS * (below + above) / 2.0;
        (level > 0.0).then(|| Peak { level, ..Peak::at(magnitudes, bin, bin_hz) })
    })
}

/// A peak counts less the further it lies from a semitone.
fn fold(peaks: impl Iterator<Item = Peak>, detuning: f32, registers: &mut [[f32; 12]]) {
    peaks.for_each(|peak| {
        let pitch = peak.pitch - detuning;
        let note = (pitch + 0.5) as usize;
        let strength = peak.level.sqrt() * (1.0 - 4.0 * (pitch - note as f32).powi(2)).max(0.0);
        let height = ((note as f32 - LOWEST_CENTRE) / 12.0).clamp(0.0, (REGISTERS - 1) as f32);
        let below = (height as usize).min(REGISTERS - 2);
        let upper_share = height - below as f32;
        registers[below][note % 12] += strength * (1.0 - upper_share);
        registers[below + 1][note % 12] += strength * upper_share;
    });
}
