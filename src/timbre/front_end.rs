//! From a sound to the numbers that a space is trained on.

use ndarray::{Array1, ArrayView1, Axis, s};

use super::{HARMONICS, Harmonics, Timbre, Unpitched};
use crate::files::audio::Audio;
use crate::som::Lattice;

/// Amplitudes are compressed as the ear does it, or the strongest harmonic would decide everything.
const LOUDNESS_POWER: f32 = 0.15;
/// 80 dB down, so that the noise between absent harmonics does not count.
const AMPLITUDE_FLOOR: f32 = 1e-4;
/// Fainter harmonics than this have no frequency or timing worth measuring.
const FAINT_AMPLITUDE: f32 = 0.01;
/// Bowed and blown attacks waver where reeds do not. At this weight that parts Grey's tones as his
/// listeners did; at half of it, the soprano saxophone joins the strings.
const DEVIATION_WEIGHT: f32 = 4.9;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum FrontEnd {
    /// Spectrum, envelope, roughness and flutter, for any sound
    #[default]
    Ear,
    /// 20 harmonics, each as 10 amplitudes and 5 frequencies
    Harmonics,
    /// 9 harmonics, each as 5 parameters
    Reduced,
    /// One envelope and one frequency curve for all harmonics, their peaks, and their timing
    Charbonneau,
}

impl FrontEnd {
    /// The paper's.
    pub fn lattice(self) -> Lattice {
        let side = if self == Self::Reduced { 6 } else { 8 };
        Lattice::rectangular(side, side).with_depth(side)
    }

    pub fn describe(self, sound: &Audio) -> Result<Vec<f32>, Unpitched> {
        let (samples, rate) = (&sound.samples[..], sound.sample_rate as f32);
        Ok(match self {
            Self::Ear => Timbre::of(samples, rate).weighted(Timbre::WEIGHTS),
            Self::Harmonics => sampled(&Harmonics::of(samples, rate)?),
            Self::Reduced => reduced(&Harmonics::of(samples, rate)?),
            Self::Charbonneau => charbonneau(&Harmonics::of(samples, rate)?),
        })
    }
}

fn loudness(amplitude: f32) -> f32 {
    (amplitude + AMPLITUDE_FLOOR).powf(LOUDNESS_POWER)
}

fn wavering(deviation: f32) -> f32 {
    DEVIATION_WEIGHT * deviation.sqrt()
}

/// The means of `count` equal stretches.
fn stretches(curve: ArrayView1<f32>, count: usize) -> Vec<f32> {
    curve.exact_chunks(curve.len() / count).into_iter().map(|part| part.sum() / part.len() as f32).collect()
}

/// The frame and height of a curve's peak.
fn peak(curve: ArrayView1<f32>) -> (usize, f32) {
    curve.iter().copied().enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}

/// How far a harmonic strays either way, faded out wherever the harmonic is faint.
fn deviation(note: &Harmonics, harmonic: usize) -> Array1<f32> {
    let trust = note.amplitudes.row(harmonic).mapv(|amplitude| amplitude / (amplitude + FAINT_AMPLITUDE));
    trust * note.deviations.row(harmonic).abs()
}

fn sampled(note: &Harmonics) -> Vec<f32> {
    let harmonic = |harmonic| {
        let amplitudes = stretches(note.amplitudes.row(harmonic), 10).into_iter().map(loudness);
        amplitudes.chain(stretches(deviation(note, harmonic).view(), 5).into_iter().map(wavering))
    };
    (0..HARMONICS).flat_map(harmonic).collect()
}

/// The time and height of the peak, the energy, and the greatest and mean deviation.
fn reduced(note: &Harmonics) -> Vec<f32> {
    let harmonic = |harmonic| {
        let (curve, deviation) = (note.amplitudes.row(harmonic), deviation(note, harmonic));
        let ((frame, height), frames) = (peak(curve), curve.len() as f32);
        let energy = loudness((curve.dot(&curve) / frames).sqrt());
        let [most, mean] = [peak(deviation.view()).1, deviation.sum() / frames].map(wavering);
        [frame as f32 / frames, loudness(height), energy, most, mean]
    };
    (0..9).flat_map(harmonic).collect()
}

/// Amplitudes reduce to one envelope and each harmonic's peak, frequencies to the fundamental's
/// curve, and times to the straight lines on which the harmonics start and end.
fn charbonneau(note: &Harmonics) -> Vec<f32> {
    let peaks: Array1<f32> = note.amplitudes.rows().into_iter().map(|curve| peak(curve).1).collect();
    let envelope = note.amplitudes.sum_axis(Axis(0));
    let envelope = &envelope / peak(envelope.view()).1.max(f32::MIN_POSITIVE);
    let audible: Vec<usize> = (0..HARMONICS).filter(|&harmonic| peaks[harmonic] > FAINT_AMPLITUDE).collect();
    // Played backwards, a harmonic starts where it ends.
    let timing = |direction: isize| {
        let start = |&harmonic: &usize| {
            let curve = note.amplitudes.slice(s![harmonic, ..;direction]);
            let frame = curve.iter().position(|&amplitude| amplitude > 0.1 * peaks[harmonic]).unwrap_or(0);
            (harmonic as f32 / HARMONICS as f32, frame as f32 / curve.len() as f32)
        };
        line(&audible.iter().map(start).collect::<Vec<_>>())
    };
    let amplitudes = peaks.iter().copied().map(loudness).chain(stretches(envelope.view(), 10));
    amplitudes
        .chain(stretches(deviation(note, 0).view(), 5).into_iter().map(wavering))
        .chain(timing(1))
        .chain(timing(-1))
        .collect()
}

/// The mean and least-squares slope of some points. Few points, close together, give little slope.
fn line(points: &[(f32, f32)]) -> [f32; 2] {
    let mean =
        |part: &dyn Fn(&(f32, f32)) -> f32| points.iter().map(part).sum::<f32>() / points.len().max(1) as f32;
    let (x, y) = (mean(&|point| point.0), mean(&|point| point.1));
    [y, mean(&|point| (point.0 - x) * (point.1 - y)) / (mean(&|point| (point.0 - x).powi(2)) + 0.01)]
}
