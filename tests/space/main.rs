//! Timbre spaces: front ends, averaging, trees, and `tonotope space` with its page and map.

#[path = "../common/browser.rs"]
mod browser;
mod command;
mod front_ends;
mod page;
#[path = "../common/command.rs"]
mod tool;
mod training;

use std::f64::consts::TAU;

use tonotope::files::audio::Audio;

/// A note of 0.4 s whose harmonics fall as 1/h^`slope`. One that decays is plucked; others swell.
#[derive(Clone, Copy)]
struct Tone {
    hz: f64,
    slope: f64,
    decay_per_s: f64,
}

impl Tone {
    fn new(slope: f64, decay_per_s: f64) -> Self {
        Self { hz: 311.0, slope, decay_per_s }
    }

    fn at(self, sample_rate: u32) -> Audio {
        let sample = |n| {
            let time = f64::from(n) / f64::from(sample_rate);
            let attack_s = if self.decay_per_s > 0.0 { 0.002 } else { 0.08 };
            let level =
                (time / attack_s).min((0.4 - time) / 0.03).min(1.0) * (-self.decay_per_s * time).exp();
            let partial = |h: f64| (TAU * h * self.hz * time).sin() / h.powf(self.slope);
            (0.2 * level * (1..=12).map(f64::from).map(partial).sum::<f64>()) as f32
        };
        Audio { samples: (0..sample_rate * 2 / 5).map(sample).collect(), sample_rate }
    }
}

/// Three bright bowed tones, then three dark plucked ones.
fn two_families() -> [(&'static str, Audio); 6] {
    let tones = [
        ("bow1", 0.6, 0.0),
        ("bow2", 0.8, 0.0),
        ("bow3", 1.2, 0.0),
        ("pluck1", 2.2, 14.0),
        ("pluck2", 2.6, 16.0),
        ("pluck3", 3.2, 22.0),
    ];
    tones.map(|(name, slope, decay)| (name, Tone::new(slope, decay).at(44_100)))
}

fn noise_burst(seed: u64) -> Audio {
    let mut random = fastrand::Rng::with_seed(seed);
    let samples = (0..8000).map(|n| (random.f32() - 0.5) * (-n as f32 / 1000.0).exp()).collect();
    Audio { samples, sample_rate: 44_100 }
}
