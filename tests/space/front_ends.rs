use clap::ValueEnum;
use tonotope::files::audio::{Audio, write_wav};
use tonotope::timbre::{FrontEnd, Harmonics, Unpitched, feature_distances, read_sound};

use crate::{Tone, noise_burst};

#[test]
fn heterodyne_analysis_recovers_the_pitch_and_each_harmonic() {
    for hz in [41.2, 311.0, 1760.0] {
        let note = Harmonics::of(&Tone { hz, ..Tone::new(1.0, 0.0) }.at(48_000).samples, 48_000.0).unwrap();
        assert!((note.pitch_hz / hz as f32 - 1.0).abs() < 0.002, "{} Hz", note.pitch_hz);
        let middle = note.amplitudes.column(50);
        for (harmonic, amplitude) in (1..).zip(middle) {
            let expected = if harmonic <= 12 { 1.0 / harmonic as f32 } else { 0.0 };
            assert!((amplitude / middle[0] - expected).abs() < 0.01, "harmonic {harmonic} of {hz} Hz");
        }
    }
}

#[test]
fn heterodyne_analysis_follows_a_glide() {
    let glide =
        |n| (std::f32::consts::TAU * (396.0 + 10.0 * n as f32 / 20_000.0) * n as f32 / 20_000.0).sin();
    let note = Harmonics::of(&(0..8000).map(glide).collect::<Vec<_>>(), 20_000.0).unwrap();
    let [first_hz, last_hz] = [0, 99].map(|frame| note.pitch_hz * (1.0 + note.deviations[[0, frame]]));
    assert!((first_hz - 396.0).abs() < 0.3 && (last_hz - 404.0).abs() < 0.3, "{first_hz} to {last_hz}");
}

#[test]
fn the_papers_front_ends_have_its_sizes_and_refuse_noise() {
    for (front_end, size) in
        [(FrontEnd::Harmonics, 20 * 15), (FrontEnd::Reduced, 9 * 5), (FrontEnd::Charbonneau, 39)]
    {
        assert_eq!(front_end.describe(&Tone::new(1.0, 5.0).at(44_100)).unwrap().len(), size);
        assert_eq!(front_end.describe(&noise_burst(1)), Err(Unpitched));
    }
}

#[test]
fn level_offset_rate_and_silence_around_a_sound_count_for_little() {
    let folder = tempfile::tempdir().unwrap();
    let tone = Tone::new(1.0, 8.0);
    let changed = |change: fn(f32) -> f32, silence: usize| {
        let padded = [vec![0.0; silence], tone.at(44_100).samples, vec![0.0; silence]].concat();
        Audio { samples: padded.into_iter().map(change).collect(), sample_rate: 44_100 }
    };
    let same = [
        changed(|x| x * 0.1, 0),
        changed(|x| x + 0.1, 0),
        changed(|x| x, 50_123),
        tone.at(48_000),
        tone.at(96_000),
    ];
    let sounds = [tone.at(44_100), Tone::new(1.6, 8.0).at(44_100)].into_iter().chain(same).map(|sound| {
        write_wav(&folder.path().join("sound.wav"), &sound).unwrap();
        read_sound(&folder.path().join("sound.wav")).unwrap()
    });
    let sounds: Vec<_> = sounds.collect();
    for front_end in FrontEnd::value_variants() {
        let features: Vec<_> = sounds.iter().map(|sound| front_end.describe(sound).unwrap()).collect();
        let from_first = feature_distances(&features).row(0).to_vec();
        assert!(
            from_first[2..].iter().all(|same| *same < 0.25 * from_first[1]),
            "{front_end:?}: {from_first:?}"
        );
    }
}

#[test]
fn the_ear_describes_even_a_click_or_nothing() {
    for samples in [vec![], vec![0.0; 500], vec![0.0, 1.0], vec![0.5; 500], vec![1e-30, -1e30, 1e30]] {
        let sound = Audio { samples, sample_rate: 8000 };
        assert!(FrontEnd::Ear.describe(&sound).unwrap().iter().all(|feature| feature.is_finite()));
        assert_eq!(FrontEnd::Harmonics.describe(&sound), Err(Unpitched));
    }
}
