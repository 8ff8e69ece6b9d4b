//! Descriptors, beside the FFT that they cannot do without.

use std::hint::black_box;
use std::path::Path;

use realfft::RealFftPlanner;
use tonotope::files::audio::{self, Audio};
use tonotope::hearing::Descriptors;

use super::{best_seconds, print};

const FRAME: usize = 1024;
const HOP: usize = 256;
const REPEATS: usize = 7;

/// Runs on `input` if given, and otherwise on a minute of noise.
pub fn run(input: Option<&Path>) -> anyhow::Result<()> {
    let mut rng = fastrand::Rng::with_seed(1);
    let Audio { samples, sample_rate } = match input {
        Some(path) => audio::read(path)?,
        None => Audio { samples: (0..60 * 44_100).map(|_| rng.f32() - 0.5).collect(), sample_rate: 44_100 },
    };
    let frames = samples.windows(FRAME).step_by(HOP);
    let microseconds_a_frame = 1e6 / frames.len() as f64;

    let mut descriptors = Descriptors::new(sample_rate as f32, FRAME, HOP, 0.0..sample_rate as f32 / 2.0);
    let described = best_seconds(REPEATS, || descriptors.hear(&samples, |_, frame| _ = black_box(frame)));

    let fft = RealFftPlanner::new().plan_fft_forward(FRAME);
    let (mut frame, mut bins, mut scratch) =
        (fft.make_input_vec(), fft.make_output_vec(), fft.make_scratch_vec());
    let transformed = best_seconds(REPEATS, || {
        frames.clone().try_for_each(|samples| {
            // The transform overwrites its input.
            frame.copy_from_slice(samples);
            fft.process_with_scratch(&mut frame, black_box(&mut bins), &mut scratch)
        })
    });
    print("Descriptors, a frame", described * microseconds_a_frame, "µs");
    print("  the FFT alone", transformed * microseconds_a_frame, "µs");
    Ok(())
}
