//! The partials that hold their pitch and lie on one grid of semitones. Drums and noise give none.

use std::f32::consts::TAU;
use std::ops::Range;

use realfft::num_complex::Complex32;

use super::peaks::{Peak, greatest, peak_bins};

/// The fundamentals of chords lie here.
const RANGE_HZ: Range<f32> = 60.0..2130.0;

// A partial is a peak that stands above the lower quartile of the bins around it, within 34 dB of
// the strongest peak, and above -66 dB.
const BINS_AROUND: usize = 32;
const PROMINENCE: f32 = 5.0;
const FAINTEST_SHARE: f32 = 0.02;
const FAINTEST_LEVEL: f32 = 5e-4;
/// A blunter peak is a thud.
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

const TUNING_KEPT: f32 = 0.95;
const OFF_GRID_SEMITONES: f32 = 0.35;
/// The harmonics that fall on other pitch classes (3, 5, 6 and 7): semitones up, and strength. Taking
/// away more would let a loud bass wipe out the chord above it.
const OVERTONES: [(usize, f32); 4] = [(19, 0.6), (28, 0.55), (31, 0.5), (34, 0.45)];

/// A peak, and for how long it has lasted.
#[derive(Clone, Copy)]
struct Partial {
    bin: usize,
    peak: Peak,
    steady_hops: u8,
    sustained_hops: u8,
}

impl Partial {
    fn is_steady(&self) -> bool {
        self.peak.sharpness > LEAST_SHARPNESS && self.steady_hops >= STEADY_HOPS
    }
}

/// Follows spectral peaks from frame to frame.
pub(super) struct Partials {
    bins: Range<usize>,
    bin_hz: f32,
    /// The magnitude of a full-scale sine.
    full_scale: f32,
    /// Of this frame and the last, lowest first. Each has room for every bin.
    partials: Vec<Partial>,
    last_partials: Vec<Partial>,
    /// Its angle is how far the band is from A 440: one turn a semitone.
    tuning: Complex32,
    backgrounds: [f32; 2],
    /// The last frame stood above silence and the backgrounds.
    pub is_playing: bool,
}

impl Partials {
    pub fn new(sample_rate: f32, frame: usize) -> Self {
        let bin_hz = sample_rate / frame as f32;
        let bin = |hz: f32| ((hz / bin_hz) as usize).clamp(1, frame / 2 - 1);
        Self {
            bins: bin(RANGE_HZ.start)..bin(RANGE_HZ.end),
            bin_hz,
            full_scale: frame as f32 / 4.0,
            partials: Vec::with_capacity(frame / 2),
            last_partials: Vec::with_capacity(frame / 2),
            tuning: Complex32::ZERO,
            backgrounds: [0.0; 2],
            is_playing: false,
        }
    }

    pub fn reset(&mut self) {
        self.partials.clear();
        self.tuning = Complex32::ZERO;
        self.backgrounds = [0.0; 2];
    }

    /// The pitch classes of a clearly pitched frame, the strongest at 1.
    pub fn hear(&mut self, magnitudes: &[f32]) -> [f32; 12] {
        let strongest = greatest(&magnitudes[self.bins.clone()]);
        self.track(magnitudes, (strongest * FAINTEST_SHARE).max(FAINTEST_LEVEL * self.full_scale));
        let playing = strongest.clamp(FAINTEST_LEVEL, LOUDEST * self.full_scale);
        for (background, (share, kept)) in self.backgrounds.iter_mut().zip(BACKGROUNDS) {
            *background = (*background * kept).max(share * playing);
        }
        self.is_playing = strongest > FAINTEST_LEVEL * self.full_scale
            && self.backgrounds.iter().all(|&background| strongest >= background);

        let (mut count, mut level, mut weight, mut grid, mut sustains) =
            (0, 0.0, 0.0, Complex32::ZERO, false);
        for Partial { peak, sustained_hops, .. } in self.partials.iter().filter(|own| own.is_steady()) {
            count += 1;
            level += peak.level;
            weight += peak.level.sqrt();
            grid += Complex32::from_polar(peak.level.sqrt(), TAU * peak.pitch.fract());
            sustains |= peak.level == strongest && *sustained_hops >= SUSTAINED_HOPS;
        }
        // A Hann window spreads a sine over twice its peak.
        let share = 2.0 * level / magnitudes[self.bins.clone()].iter().sum::<f32>().max(f32::MIN_POSITIVE);
        let in_tune = grid.norm() / f32::max(weight, f32::MIN_POSITIVE);
        let pitched = (sustains
            || count >= ENOUGH_PARTIALS && count as f32 * in_tune * share >= LEAST_EVIDENCE)
            && in_tune >= LEAST_IN_TUNE
            && share >= LEAST_PITCHED_SHARE
            && self.is_playing;
        if !pitched {
            return [0.0; 12];
        }
        self.tuning = TUNING_KEPT * self.tuning + grid / weight;
        let detuning = self.detuning();
        fold(self.steady().map(|partial| (partial.pitch - detuning, partial.level.sqrt())))
    }

    /// How far the band is from A 440, in semitones.
    pub fn detuning(&self) -> f32 {
        self.tuning.arg() / TAU
    }

    /// The peaks of the last frame that have held their pitch and level.
    pub fn steady(&self) -> impl Iterator<Item = Peak> {
        self.partials.iter().filter(|partial| partial.is_steady()).map(|partial| partial.peak)
    }

    fn track(&mut self, magnitudes: &[f32], faintest: f32) {
        std::mem::swap(&mut self.partials, &mut self.last_partials);
        self.partials.clear();
        let mut earlier = &self.last_partials[..];
        for bin in peak_bins(magnitudes, self.bins.clone(), faintest) {
            let (level, start) = (magnitudes[bin], bin - (bin - self.bins.start) % BINS_AROUND);
            let around = &magnitudes[start..(start + BINS_AROUND).min(self.bins.end)];
            let far_below: u32 = around.iter().map(|other| u32::from(other * PROMINENCE < level)).sum();
            if 4 * far_below as usize <= around.len() {
                continue;
            }
            let peak = Peak::at(magnitudes, bin, self.bin_hz);
            earlier = &earlier[earlier.iter().take_while(|last| last.bin + 1 < bin).count()..];
            let last = earlier.iter().take_while(|last| last.bin <= bin + 1).find(|last| {
                (last.peak.pitch - peak.pitch).abs() < DRIFT_SEMITONES && level > LEAST_KEPT * last.peak.level
            });
            let sustained = last.filter(|last| level > SUSTAIN_KEPT * last.peak.level);
            self.partials.push(Partial {
                bin,
                peak,
                steady_hops: last.map_or(0, |last| last.steady_hops.saturating_add(1)),
                sustained_hops: sustained.map_or(0, |last| last.sustained_hops.saturating_add(1)),
            });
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
