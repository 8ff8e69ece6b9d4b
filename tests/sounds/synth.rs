//! Drums and held tones.

use std::f32::consts::TAU;

pub const RATE: f32 = 44_100.0;
/// The silence before a take's first hit.
pub const LEAD_S: f32 = 0.1;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Drum {
    Kick,
    Snare,
    Hat,
    Tom,
    Cymbal,
    Bell,
    Brush,
}

impl Drum {
    pub fn name(self) -> &'static str {
        ["kick", "snare", "hat", "tom", "cymbal", "bell", "brush"][self as usize]
    }

    /// A decaying tone, and decaying noise between two frequencies. The noise is a sum of sines, so
    /// that it is the same at any sample rate.
    pub fn hit(self, rate: f32, rng: &mut fastrand::Rng) -> Vec<f32> {
        let [tone_hz, tone, tone_s, low_hz, high_hz, noise, noise_s] = match self {
            Self::Kick => [60.0, 1.0, 0.06, 200.0, 3000.0, 0.15, 0.004],
            Self::Snare => [210.0, 0.5, 0.04, 500.0, 9000.0, 0.3, 0.04],
            Self::Hat => [0.0, 0.0, 0.01, 6000.0, 16_000.0, 0.15, 0.02],
            Self::Tom => [130.0, 0.8, 0.12, 300.0, 1200.0, 0.15, 0.01],
            Self::Cymbal => [0.0, 0.0, 0.01, 3000.0, 15_000.0, 0.15, 0.5],
            Self::Bell => [1900.0, 0.5, 0.08, 2500.0, 2600.0, 0.1, 0.05],
            Self::Brush => [0.0, 0.0, 0.01, 100.0, 12_000.0, 0.3, 0.07],
        };
        let mut samples = vec![0.0; (8.0 * f32::max(tone_s, noise_s) * rate) as usize];
        let mut add = |hz: f32, phase: f32, gain: f32, decay_s: f32| {
            let (turn, fade) = ((TAU * hz / rate).sin_cos(), (-1.0 / (decay_s * rate)).exp());
            let (mut sine, mut cosine) = (gain * phase.sin(), gain * phase.cos());
            for sample in
                samples.iter_mut().take(if hz < rate / 2.0 { (8.0 * decay_s * rate) as usize } else { 0 })
            {
                *sample += sine;
                (sine, cosine) =
                    (fade * (sine * turn.1 + cosine * turn.0), fade * (cosine * turn.1 - sine * turn.0));
            }
        };
        add(tone_hz * (0.98 + 0.04 * rng.f32()), 0.0, tone, tone_s);
        (0..100).for_each(|_| {
            add(low_hz + (high_hz - low_hz) * rng.f32(), TAU * rng.f32(), noise / 7.0, noise_s)
        });
        samples
    }
}

/// Hits at these levels in dB, `gap_s` apart, each left to ring.
pub fn take(hits: impl IntoIterator<Item = (Drum, f32)>, gap_s: f32, rate: f32) -> Vec<f32> {
    let (mut rng, mut samples) = (fastrand::Rng::with_seed(gap_s.to_bits().into()), Vec::new());
    for (index, (drum, level_db)) in hits.into_iter().enumerate() {
        let (start, hit) = (((LEAD_S + index as f32 * gap_s) * rate) as usize, drum.hit(rate, &mut rng));
        samples.resize(samples.len().max(start + hit.len()), 0.0);
        let gain = 0.5 * 10_f32.powf(level_db / 20.0);
        samples[start..].iter_mut().zip(hit).for_each(|(sample, hit)| *sample += gain * hit);
    }
    samples
}

/// One held note. Its harmonics fall by `slope(seconds)` as a power of their number.
pub fn tone(hz: f32, seconds: f32, slope: impl Fn(f32) -> f32) -> Vec<f32> {
    let sample = |index: usize| {
        let time = index as f32 / RATE;
        let (phase, slope) =
            (TAU * (f64::from(hz) * index as f64 / f64::from(RATE)).fract() as f32, slope(time));
        let harmonics = (1..=16_u8).map(f32::from).map(|number| (number * phase).sin() / number.powf(slope));
        0.1 * harmonics.sum::<f32>() * (time.min(seconds - time) / 0.01).min(1.0)
    };
    (0..(seconds * RATE) as usize).map(sample).collect()
}

/// Both at once.
pub fn mix(a: &[f32], b: &[f32]) -> Vec<f32> {
    let at = |samples: &[f32], index: usize| samples.get(index).copied().unwrap_or(0.0);
    (0..a.len().max(b.len())).map(|index| at(a, index) + at(b, index)).collect()
}

pub fn silence(seconds: f32) -> Vec<f32> {
    vec![0.0; (seconds * RATE) as usize]
}
