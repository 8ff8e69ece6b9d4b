//! Which pitch classes sound, whatever the tuning. Drums and noise give none.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

use ndarray::aview1;
use realfft::num_complex::Complex32;

use super::spectrum::{AUDIBLE, Spectrum};

/// The fundamentals of chords lie here, so the input is first thinned to about `THINNED_HZ`.
const RANGE_HZ: Range<f32> = 60.0..2130.0;
const THINNED_HZ: f32 = 5512.5;
const FILTER_STEPS: usize = 8;
/// A frame of eight hops parts the notes of a low guitar chord, and still names it within 250 ms.
const HOP_S: f32 = 0.0232;
const HOPS_A_FRAME: usize = 8;

// A partial is a peak that stands above the lower quartile of the bins around it, within 34 dB of
// the strongest peak, and above -66 dB.
const BINS_AROUND: usize = 32;
const PROMINENCE: f32 = 5.0;
const FAINTEST_SHARE: f32 = 0.02;
const FAINTEST_LEVEL: f32 = 5e-4;
/// The curvature of its log magnitude: 1.39 for a steady sine, and less for a thud.
const LEAST_SHARPNESS: f32 = 0.5;
// It must hold its pitch and level for some hops. Drums glide and die.
const DRIFT_SEMITONES: f32 = 0.12;
const LEAST_KEPT: f32 = 0.75;
const STEADY_HOPS: u8 = 2;
// One or two partials alone might be a ringing drum, unless they sustain as a flute does.
const ENOUGH_PARTIALS: usize = 3;
const SUSTAIN_KEPT: f32 = 0.97;
const SUSTAINED_HOPS: u8 = 6;

// A pitched frame has its partials on one grid of semitones, and they make up this much of it.
const LEAST_IN_TUNE: f32 = 0.55;
const LEAST_PITCHED_SHARE: f32 = 0.15;
/// A cymbal's few steady partials can be in tune by chance, so the fewer they are, the more of the
/// frame they must explain: this is the least count × tuning × share.
const LEAST_EVIDENCE: f32 = 1.3;
/// What lies far under the playing is passed over, each as (share of its level, level kept a hop): the
/// ring of a drum kit 20 dB under a level that sinks by 10 dB a second, and hum, which spells a major
/// triad, 40 dB under one that sinks by 0.2 dB a second.
const BACKGROUNDS: [(f32, f32); 2] = [(0.1, 0.974), (0.01, 0.9995)];
/// No bang lifts the playing level over -12 dB.
const LOUDEST: f32 = 0.25;

const TUNING_KEPT: f32 = 0.8;
const OFF_GRID_SEMITONES: f32 = 0.35;
/// The harmonics that fall on other pitch classes (3, 5, 6 and 7): semitones up, and strength. Taking
/// away more would let a loud bass wipe out the chord above it.
const OVERTONES: [(usize, f32); 4] = [(19, 0.6), (28, 0.55), (31, 0.5), (34, 0.45)];

/// Allocates only in [`Chroma::new`].
pub struct Chroma {
    /// Thinning keeps one sample in `step`, after the low-pass filter `taps`.
    step: usize,
    taps: Vec<f32>,
    input: Vec<f32>,
    filled: usize,
    thinned: Vec<f32>,
    spectrum: Spectrum,
    partials: Partials,
}

impl Chroma {
    pub fn new(sample_rate: f32) -> Self {
        let step = ((sample_rate / THINNED_HZ).round() as usize).max(1);
        let thinned_hz = sample_rate / step as f32;
        let hop = 16 * ((thinned_hz * HOP_S / 16.0).round() as usize).max(1);
        let frame = hop * HOPS_A_FRAME;
        let length = FILTER_STEPS * step;
        let tap = |n: usize| {
            let x = PI * (n as f32 + 0.5 - length as f32 / 2.0) / step as f32;
            x.sin() / x / step as f32 * (x / FILTER_STEPS as f32).cos().powi(2)
        };
        let mut chroma = Self {
            step,
            taps: (0..length).map(tap).collect(),
            input: vec![0.0; (hop - 1) * step + length],
            filled: 0,
            thinned: vec![0.0; hop],
            spectrum: Spectrum::new(frame, hop),
            partials: Partials::new(thinned_hz, frame),
        };
        chroma.reset();
        chroma
    }

    /// Starts again, as after silence.
    pub fn reset(&mut self) {
        self.input.fill(0.0);
        self.filled = self.input.len() - self.thinned.len() * self.step;
        self.thinned.fill(0.0);
        self.spectrum.reset();
        (1..HOPS_A_FRAME).for_each(|_| self.spectrum.hear(&self.thinned, |_, _| ()));
        self.partials.reset();
    }

    /// About every 23 ms, calls `heard` with the offset of the frame's last sample and the pitch
    /// classes from C. The strongest is 1; all are 0 if nothing pitched sounds.
    pub fn hear(&mut self, samples: &[f32], mut heard: impl FnMut(usize, &[f32; 12])) {
        let mut taken = 0;
        while taken < samples.len() {
            let count = (self.input.len() - self.filled).min(samples.len() - taken);
            for (kept, &sample) in self.input[self.filled..].iter_mut().zip(&samples[taken..]) {
                *kept = if AUDIBLE.contains(&sample.abs()) { sample } else { 0.0 };
            }
            taken += count;
            self.filled += count;
            if self.filled == self.input.len() {
                self.thin();
                let partials = &mut self.partials;
                self.spectrum
                    .hear(&self.thinned, |_, frame| heard(taken - 1, &partials.hear(frame.magnitudes)));
            }
        }
    }

    fn thin(&mut self) {
        let (step, taps) = (self.step, aview1(&self.taps));
        for (thinned, span) in self.thinned.iter_mut().zip(self.input.windows(taps.len()).step_by(step)) {
            *thinned = taps.dot(&aview1(span));
        }
        let used = self.thinned.len() * step;
        self.input.copy_within(used.., 0);
        self.filled -= used;
    }
}

#[derive(Clone, Copy, Default)]
struct Peak {
    pitch: f32,
    /// 0 in a bin without a peak.
    level: f32,
    sharp: bool,
    steady_hops: u8,
    sustained_hops: u8,
}

/// Follows spectral peaks from frame to frame.
struct Partials {
    bins: Range<usize>,
    bin_hz: f32,
    /// The magnitude of a full-scale sine.
    full_scale: f32,
    peaks: Vec<Peak>,
    last_peaks: Vec<Peak>,
    /// Its angle is how far the band is from A 440: one turn a semitone.
    tuning: Complex32,
    backgrounds: [f32; 2],
}

impl Partials {
    fn new(sample_rate: f32, frame: usize) -> Self {
        let bin_hz = sample_rate / frame as f32;
        let bin = |hz: f32| ((hz / bin_hz) as usize).clamp(1, frame / 2 - 1);
        let peaks = vec![Peak::default(); frame / 2 + 1];
        Self {
            bins: bin(RANGE_HZ.start)..bin(RANGE_HZ.end),
            bin_hz,
            full_scale: frame as f32 / 4.0,
            last_peaks: peaks.clone(),
            peaks,
            tuning: Complex32::ZERO,
            backgrounds: [0.0; 2],
        }
    }

    fn reset(&mut self) {
        self.peaks.fill(Peak::default());
        self.tuning = Complex32::ZERO;
        self.backgrounds = [0.0; 2];
    }

    fn hear(&mut self, magnitudes: &[f32]) -> [f32; 12] {
        let strongest = magnitudes[self.bins.clone()].iter().copied().fold(0.0, f32::max);
        self.track(magnitudes, (strongest * FAINTEST_SHARE).max(FAINTEST_LEVEL * self.full_scale));
        let playing = strongest.clamp(FAINTEST_LEVEL, LOUDEST * self.full_scale);
        for (background, (share, kept)) in self.backgrounds.iter_mut().zip(BACKGROUNDS) {
            *background = (*background * kept).max(share * playing);
        }

        let steady = |peak: &&Peak| peak.sharp && peak.steady_hops >= STEADY_HOPS;
        let partials = self.peaks[self.bins.clone()].iter().filter(steady);
        let (mut count, mut level, mut weight, mut grid, mut sustains) =
            (0, 0.0, 0.0, Complex32::ZERO, false);
        for partial in partials.clone() {
            count += 1;
            level += partial.level;
            weight += partial.level.sqrt();
            grid += Complex32::from_polar(partial.level.sqrt(), TAU * partial.pitch.fract());
            sustains |= partial.level == strongest && partial.sustained_hops >= SUSTAINED_HOPS;
        }
        // A Hann window spreads a sine over twice its peak.
        let share = 2.0 * level / magnitudes[self.bins.clone()].iter().sum::<f32>().max(f32::MIN_POSITIVE);
        let in_tune = grid.norm() / f32::max(weight, f32::MIN_POSITIVE);
        let pitched = (sustains
            || count >= ENOUGH_PARTIALS && count as f32 * in_tune * share >= LEAST_EVIDENCE)
            && in_tune >= LEAST_IN_TUNE
            && share >= LEAST_PITCHED_SHARE
            && self.backgrounds.iter().all(|&background| strongest >= background);
        if !pitched {
            return [0.0; 12];
        }
        self.tuning = TUNING_KEPT * self.tuning + grid / weight;
        let detuning = self.tuning.arg() / TAU;
        fold(partials.map(|partial| (partial.pitch - detuning, partial.level.sqrt())))
    }

    fn track(&mut self, magnitudes: &[f32], faintest: f32) {
        std::mem::swap(&mut self.peaks, &mut self.last_peaks);
        self.peaks.fill(Peak::default());
        for start in self.bins.clone().step_by(BINS_AROUND) {
            let around = start..(start + BINS_AROUND).min(self.bins.end);
            for bin in around.clone() {
                let [below, level, above] = [magnitudes[bin - 1], magnitudes[bin], magnitudes[bin + 1]];
                let far_below =
                    || magnitudes[around.clone()].iter().filter(|&&m| m * PROMINENCE < level).count();
                if level <= faintest || level <= below || level < above || 4 * far_below() <= around.len() {
                    continue;
                }
                let [fall_below, fall_above] =
                    [below, above].map(|side| (level / side.max(1e-6 * level)).ln());
                let sharpness = (fall_below + fall_above).max(f32::EPSILON);
                let hz = (bin as f32 + 0.5 * (fall_below - fall_above) / sharpness) * self.bin_hz;
                let pitch = 69.0 + 12.0 * (hz / 440.0).log2();
                let mut peak = Peak { pitch, level, sharp: sharpness > LEAST_SHARPNESS, ..Peak::default() };
                let same = |last: &&Peak| {
                    (last.pitch - pitch).abs() < DRIFT_SEMITONES && level > LEAST_KEPT * last.level
                };
                if let Some(last) = self.last_peaks[bin - 1..=bin + 1].iter().find(same) {
                    peak.steady_hops = last.steady_hops.saturating_add(1);
                    peak.sustained_hops =
                        last.sustained_hops.saturating_add(1) * u8::from(level > SUSTAIN_KEPT * last.level);
                }
                self.peaks[bin] = peak;
            }
        }
    }
}

/// From (pitch, strength) of the partials to pitch classes, less each note's overtones.
fn fold(partials: impl Iterator<Item = (f32, f32)>) -> [f32; 12] {
    const PITCHES: usize = 100;
    let mut notes = [0.0_f32; PITCHES + 36];
    for (pitch, strength) in partials.filter(|(pitch, _)| (pitch - pitch.round()).abs() < OFF_GRID_SEMITONES)
    {
        let note = &mut notes[(pitch.round() as usize).min(PITCHES)];
        *note = note.max(strength);
    }
    let mut chroma = [0.0; 12];
    for pitch in 0..PITCHES {
        if notes[pitch] > 0.0 {
            // Above middle C a partial is ever more likely an overtone: two octaves halve its say.
            chroma[pitch % 12] += notes[pitch] * ((60.0 - pitch as f32) / 24.0).exp2().min(1.0);
            // Low strings have more in their second harmonic than in their first.
            let strength = notes[pitch].max(notes[pitch + 12]);
            OVERTONES.iter().for_each(|&(up, share)| notes[pitch + up] -= share * strength);
        }
    }
    let strongest = chroma.into_iter().fold(f32::MIN_POSITIVE, f32::max);
    chroma.map(|class| class / strongest)
}
