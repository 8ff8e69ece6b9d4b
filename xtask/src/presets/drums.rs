//! The factory drum map, taught from recorded one-shots and from FluidR3's acoustic kits.

use std::f32::consts::TAU;
use std::path::{Path, PathBuf};

use anyhow::Context;
use fastrand::Rng;
use tonotope::files;
use tonotope::files::audio::{self, Audio};
use tonotope::sounds::{Draft, Listen};

use crate::soundfont::{Bank, Note, Patch, SAMPLE_RATE, finder_of};

const RATE: f32 = SAMPLE_RATE as f32;
/// Standard, room, power and jazz.
const KITS: [u8; 4] = [0, 8, 16, 32];
/// Each drum's General MIDI keys, its peak, and how often it is struck while it still rings.
const DRUMS: [(&str, &[u8], f32, f32); 5] = [
    ("kick", &[35, 36], 0.3, 0.18),
    ("snare", &[38, 40], 0.3, 0.18),
    ("hat", &[42, 44, 46], 0.055, 0.18),
    ("tom", &[41, 43, 45, 47, 48, 50], 0.3, 0.18),
    ("cymbal", &[49, 51, 53, 57, 59], 0.09, 0.9),
];
const HITS: usize = 400;
/// A stroke is heard this long after the start, which leaves room for one before it.
const STROKE_S: f32 = 0.55;
const RINGING_S: f32 = 0.6;
/// The loudest that a room is, beside the drum.
const ROOM_GAIN: f32 = 0.5;
/// One-shots with these words in their names are synthesised, and as toms or cymbals are like no real one.
const SYNTHESISED: [&str; 5] = ["fugue", "elec", "synth", "stargate", "microlag"];
const HYDROGEN_KITS: &str = "/usr/share/hydrogen/data/drumkits";
/// Each drum's hits in Hydrogen's kits, by how their names begin: Audiophob's (CC0), and Emanuel Rumpf's (CC BY 3.0).
const HYDROGEN_HITS: [(&str, &str); 5] = [
    ("kick", "86335 beats_06-38 beats_06-46 beats_07-18 beats_07-20"),
    ("snare", "124382 25671 beats_01-21 beats_06-25"),
    ("hat", "104227 116973 156272 beats_06-28 beats_08-31 beats_09-10"),
    ("tom", "101450 99930 99931 beats_08-17 beats_08-18 beats_08-19"),
    ("cymbal", "124101 15590 beats_06-30 beats_06-40 beats_06-43 beats_08-20"),
];

/// A few kits must stand for every kit, so each hit has its own level, tuning, tone and room.
pub fn draft(data: &Path, bank: &Bank, rng: &mut Rng) -> anyhow::Result<Draft> {
    let mut draft = Draft::new(Listen::Hits);
    for (name, keys, peak, ringing_share) in DRUMS {
        let mut sources = recorded(data, name)?;
        for (&kit, &key) in KITS.iter().flat_map(|kit| keys.iter().map(move |key| (kit, key))) {
            sources.push(
                bank.render(
                    Patch::Kit(kit),
                    &[Note { start_s: 0.0, length_s: 1.0, key, velocity: 100 }],
                    1.0,
                )?
                .samples,
            );
        }
        for index in 0..HITS {
            let hit = vary(&sources[index * sources.len() / HITS], rng);
            let peak = peak * between(0.12, 1.5, rng);
            let mut samples = vec![0.0; ((STROKE_S + 0.06) * RATE) as usize];
            let earlier = (rng.f32() < ringing_share)
                .then(|| (STROKE_S - between(0.15, 0.5, rng), between(0.7, 2.0, rng)));
            for (start_s, gain) in earlier.into_iter().chain([(STROKE_S, 1.0)]) {
                samples[(start_s * RATE) as usize..]
                    .iter_mut()
                    .zip(&hit)
                    .for_each(|(sum, sample)| *sum += peak * gain * sample);
            }
            let finder = finder_of(&Audio { samples, sample_rate: SAMPLE_RATE }, Listen::Hits);
            let stroke =
                finder.found().iter().rfind(|found| (found.seconds as f32 - STROKE_S - 0.01).abs() < 0.015);
            draft.teach(Some(name), stroke.map(|found| found.example.clone()).as_slice());
        }
    }
    Ok(draft)
}

/// The drum's one-shots whose licences allow it, each from where it begins.
fn recorded(data: &Path, drum: &str) -> anyhow::Result<Vec<Vec<f32>>> {
    let mut paths = Vec::new();
    for (folder, prefix) in [("drum-one-shots-cc0", ""), ("drum-one-shots", "sonicpi_")] {
        for path in files::find(&data.join(folder), audio::EXTENSIONS)?.files {
            let (name, is_own) =
                (files::stem(&path), path.parent().is_some_and(|own| files::stem(own).starts_with(drum)));
            let is_unlike =
                matches!(drum, "tom" | "cymbal") && SYNTHESISED.iter().any(|word| name.contains(word));
            paths.extend((is_own && name.starts_with(prefix) && !is_unlike).then_some(path));
        }
    }
    let names = HYDROGEN_HITS.iter().filter(|(own, _)| *own == drum).flat_map(|(_, names)| names.split(' '));
    for kit in ["Audiophob", "rumpf_kit_z01_h2"] {
        let found = files::find(&Path::new(HYDROGEN_KITS).join(kit), audio::EXTENSIONS)
            .context("install Debian's hydrogen-drumkits")?;
        paths.extend(
            found
                .files
                .into_iter()
                .filter(|path| names.clone().any(|name| files::stem(path).starts_with(name))),
        );
    }
    let trimmed = |path: &PathBuf| {
        let samples = audio::read(path)?.resampled(SAMPLE_RATE).samples;
        let foot = 0.02 * peak_of(&samples);
        let start = samples.iter().position(|sample| sample.abs() >= foot).unwrap_or(0);
        Ok(samples[start.saturating_sub(20)..].to_vec())
    };
    paths.iter().map(trimmed).collect()
}

/// The hit retuned, through two random shelves and in a random room, at a peak of 1.
fn vary(hit: &[f32], rng: &mut Rng) -> Vec<f32> {
    let (speed, length) = (between(0.8, 1.25, rng), (RINGING_S * RATE) as usize);
    let sample = |index: usize| hit.get(index).copied().unwrap_or(0.0);
    let at =
        |time: f32| sample(time as usize) * (1.0 - time.fract()) + sample(time as usize + 1) * time.fract();
    let mut dry: Vec<f32> = (0..length).map(|index| at(index as f32 * speed)).collect();
    for (corner_hz, treble) in [(between(100.0, 800.0, rng), 2.5), (between(1500.0, 6000.0, rng), 1.5)] {
        shelve(&mut dry, corner_hz, between(0.25, treble, rng));
    }
    let (first_s, decay_s) = (between(0.001, 0.007, rng), between(0.014, 0.09, rng));
    let mut reflection = |_| {
        let delay_s = first_s + 0.09 * rng.f32();
        ((delay_s * RATE) as usize, (rng.f32() - 0.5) * (-delay_s / decay_s).exp())
    };
    let reflections: Vec<(usize, f32)> = (0..200).map(&mut reflection).collect();
    let wet = between(0.1, 1.0, rng) * ROOM_GAIN
        / reflections.iter().map(|(_, gain)| gain * gain).sum::<f32>().sqrt();
    let mut varied = dry.clone();
    for (delay, gain) in reflections {
        varied[delay..].iter_mut().zip(&dry).for_each(|(sum, sample)| *sum += wet * gain * sample);
    }
    let peak = peak_of(&varied);
    varied.iter().map(|sample| sample / peak).collect()
}

fn peak_of(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| peak.max(sample.abs()))
}

/// Scales what lies above the corner by `treble`.
fn shelve(samples: &mut [f32], corner_hz: f32, treble: f32) {
    let mut low = 0.0;
    for sample in samples {
        low += (*sample - low) * (1.0 - (-TAU * corner_hz / RATE).exp());
        *sample = low + treble * (*sample - low);
    }
}

/// Evenly on a logarithmic scale.
fn between(low: f32, high: f32, rng: &mut Rng) -> f32 {
    low * (high / low).powf(rng.f32())
}
