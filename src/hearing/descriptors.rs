//! The classic descriptors of each frame, defined as in librosa.

use std::ops::Range;

use pulp::Arch;

use super::mel::{MEL_BANDS, MFCCS, MelBands, cepstrum};
use super::spectrum::{Frame, Spectrum};
use super::sums::{WIDTH, Wide, across, total};

/// The share of the summed magnitudes that lies at or below the roll-off.
const ROLLOFF_SHARE: f32 = 0.85;

/// What one frame sounds like. Silence has a centroid, bandwidth and roll-off of 0 Hz.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Description {
    pub rms: f32,
    /// Changes of sign a sample.
    pub zcr: f32,
    pub centroid_hz: f32,
    pub bandwidth_hz: f32,
    pub rolloff_hz: f32,
    /// The Euclidean distance from the last frame's magnitudes; 0 for the first frame.
    pub flux: f32,
    pub mel_db: [f32; MEL_BANDS],
    pub mfccs: [f32; MFCCS],
}

/// Describes a stream, frame by frame. Allocates only in [`Descriptors::new`].
#[derive(Clone)]
pub struct Descriptors {
    spectrum: Spectrum,
    describer: Describer,
}

/// Spectra are padded with zeros to whole vectors.
#[derive(Clone)]
struct Describer {
    arch: Arch,
    mel_bands: MelBands,
    bins_hz: Vec<Wide>,
    magnitudes: Vec<Wide>,
    previous: Vec<Wide>,
    has_previous: bool,
}

impl Descriptors {
    /// Frames of `frame` samples, `hop` apart. Mel bands above half the sample rate stay empty.
    pub fn new(sample_rate: f32, frame: usize, hop: usize, mel_range_hz: Range<f32>) -> Self {
        let (bins, bin_hz) = (frame / 2 + 1, f64::from(sample_rate) / frame as f64);
        let vectors = bins.div_ceil(WIDTH);
        let hz = |vector| std::array::from_fn(|lane| ((vector * WIDTH + lane) as f64 * bin_hz) as f32);
        let describer = Describer {
            arch: Arch::new(),
            mel_bands: MelBands::new(mel_range_hz, bin_hz, bins),
            bins_hz: (0..vectors).map(hz).collect(),
            magnitudes: vec![[0.0; WIDTH]; vectors],
            previous: vec![[0.0; WIDTH]; vectors],
            has_previous: false,
        };
        Self { spectrum: Spectrum::new(frame, hop), describer }
    }

    /// Forgets what it has heard: the next frame is due a whole frame from now.
    pub fn reset(&mut self) {
        self.spectrum.reset();
        self.describer.has_previous = false;
    }

    /// Calls `heard` for each frame that ends in `samples`, with the offset of its last sample.
    pub fn hear(&mut self, samples: &[f32], mut heard: impl FnMut(usize, &Description)) {
        self.spectrum.hear(samples, |offset, frame| heard(offset, &self.describer.describe(frame)));
    }
}

impl Describer {
    fn describe(&mut self, frame: Frame) -> Description {
        std::mem::swap(&mut self.magnitudes, &mut self.previous);
        self.magnitudes.as_flattened_mut()[..frame.magnitudes.len()].copy_from_slice(frame.magnitudes);
        let description = self.arch.dispatch(
            #[inline(always)]
            || self.measure(frame.samples),
        );
        self.has_previous = true;
        description
    }

    #[inline(always)]
    fn measure(&self, samples: &[f32]) -> Description {
        let (magnitudes, bins_hz) = (&self.magnitudes[..], &self.bins_hz[..]);
        let sum = total(magnitudes, magnitudes, |magnitude, _| magnitude);
        let share = if sum > 0.0 { sum.recip() } else { 0.0 };
        let centroid_hz = share * total(magnitudes, bins_hz, |magnitude, hz| magnitude * hz);
        let variance =
            share * total(magnitudes, bins_hz, |magnitude, hz| magnitude * (hz - centroid_hz).powi(2));
        let change = total(magnitudes, &self.previous, |now, before| (now - before).powi(2));
        let mel_db = self.mel_bands.levels_db(magnitudes);
        Description {
            rms: rms(samples),
            zcr: zero_crossing_rate(samples),
            centroid_hz,
            bandwidth_hz: variance.sqrt(),
            rolloff_hz: self.frequency_that_sums_to(ROLLOFF_SHARE * sum),
            flux: if self.has_previous { change.sqrt() } else { 0.0 },
            mfccs: cepstrum(&mel_db),
            mel_db,
        }
    }

    #[inline(always)]
    fn frequency_that_sums_to(&self, mut rest: f32) -> f32 {
        let mut vector = 0;
        while vector + 1 < self.magnitudes.len() && across(&self.magnitudes[vector]) < rest {
            rest -= across(&self.magnitudes[vector]);
            vector += 1;
        }
        let mut lane = 0;
        for magnitude in &self.magnitudes[vector][..WIDTH - 1] {
            rest -= magnitude;
            lane += usize::from(rest > 0.0);
        }
        self.bins_hz[vector][lane]
    }
}

#[inline(always)]
fn rms(samples: &[f32]) -> f32 {
    let (vectors, rest) = samples.as_chunks();
    let energy =
        total(vectors, vectors, |a, b| a * b) + rest.iter().map(|sample| sample * sample).sum::<f32>();
    (energy / samples.len() as f32).sqrt()
}

#[inline(always)]
fn zero_crossing_rate(samples: &[f32]) -> f32 {
    let crossings = samples.iter().zip(&samples[1..]).map(|(a, b)| (a.to_bits() ^ b.to_bits()) >> 31);
    crossings.fold(0, u32::wrapping_add) as f32 / samples.len() as f32
}
