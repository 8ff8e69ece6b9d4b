//! Timbre spaces: the front ends, and training from many starts.

use std::f32::consts::TAU;

use tonotope::files::audio::Audio;
use tonotope::som::Progress;
use tonotope::timbre::{Averaging, FrontEnd, Space};

use super::{best_seconds, print};

pub fn run() -> anyhow::Result<()> {
    let tones: Vec<Audio> = (0..1000).map(tone).collect();
    for (front_end, count, runs) in
        [(FrontEnd::Harmonics, 16, 100), (FrontEnd::Ear, 1000, Averaging::DEFAULT_RUNS)]
    {
        let describe =
            || tones[..count].iter().map(|tone| front_end.describe(tone)).collect::<Result<Vec<_>, _>>();
        let (features, repeats) = (describe()?, if count < 100 { 5 } else { 1 });
        let each_ms = 1e3 * best_seconds(repeats, describe) / count as f64;
        print(&format!("{front_end:?} front end, a tone of 0.3 s"), each_ms, "ms");
        let averaging = Averaging { runs, ..Averaging::on(front_end.lattice()) };
        let seconds =
            best_seconds(repeats, || Space::train(&features, count, &averaging, &Progress::default()));
        print(&format!("Space of {count} x {}, {runs} starts of 8x8x8", features[0].len()), seconds, "s");
    }
    Ok(())
}

/// Six harmonics, with a pitch, slope, attack and decay of its own.
fn tone(seed: u64) -> Audio {
    let mut random = fastrand::Rng::with_seed(seed);
    let [pitch, slope, attack, decay] = [(); 4].map(|()| random.f32());
    let levels = [1.0_f32, 2.0, 3.0, 4.0, 5.0, 6.0].map(|harmonic| (harmonic, harmonic.powf(-3.0 * slope)));
    let period = 80 + (200.0 * pitch) as usize;
    let wave = |n: usize| {
        levels.iter().map(|(harmonic, level)| level * (TAU * harmonic * n as f32 / period as f32).sin()).sum()
    };
    let cycle: Vec<f32> = (0..period).map(wave).collect();
    let sample = |n: usize| {
        let time = n as f32 / 44_100.0;
        0.2 * cycle[n % period] * (time / (0.002 + 0.1 * attack)).min(1.0) * (-20.0 * decay * time).exp()
    };
    Audio { samples: (0..13_230).map(sample).collect(), sample_rate: 44_100 }
}
