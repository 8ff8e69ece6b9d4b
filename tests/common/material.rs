//! Sounds and clips for a musician to bring.

use std::f32::consts::TAU;
use std::path::{Path, PathBuf};

use tonotope::music::{MidiNote, Take};

pub const RATE: f32 = 48_000.0;

#[derive(Debug, Clone, Copy)]
pub enum Tap {
    Thump,
    Knock,
    Tick,
    Ring,
}

/// A quarter of a second for each tap, no two quite alike.
pub fn taps(played: impl IntoIterator<Item = Tap>, seed: u64) -> Vec<f32> {
    let mut dice = fastrand::Rng::with_seed(seed);
    let mut audio = Vec::new();
    for tap in played {
        let (hz, noise, decay_s) = match tap {
            Tap::Thump => (70.0, 0.0, 0.03),
            Tap::Knock => (420.0, 0.1, 0.02),
            Tap::Tick => (9000.0, 1.0, 0.01),
            Tap::Ring => (2300.0, 0.0, 0.025),
        };
        let (hz, level) = (hz * (0.93 + 0.14 * dice.f32()), 0.15 + 0.3 * dice.f32());
        audio.extend([0.0; 1000]);
        audio.extend((0..11_000).map(|sample| sample as f32 / RATE).map(|time| {
            level * (-time / decay_s).exp() * ((TAU * hz * time).sin() + noise * (2.0 * dice.f32() - 1.0))
        }));
    }
    audio
}

/// Half-second notes of a string, whose harmonics fall off more slowly as `brightness` goes from 0 to 1.
pub fn strum(brightness: f32, seconds: usize) -> Vec<f32> {
    let note = |index: usize| {
        let hz = 110.0 * ([0.0, 7.0, 3.0, 10.0, 5.0][index % 5] / 12f32).exp2();
        let harmonic =
            |time: f32, number: f32| (TAU * hz * number * time).sin() * number.powf(2.5 * brightness - 3.0);
        let cycle: Vec<f32> = (0..(RATE / hz) as usize)
            .map(|at| (1..40).map(|number| harmonic(at as f32 / RATE, number as f32)).sum())
            .collect();
        (0..24_000).map(move |at| 0.1 * cycle[at % cycle.len()] * (1.0 - at as f32 / 48_000.0))
    };
    (0..2 * seconds).flat_map(note).collect()
}

/// One bar of eighths in A minor, in a register that no factory preset has to itself.
pub fn riff(seed: u64) -> Vec<MidiNote> {
    let mut dice = fastrand::Rng::with_seed(seed);
    let note = |eighth: u8| {
        let pitch = [81, 84, 86, 88, 91, 93][dice.usize(..6)];
        let sounds = eighth == 0 || dice.f32() < 0.75;
        sounds.then_some(MidiNote {
            beat: f64::from(eighth) / 2.0,
            length: 0.25,
            pitch,
            velocity: 100,
            channel: 0,
        })
    };
    (0..8).filter_map(note).collect()
}

/// Writes "riff 0.mid" and so on into a new folder "riffs" below `parent`.
pub fn riffs(parent: &Path, count: u64) -> PathBuf {
    let folder = parent.join("riffs");
    std::fs::create_dir(&folder).unwrap();
    for seed in 0..count {
        Take { notes: riff(seed), beats: 4.0, ..Take::default() }
            .save(&folder.join(format!("riff {seed}.mid")))
            .unwrap();
    }
    folder
}

/// The pitches and sixteenths of a bass line in A minor, which [`pack`] writes in several keys.
pub fn bass_line(index: usize) -> Vec<(usize, u8)> {
    let steps: &[usize] = [&[0, 6, 8, 14][..], &[0, 3, 6, 10, 12], &[0, 2, 4, 7, 8, 11, 14]][index];
    steps.iter().copied().zip([33, 36, 40, 33, 36, 33, 40]).collect()
}

/// A folder "pack" of three drum clips and three bass lines. The last line is in D minor, after two empty bars.
pub fn pack(parent: &Path) -> PathBuf {
    let folder = parent.join("pack");
    std::fs::create_dir(&folder).unwrap();
    let save = |name: String, channel: u8, first_step: usize, notes: Vec<(usize, u8)>| {
        let note = |(step, pitch): (usize, u8)| MidiNote {
            beat: (first_step + step) as f64 / 4.0,
            length: 0.25,
            pitch,
            velocity: 100,
            channel,
        };
        let take = Take {
            notes: notes.into_iter().map(note).collect(),
            beats: (first_step / 4 + 4) as f64,
            ..Take::default()
        };
        take.save(&folder.join(name + ".mid")).unwrap();
    };
    for index in 0..3 {
        let hats = (0..16).step_by(4 >> index).map(|step| (step, 42));
        save(
            format!("beat {index}"),
            9,
            0,
            hats.chain([(0, 36), (4, 38), (8 + index, 36), (12, 38)]).collect(),
        );
        let (semitones, first_step) = if index == 2 { (5, 32) } else { (0, 0) };
        save(
            format!("low {index}"),
            0,
            first_step,
            bass_line(index).into_iter().map(|(step, pitch)| (step, pitch + semitones)).collect(),
        );
    }
    folder
}
