//! Tracks that are too long to be heard whole, and those without a beat.

use std::f32::consts::TAU;

use tonotope::files::audio::Audio;

use crate::{RATE, Studio, column, groove};

/// A held chord of detuned voices, which beat against one another.
pub fn pad(seed: u64, seconds: f32) -> Audio {
    let root_hz = 180.0 + 25.0 * seed as f32;
    let sample = |index: usize| {
        let turns = f64::from(root_hz) * index as f64 / f64::from(RATE);
        let voices = [1.0, 1.006, 1.25, 1.257, 1.5, 1.509, 2.0, 3.01];
        voices.iter().map(|ratio| 0.04 * (TAU * (ratio * turns).fract() as f32).sin()).sum()
    };
    Audio { samples: (0..(seconds * RATE as f32) as usize).map(sample).collect(), sample_rate: RATE }
}

#[test]
fn a_track_is_judged_where_it_plays_and_pads_have_no_tempo() {
    let studio = Studio::with_grooves(0, 0.0);
    for take in 0..3 {
        studio.add(&format!("dance{take}.wav"), &groove(0, take, 12.0));
        studio.add(&format!("pad{take}.wav"), &pad(take, 12.0));
    }
    let beat = |seconds| groove(0, 0, seconds).samples;
    let chord = |seconds| pad(3, seconds).samples;
    let mut rng = fastrand::Rng::with_seed(0);
    let mut hiss = |seconds| (0..seconds * RATE).map(|_| 1e-3 * (rng.f32() - 0.5)).collect::<Vec<_>>();
    let arrangements = [
        ("dance with a breakdown", vec![beat(25.0), chord(50.0), beat(25.0)]),
        (
            "dance with an intro and an outro",
            vec![chord(20.0), beat(20.0), chord(20.0), beat(20.0), chord(20.0)],
        ),
        ("dance with a hidden track", vec![beat(30.0), vec![0.0; 150 * RATE as usize], beat(8.0)]),
        ("dance with a run-out", vec![beat(30.0), hiss(120)]),
        ("pad that lasts", vec![chord(70.0)]),
    ];
    for (name, parts) in arrangements {
        studio.add(&format!("{name}.wav"), &Audio { samples: parts.concat(), sample_rate: RATE });
    }
    let report = studio.json("cluster music --clusters 2");
    for track in report["tracks"].as_array().unwrap() {
        let is_dance = track["file"].as_str().unwrap().contains("dance");
        assert_eq!(track["cluster"], usize::from(!is_dance), "{report}");
        assert_eq!(
            track["tempo_bpm"].as_f64().map(|bpm| (bpm - 124.0).abs() <= 2.0),
            is_dance.then_some(true),
            "{track}"
        );
    }
}

#[test]
fn a_long_file_that_is_silent_or_nearly_so_is_still_sorted() {
    let studio = Studio::with_grooves(1, 1.0);
    let silence = vec![0.0; 50 * RATE as usize];
    studio.add(
        "hit.wav",
        &Audio { samples: [&groove(0, 0, 1.0).samples[..], &silence].concat(), sample_rate: RATE },
    );
    studio.add("silence.wav", &Audio { samples: silence, sample_rate: RATE });
    let report = studio.json("similar music/hit.wav music");
    let files = column(&report, "file");
    assert!(files[0].as_str().unwrap().contains("house") && files.len() == 4, "{report}");
}
