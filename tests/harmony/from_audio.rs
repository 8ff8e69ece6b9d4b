use std::f32::consts::TAU;

use tonotope::hearing::Chroma;
use tonotope::tonal::{Performance, Triad};

use crate::{chord, chords, strum, voiced};

const RATE: f32 = 16_000.0;

fn perform(samples: &[f32], rate: f32) -> Performance {
    let mut heard = Performance::default();
    Chroma::new(rate)
        .hear(samples, |offset, chroma, layers| heard.hear(offset as f64 / f64::from(rate), chroma, layers));
    heard
}

#[test]
fn every_triad_is_named_within_250_ms_at_any_rate_and_tuning() {
    let rates = [8_000.0, 22_050.0, 44_100.0, 48_000.0, 96_000.0].into_iter().cycle();
    for ((chord, rate), cents) in Triad::all().zip(rates).zip([0.0, 30.0, -30.0].into_iter().cycle()) {
        let samples = strum(&voiced(chord).map(|pitch| pitch + cents / 100.0), 0.25, rate);
        assert_eq!(perform(&samples, rate).progression(), [chord], "at {rate} Hz, {cents} cents off");
    }
}

/// Each chord in turn is struck twice a second for two seconds, and rings for so long.
fn comped(names: &str, ringing_s: f32) -> Vec<f32> {
    let stroke = |chord| {
        let mut stroke = strum(&voiced(chord), ringing_s, RATE);
        stroke.resize(RATE as usize / 2, 0.0);
        stroke.repeat(4)
    };
    chords(names).flat_map(stroke).collect()
}

#[test]
fn short_chops_are_chords() {
    let heard = perform(&comped("G Em C D", 0.08), RATE);
    assert_eq!(heard.progression(), chords("G Em C D").collect::<Vec<_>>());
    assert_eq!(heard.key().unwrap().to_string(), "G major");
}

#[test]
fn a_riff_of_damped_low_notes_names_the_roots_that_it_dwells_on() {
    // Plucked hard, a string starts sharp and sinks, so none of its partials holds a pitch.
    let pluck = |pitch: u8| {
        let hz = 440.0 * ((f32::from(pitch) - 69.0) / 12.0).exp2();
        let sample = move |time: f32| {
            let turns = hz * (time + 0.001 * (1.0 - (-30.0 * time).exp()));
            let harmonics =
                (1..=4).map(|number| (TAU * number as f32 * turns).sin() * [0.5, 1.0, 0.5, 0.1][number - 1]);
            0.2 * harmonics.sum::<f32>() * (-25.0 * time).exp()
        };
        (0..RATE as usize / 4).map(move |index| sample(index as f32 / RATE))
    };
    let riff = [[43, 43, 43, 40].repeat(3), [48, 48, 48, 47].repeat(3)].concat();
    let heard = perform(&riff.into_iter().flat_map(pluck).collect::<Vec<_>>(), RATE);
    assert_eq!(heard.progression(), chords("G C").collect::<Vec<_>>());
}

#[test]
fn the_bass_decides_between_two_names_for_the_same_tones() {
    for (bass, name) in [(33.0, "Am"), (36.0, "C")] {
        let heard = perform(&strum(&[bass, 57.0, 60.0, 64.0, 67.0], 0.6, RATE), RATE);
        assert_eq!(heard.follower.chord(), Some(chord(name).into()));
    }
}

#[test]
fn a_melody_over_the_chords_makes_no_flicker() {
    let tune = [76, 74, 72, 71, 72, 74, 76, 77].repeat(4).into_iter();
    let tune = tune.flat_map(|pitch| strum(&[pitch as f32], 0.25, RATE));
    let mix: Vec<f32> = comped("C Am F G", 0.5).iter().zip(tune).map(|(chord, tune)| chord + tune).collect();
    assert_eq!(perform(&mix, RATE).progression(), chords("C Am F G").collect::<Vec<_>>());
}

#[test]
fn later_audio_changes_no_chord() {
    let samples = comped("C Am F G C Am Dm E", 0.5);
    let (whole, part) =
        (perform(&samples, RATE).chords, perform(&samples[..13 * RATE as usize], RATE).chords);
    assert_eq!(whole[..7], part);
}

#[test]
fn a_melody_has_a_key_and_no_chords() {
    let tune =
        [57, 59, 60, 62, 64, 65, 64, 60, 59, 56, 57, 57].map(|pitch| strum(&[pitch as f32], 0.5, RATE));
    let heard = perform(&tune.concat(), RATE);
    assert_eq!((heard.key().unwrap().to_string(), heard.progression()), ("A minor".to_owned(), vec![]));
}

#[test]
fn silence_noise_drums_and_hum_change_nothing() {
    let mut random = fastrand::Rng::with_seed(1);
    let seconds = || (0..3 * RATE as usize).map(|n| n as f32 / RATE);
    let noise: Vec<f32> = seconds().map(|_| random.f32() - 0.5).collect();
    let tom = |time: f32| {
        let (hz, since) = (110.0 + 35.0 * (time * 4.0).floor(), time % 0.25);
        let turns = hz * (since + 0.01 * (1.0 - (-20.0 * since).exp()));
        [1.0, 1.59, 2.14].map(|mode| 0.3 * (TAU * mode * turns).sin() * (-15.0 * since).exp()).iter().sum()
    };
    let hum = |time: f32| (2..7).map(|harmonic| 6e-4 * (TAU * 50.0 * harmonic as f32 * time).sin()).sum();
    let lead: Vec<f32> =
        chords("Am Dm E").flat_map(|chord| strum(&voiced(chord), 0.6, RATE)).chain([0.0; 8000]).collect();
    let before = perform(&lead, RATE).follower;
    assert_eq!(before.chord(), Some(chord("E").into()));
    for rest in [vec![0.0; 48_000], noise, seconds().map(tom).collect(), seconds().map(hum).collect()] {
        let after = perform(&[&lead[..], &rest].concat(), RATE).follower;
        assert_eq!(
            (after.key(), after.chord(), after.tones()),
            (before.key(), before.chord(), before.tones())
        );
    }
}

#[test]
fn block_size_changes_no_frame_and_damaged_samples_do_no_harm() {
    let damage = [f32::NAN, f32::INFINITY, 1e-40, -1e30, 9e5].repeat(500);
    let samples = [damage, strum(&voiced(chord("F#m")), 0.6, RATE)].concat();
    let frames = |block: usize| {
        let (mut chroma, mut frames) = (Chroma::new(RATE), Vec::new());
        for (index, samples) in samples.chunks(block).enumerate() {
            chroma.hear(samples, |offset, tones, layers| {
                frames.push((index * block + offset, *tones, *layers))
            });
        }
        frames
    };
    assert!([1, 37, 512].into_iter().all(|block| frames(block) == frames(samples.len())));
    assert_eq!(perform(&samples, RATE).progression(), [chord("F#m")]);
}
