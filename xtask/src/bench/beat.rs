//! Following the beat, from samples to a belief: the filter bank, the accents and the tracker.

use std::path::Path;

use tonotope::files::audio::Audio;
use tonotope::hearing::{Accents, BeatTracker, FilterBank, Hints, Onsets};
use tonotope::sounds::Listening;

use super::{best_seconds, engine, print};

pub fn run(input: Option<&Path>) -> anyhow::Result<()> {
    let audio = engine::recording(input)?;
    let seconds = best_seconds(5, || follow(&audio));
    print(
        "following the beat, with its filter bank and accents",
        100.0 * seconds / audio.seconds(),
        "% of a core",
    );
    Ok(())
}

fn follow(audio: &Audio) {
    let (sample_rate, gate_db) =
        (audio.sample_rate as f32, Onsets::gate_db(Listening::default().sensitivity));
    let (mut bank, mut accents) = (FilterBank::new(sample_rate), Accents::default());
    let mut tracker = BeatTracker::new(Accents::FRAMES as f64 * FilterBank::frame_seconds(sample_rate));
    for frame in audio.samples.chunks_exact(bank.frame_length()) {
        bank.take(frame);
        if let Some(accent) = accents.follow(bank.powers(), gate_db, None) {
            tracker.hear(&accent, &Hints::default());
            std::hint::black_box(tracker.belief());
        }
    }
}
