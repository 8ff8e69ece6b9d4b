//! The classic descriptors of each frame, defined as in librosa.

use std::ops::Range;

use pulp::{Arch, Simd, WithSimd};

use super::mel::{MEL_BANDS, MFCCS, MelBands, cepstrum};
use super::spectrum::{Frame, Spectrum};
use super::sums::{WIDTH, Wide, sum, total};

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
        let description = self.arch.dispatch(Measure { describer: self, samples: frame.samples });
        self.has_previous = true;
        description
    }
}

struct Measure<'a> {
    describer: &'a Describer,
    samples: &'a [f32],
}

impl WithSimd for Measure<'_> {
    type Output = Description;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Description {
        let Describer { mel_bands, bins_hz, magnitudes, previous, has_previous, .. } = self.describer;
        let whole = sum(simd, magnitudes);
        let share = if whole > 0.0 { whole.recip() } else { 0.0 };
        let centroid_hz = share * total(simd, magnitudes, bins_hz, |magnitude, hz| (magnitude, hz));
        let spread = total(
            simd,
            magnitudes,
            bins_hz,
            #[inline(always)]
            |magnitude, hz| {
                let offset = simd.sub_f32s(hz, simd.splat_f32s(centroid_hz));
                (magnitude, simd.mul_f32s(offset, offset))
            },
        );
        let change = total(
            simd,
            magnitudes,
            previous,
            #[inline(always)]
            |now, before| {
                let change = simd.sub_f32s(now, before);
                (change, change)
            },
        );
        let mel_db = mel_bands.levels_db(simd, magnitudes);
        Description {
            rms: rms(simd, self.samples),
            zcr: zero_crossing_rate(self.samples),
            centroid_hz,
            bandwidth_hz: (share * spread).sqrt(),
            rolloff_hz: bins_hz.as_flattened()[bin_that_sums_to(simd, magnitudes, ROLLOFF_SHARE * whole)],
            flux: if *has_previous { change.sqrt() } else { 0.0 },
            mfccs: cepstrum(&mel_db),
            mel_db,
        }
    }
}

#[inline(always)]
fn bin_that_sums_to<S: Simd>(simd: S, magnitudes: &[Wide], mut rest: f32) -> usize {
    let mut stretch = 0;
    while stretch + 1 < magnitudes.len() {
        let within = sum(simd, &magnitudes[stretch..=stretch]);
        if within >= rest {
            break;
        }
        rest -= within;
        stretch += 1;
    }
    let mut bin = stretch * WIDTH;
    for magnitude in &magnitudes[stretch][..WIDTH - 1] {
        rest -= magnitude;
        bin += usize::from(rest > 0.0);
    }
    bin
}

#[inline(always)]
fn rms<S: Simd>(simd: S, samples: &[f32]) -> f32 {
    let (stretches, rest) = samples.as_chunks();
    let energy = total(simd, stretches, stretches, |a, b| (a, b))
        + rest.iter().map(|sample| sample * sample).sum::<f32>();
    (energy / samples.len() as f32).sqrt()
}

#[inline(always)]
fn zero_crossing_rate(samples: &[f32]) -> f32 {
    let mut crossings = 0;
    for (before, after) in samples.iter().zip(&samples[1..]) {
        crossings += (before.to_bits() ^ after.to_bits()) >> 31;
    }
    crossings as f32 / samples.len() as f32
}
