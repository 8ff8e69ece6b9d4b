//! The streaming spectrum and its descriptors.

use std::f64::consts::TAU;

use tonotope::hearing::{Description, Descriptors, Spectrum};

const RATE: f64 = 16_000.0;

fn sine(hz: f64, length: usize) -> Vec<f32> {
    (0..length).map(|n| (TAU * hz * (n as f64 + 0.5) / RATE).sin() as f32).collect()
}

fn noise(length: usize) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(0);
    (0..length).map(|_| rng.f32() - 0.5).collect()
}

/// Each description with the number of the sample that completed it.
fn describe(samples: &[f32], frame: usize, hop: usize, block: usize) -> Vec<(usize, Description)> {
    let mut descriptors = Descriptors::new(RATE as f32, frame, hop, 0.0..RATE as f32 / 2.0);
    let mut heard = Vec::new();
    for (index, samples) in samples.chunks(block).enumerate() {
        descriptors.hear(samples, |offset, &description| heard.push((index * block + offset, description)));
    }
    heard
}

fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} for {expected}");
}

#[test]
fn the_spectrum_is_the_fourier_transform_of_each_windowed_frame() {
    let samples = noise(700);
    for (length, hop) in [(128, 32), (2, 100), (102, 50), (101, 50), (60, 200)] {
        let mut starts = (0..=samples.len() - length).step_by(hop);
        Spectrum::new(length, hop).hear(&samples, |offset, frame| {
            assert_eq!(frame.samples, &samples[starts.next().unwrap()..=offset]);
            assert_eq!(frame.magnitudes.len(), length / 2 + 1);
            for (bin, &magnitude) in frame.magnitudes.iter().enumerate() {
                let (mut real, mut imaginary) = (0.0, 0.0);
                for (n, &sample) in frame.samples.iter().enumerate() {
                    let phase = TAU * n as f64 / length as f64;
                    let windowed = f64::from(sample) * (0.5 - 0.5 * phase.cos());
                    real += windowed * (phase * bin as f64).cos();
                    imaginary += windowed * (phase * bin as f64).sin();
                }
                assert_near(magnitude, f64::hypot(real, imaginary) as f32, 1e-4);
            }
        });
        assert_eq!(starts.next(), None);
    }
}

#[test]
fn a_sine_is_described_by_its_three_bins() {
    // Bins are 15.625 Hz apart. Under a Hann window, a sine on one puts half as much in each neighbour.
    let (_, heard) = describe(&sine(1000.0, 2048), 1024, 256, 2048)[1];
    assert_near(heard.rms, 0.5f32.sqrt(), 1e-5);
    assert_near(heard.zcr, 127.0 / 1024.0, 0.0);
    assert_near(heard.centroid_hz, 1000.0, 0.1);
    assert_near(heard.bandwidth_hz, 15.625 * 0.5f32.sqrt(), 1.5);
    assert_near(heard.rolloff_hz, 1015.625, 0.0);
    assert_near(heard.flux, 0.0, 1e-3);
}

#[test]
fn flux_is_the_distance_between_two_spectra() {
    let onset = [vec![0.0; 1024], sine(1000.0, 1024)].concat();
    assert_near(describe(&onset, 1024, 1024, 64)[1].1.flux, 256.0 * 1.5f32.sqrt(), 1e-2);
}

#[test]
fn mfccs_are_those_of_librosa() {
    let sawtooth: Vec<f32> = (0..1024).map(|n| (n % 73) as f32 / 73.0 - 0.5).collect();
    // From librosa: mfcc(S=power_to_db(melspectrogram(y=sawtooth, sr=16000, n_fft=1024, center=False,
    // n_mels=40), top_db=None), n_mfcc=13).
    let expected = [
        -18.351, 30.358, 2.199, 7.512, -2.267, -9.62, -9.282, -3.006, -1.255, -6.498, -12.336, -11.201,
        -4.951,
    ];
    for (actual, expected) in describe(&sawtooth, 1024, 256, 1024)[0].1.mfccs.into_iter().zip(expected) {
        assert_near(actual, expected, 2e-3);
    }
}

#[test]
fn the_block_size_changes_nothing() {
    let samples = noise(9000);
    let whole = describe(&samples, 1000, 441, 9000);
    assert_eq!(whole.len(), 19);
    for block in [1, 64, 441, 4096] {
        assert_eq!(describe(&samples, 1000, 441, block), whole);
    }
}

#[test]
fn damaged_samples_are_heard_as_silence_and_leave_no_trace() {
    let after = |start: Vec<f32>| describe(&[start, noise(2000)].concat(), 512, 128, 64);
    let clean = after(vec![0.0; 1000]);
    assert_eq!(after([f32::NAN, f32::INFINITY, -f32::MAX, -1e-40].repeat(250)), clean);
    let (_, silence) = clean[0];
    assert_eq!([silence.rms, silence.centroid_hz, silence.bandwidth_hz, silence.rolloff_hz], [0.0; 4]);
    silence.mel_db.into_iter().for_each(|level| assert_near(level, -100.0, 1e-3));
}

#[test]
fn a_reset_forgets_the_stream() {
    let mut descriptors = Descriptors::new(RATE as f32, 512, 128, 0.0..RATE as f32 / 2.0);
    descriptors.hear(&sine(440.0, 777), |_, _| ());
    descriptors.reset();
    let mut heard = Vec::new();
    descriptors.hear(&noise(1000), |offset, &description| heard.push((offset, description)));
    assert_eq!(heard, describe(&noise(1000), 512, 128, 1000));
}
