//! The tempo of tracks and loops, in the octave in which a musician counts it.

use tonotope::files::audio::Audio;

use crate::long_tracks::pad;
use crate::{RATE, STYLES, Studio, column, drums};

const REST: &str = "................";
const BEATS: &str = "x...x...x...x...";
const BACKBEAT: &str = "....x.......x...";
const EIGHTHS: &str = "x.x.x.x.x.x.x.x.";

/// Beats whose half or double is as plain to hear as their tempo.
const AMBIGUOUS: [(&str, f32, [&str; 3]); 4] = [
    ("drum-and-bass", 174.0, ["x.........x.....", BACKBEAT, EIGHTHS]),
    ("trap", 150.0, ["x.....x...x.....", "........x.......", "xxxxxxxxxxxxxxxx"]),
    ("ballad", 72.0, ["x......xx.x.....", BACKBEAT, EIGHTHS]),
    ("kicks", 132.0, [BEATS, REST, REST]),
];

fn played(lanes: [&str; 3], bpm: f32, seconds: f32) -> Audio {
    drums(lanes, bpm, seconds, [1.0; 3], &mut fastrand::Rng::with_seed(0))
}

/// Each sound must be given its tempo to within `tolerance_bpm`, or none if it has none.
fn check(sounds: impl IntoIterator<Item = (String, Option<f32>, Audio)>, tolerance_bpm: f32) {
    let studio = Studio::with_grooves(0, 0.0);
    let mut tempos = Vec::new();
    for (name, bpm, sound) in sounds {
        let file = format!("{name}.wav");
        studio.add(&file, &sound);
        tempos.push((file, bpm));
    }
    let report = studio.json("cluster music");
    assert_eq!(column(&report, "file").len(), tempos.len());
    for (file, heard) in column(&report, "file").into_iter().zip(column(&report, "tempo_bpm")) {
        let (_, bpm) = tempos.iter().find(|(name, _)| file.as_str().unwrap().ends_with(name)).unwrap();
        let is_right = match (heard.as_f64(), bpm) {
            (Some(heard), Some(bpm)) => (heard as f32 - bpm).abs() <= tolerance_bpm,
            (heard, bpm) => heard.is_none() && bpm.is_none(),
        };
        assert!(is_right, "{file}: {heard}, not {bpm:?}");
    }
}

#[test]
fn excerpts_and_long_tracks_are_given_their_tempo_and_not_its_half_or_double() {
    let lengths = |(name, bpm, lanes)| {
        [4.5, 16.0, 40.0].map(|seconds| (format!("{name}-{seconds}"), Some(bpm), played(lanes, bpm, seconds)))
    };
    check(STYLES.into_iter().chain(AMBIGUOUS).flat_map(lengths), 1.0);
}

#[test]
fn a_loop_of_whole_bars_is_given_its_exact_tempo() {
    let loops = |(name, bpm, lanes)| {
        [1.0, 2.0].map(|bars| (format!("{name}-{bars}"), Some(bpm), played(lanes, bpm, bars * 240.0 / bpm)))
    };
    // One bar of a ballad is as well two bars of half time at twice the tempo.
    let loops = STYLES.into_iter().chain(AMBIGUOUS).flat_map(loops).filter(|(name, ..)| name != "ballad-1");
    check(loops, 0.0);
}

#[test]
fn pads_noise_and_single_hits_have_no_tempo_but_hats_over_a_pad_have() {
    let mut rng = fastrand::Rng::with_seed(0);
    let mut sounds = Vec::new();
    for (take, seconds) in [1.7, 3.0, 30.0].into_iter().enumerate() {
        let samples = (0..(seconds * RATE as f32) as usize).map(|_| 0.5 * (rng.f32() - 0.5)).collect();
        sounds.push((format!("noise-{take}"), None, Audio { samples, sample_rate: RATE }));
        sounds.push((format!("pad-{take}"), None, pad(take as u64, seconds)));
    }
    sounds.push(("hit".into(), None, played(["x...............", REST, REST], 120.0, 2.0)));
    let mut ticking = played([REST, REST, BEATS], 110.0, 12.0);
    ticking.samples.iter_mut().zip(pad(0, 12.0).samples).for_each(|(sample, chord)| *sample += chord);
    sounds.push(("ticking".into(), Some(110.0), ticking));
    check(sounds, 1.0);
}
