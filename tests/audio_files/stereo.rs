//! Stereo as mono, in files and block by block as the plugin mixes it.

use tonotope::hearing::MixDown;

use crate::{read, wav};

const RATE: usize = 48_000;

/// A hit every quarter of a second, from the very first sample.
fn hits(seed: u64) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let sample = |index: usize| {
        let since = (index % (RATE / 4)) as f32;
        (0.3 * (0.01 * since).sin() + 0.2 * (rng.f32() - 0.5)) * (-since / 1500.0).exp()
    };
    (0..2 * RATE).map(sample).collect()
}

fn scaled(samples: &[f32], gain: f32) -> Vec<f32> {
    samples.iter().map(|sample| gain * sample).collect()
}

fn mixed(left: &[f32], right: &[f32], block: usize) -> Vec<f32> {
    let mut mix_down = MixDown::new(RATE as f32);
    let mut mono = vec![0.0; left.len()];
    for ((mono, left), right) in mono.chunks_mut(block).zip(left.chunks(block)).zip(right.chunks(block)) {
        mix_down.mix(&[left, right], mono);
    }
    mono
}

#[test]
fn stereo_with_one_channel_inverted_is_heard_within_milliseconds() {
    let left = hits(0);
    for (gain, lost_ms) in [(1.0, 1), (0.9, 4), (0.75, 25)] {
        let [inverted, plain] = [-gain, gain].map(|gain| mixed(&left, &scaled(&left, gain), 512));
        let start = lost_ms * RATE / 1000;
        assert!(inverted[start..] == plain[start..], "right channel at {gain}");
    }
}

#[test]
fn ordinary_stereo_is_the_mean_of_its_channels() {
    let left = hits(0);
    let delayed = [&[0.0; 300], &left[300..]].concat();
    let mut rng = fastrand::Rng::with_seed(0);
    let noise: Vec<f32> = left.iter().map(|_| rng.f32() - 0.5).collect();
    for right in [hits(1), delayed, noise, scaled(&left, 0.0), scaled(&left, -0.5)] {
        let mean = left.iter().zip(&right).map(|(left, right)| (left + right) / 2.0);
        assert!(mean.eq(mixed(&left, &right, 512)));
    }
}

#[test]
fn a_file_and_blocks_of_any_size_follow_a_change_of_polarity_alike() {
    let mut left = hits(0).repeat(3);
    let right = [1.0, -1.0, 1.0].map(|gain| scaled(&hits(0), gain)).concat();
    let frames = left.iter().zip(&right).flat_map(|(left, right)| [left.to_le_bytes(), right.to_le_bytes()]);
    let file = read(&wav(3, 2, RATE as u32, 32, &frames.flatten().collect::<Vec<_>>())).unwrap().samples;
    for block in [1, 31, 64, 4097] {
        assert!(mixed(&left, &right, block) == file, "blocks of {block}");
    }
    left[0] = f32::NAN;
    let after_damage = mixed(&left, &right, 512);
    for second in [1, 3, 5] {
        let span = second * RATE..(second + 1) * RATE;
        assert!(
            file[span.clone()] == left[span.clone()] && after_damage[span.clone()] == left[span],
            "at {second} s"
        );
    }
}
