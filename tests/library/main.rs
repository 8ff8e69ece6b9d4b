//! Sorting a collection: its statistics, its growing map, its commands and its page.

#[path = "../common/browser.rs"]
mod browser;
mod commands;
mod growing;
mod long_tracks;
mod outputs;
mod page;
mod statistics;
mod tempo;
#[path = "../common/command.rs"]
mod tool;

use std::f32::consts::TAU;
use std::fs;
use std::path::PathBuf;
use std::process::Output;

use serde_json::Value;
use tonotope::files::audio::{self, Audio};

const RATE: u32 = 22_050;

/// A name, a tempo, and a bar of kicks, snares and hats. All are played on one kit.
const STYLES: [(&str, f32, [&str; 3]); 3] = [
    ("house", 124.0, ["x...x...x...x...", "....x.......x...", "..x...x...x...x."]),
    ("trance", 140.0, ["x...x...x...x...", "....x.......x...", "..x...x...x...x."]),
    ("hiphop", 92.0, ["x..x..x...xx..x.", "....x.......x...", "x.x.x...x.x.x..."]),
];

/// A track in one of the styles, with a tuning, mix and exact tempo of its own.
fn groove(style: usize, seed: u64, seconds: f32) -> Audio {
    let (_, bpm, lanes) = STYLES[style];
    let mut rng = fastrand::Rng::with_seed(seed * 3 + style as u64);
    let [pace, tuning, gain, hats] =
        [0.01, 0.15, 0.3, 0.2].map(|range| 1.0 + range * (2.0 * rng.f32() - 1.0));
    drums(lanes, bpm * pace, seconds, [tuning, gain, hats], &mut rng)
}

/// A bar of kicks, snares and hats over and over, with the kit's tuning, gain and hats as factors.
fn drums(lanes: [&str; 3], bpm: f32, seconds: f32, kit: [f32; 3], rng: &mut fastrand::Rng) -> Audio {
    let [tuning, gain, hats] = kit;
    let step = 15.0 * RATE as f32 / bpm;
    let mut samples = vec![0.0; (seconds * RATE as f32) as usize];
    for index in 0..(samples.len() as f32 / step) as usize {
        for lane in (0..3).filter(|&lane| lanes[lane].as_bytes()[index % 16] == b'x') {
            for (offset, sample) in
                samples[(index as f32 * step) as usize..].iter_mut().take(6000).enumerate()
            {
                let (time, noise) = (offset as f32 / RATE as f32, rng.f32() - 0.5);
                let drum = match lane {
                    0 => (TAU * 60.0 * tuning * time).sin() * (-25.0 * time).exp(),
                    1 => (noise + 0.4 * (TAU * 200.0 * tuning * time).sin()) * (-35.0 * time).exp(),
                    _ => hats * noise * (TAU * 8000.0 * time).sin() * (-80.0 * time).exp(),
                };
                *sample += 0.3 * gain * drum;
            }
        }
    }
    Audio { samples, sample_rate: RATE }
}

/// A folder with music in `music/STYLE/N.wav`, and a cache of its own.
struct Studio(tempfile::TempDir);

impl Studio {
    fn with_grooves(each: u64, seconds: f32) -> Self {
        let studio = Self(tempfile::tempdir().unwrap());
        for (style, (name, ..)) in STYLES.iter().enumerate() {
            (0..each)
                .for_each(|take| studio.add(&format!("{name}/{take}.wav"), &groove(style, take, seconds)));
        }
        studio
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn add(&self, name: &str, sound: &Audio) {
        let path = self.path("music").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        audio::write_wav(&path, sound).unwrap();
    }

    fn run(&self, arguments: &str) -> Output {
        tool::run(self.0.path(), arguments.split(' '))
    }

    fn json(&self, arguments: &str) -> Value {
        tool::tonotope(self.0.path(), arguments).unwrap()
    }

    fn refusal(&self, arguments: &str) -> String {
        tool::tonotope(self.0.path(), arguments).unwrap_err()
    }
}

/// One field of every track in a report.
fn column<'a>(report: &'a Value, field: &str) -> Vec<&'a Value> {
    report["tracks"].as_array().unwrap().iter().map(|track| &track[field]).collect()
}
