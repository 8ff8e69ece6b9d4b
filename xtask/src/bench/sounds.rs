//! The listener's share of a core and its worst block, and the time that teaching, saving and opening take.

use std::hint::black_box;
use std::time::Instant;

use cpu_time::ProcessTime;
use tonotope::files::audio::Audio;
use tonotope::hearing::BANDS;
use tonotope::preset::{Preset, factory};
use tonotope::som::Progress;
use tonotope::sounds::{Draft, Listen, Listener, Listening, Response, SoundMap, train_in_stages};

use super::{best_seconds, print};
use crate::soundfont::examples_of;

const DRUMS: [&str; 5] = ["kick", "tom", "snare", "cymbal", "hat"];
const BLOCK: usize = 64;
const HITS_APART_S: f32 = 0.25;

pub fn run() -> anyhow::Result<()> {
    let listening = Listening { response: Response::Ms25, ..Listening::default() };
    for factory in &factory::SOUNDS[..2] {
        let map = factory.preset().sounds;
        for sample_rate in [48_000, 192_000] {
            let playing = hits(0..8, 10, sample_rate);
            let mut fading = hits(0..1, 1, sample_rate);
            fading.samples.resize(playing.samples.len(), 0.0);
            for (what, audio) in [("playing", playing), ("silence after a hit", fading)] {
                let (share, worst_s) = listen(&audio, map.as_deref(), &listening);
                print(
                    &format!("Listener, {}, {} kHz, {what}", factory.id, sample_rate / 1000),
                    share,
                    "% of a core",
                );
                print("  its worst block of 64", 1e6 * worst_s, "µs");
            }
        }
    }
    print("Listener::new", 1e6 * best_seconds(9, || Listener::new(48_000.0)), "µs");
    let kit = teach(8, 20)?;
    add_sound("cowbell", "that kit", &kit)?;
    let drums = factory::SOUNDS[0].preset().sounds.expect("a factory sound map");
    add_sound("cowbell", "the factory drums", &drums)?;
    add_sound("snare", "the factory drums", &drums)?;
    sound_check(&kit, 10)?;
    sound_check(&kit, 100)?;
    teach(8, 200)?;
    save_and_open(teach(16, 200)?);
    Ok(())
}

/// The percentage of a core, and the seconds of the slowest block.
fn listen(audio: &Audio, map: Option<&SoundMap>, listening: &Listening) -> (f64, f64) {
    let mut listener = Listener::new(audio.sample_rate as f32);
    let mut hear = |block| listener.hear(block, map, listening, |_, heard| _ = black_box(heard));
    let seconds = best_seconds(3, || audio.samples.chunks(BLOCK).for_each(&mut hear));
    // Each block's least time in several runs leaves out the system's interruptions.
    let mut least_s = vec![f64::MAX; audio.samples.len().div_ceil(BLOCK)];
    for _ in 0..5 {
        listener.reset();
        for (block, least_s) in audio.samples.chunks(BLOCK).zip(&mut least_s) {
            let start = Instant::now();
            listener.hear(block, map, listening, |_, heard| _ = black_box(heard));
            *least_s = least_s.min(start.elapsed().as_secs_f64());
        }
    }
    (100.0 * seconds / audio.seconds(), least_s.into_iter().fold(0.0, f64::max))
}

/// A lesson is heard while it is played, so only training lies between Done and the new map.
fn teach(sounds: u8, count: usize) -> anyhow::Result<SoundMap> {
    let takes: Vec<Audio> = (0..sounds).map(|sound| hits(sound..sound + 1, count, 44_100)).collect();
    let hear = || {
        let mut draft = Draft::new(Listen::Hits);
        for (sound, take) in takes.iter().enumerate() {
            let name = format!("{} {sound}", DRUMS[sound % DRUMS.len()]);
            draft.teach(Some(&name), &examples_of(take, Listen::Hits));
        }
        draft
    };
    let map = retrain(&format!("Training {sounds} × {count} hits"), &hear(), None)?;
    let takes_s = takes.iter().map(Audio::seconds).sum::<f64>();
    print("  finding them in their takes", 100.0 * best_seconds(2, hear) / takes_s, "% of a core");
    Ok(map)
}

fn add_sound(name: &str, to: &str, map: &SoundMap) -> anyhow::Result<()> {
    let mut draft = map.draft();
    draft.teach(Some(name), &examples_of(&hits(8..9, 20, 44_100), Listen::Hits));
    retrain(&format!("Teaching 20 hits of {name} to {to}"), &draft, Some(map)).map(drop)
}

/// On one thread, as the plugin trains.
fn retrain(what: &str, draft: &Draft, previous: Option<&SoundMap>) -> anyhow::Result<SoundMap> {
    let mut heard_s = f64::MAX;
    let mut work = || {
        let start = ProcessTime::now();
        let early = |_| heard_s = heard_s.min(start.elapsed().as_secs_f64());
        train_in_stages(draft, previous, 0, &Progress::default(), early)
    };
    let (map, whole_s) = (work()?, best_seconds(3, work));
    print(&format!("{what}: heard after"), 1e3 * heard_s, "ms");
    print("  with its scores and companions", 1e3 * whole_s, "ms");
    Ok(map)
}

fn sound_check(map: &SoundMap, count: usize) -> anyhow::Result<()> {
    let played = examples_of(&hits(0..8, count, 44_100), Listen::Hits);
    let check = || map.checked([0.0; BANDS], &played);
    check()?;
    print(&format!("A sound check of {} hits", played.len()), 1e3 * best_seconds(3, check), "ms");
    Ok(())
}

fn save_and_open(map: SoundMap) {
    let examples: usize = map.sounds().iter().map(|sound| sound.examples.len()).sum();
    let preset = Preset::default().with_sounds(Some(map.into()));
    let saved = preset.to_bytes();
    print(&format!("Saving {examples} examples"), 1e3 * best_seconds(3, || preset.to_bytes()), "ms");
    print("  opening", 1e3 * best_seconds(3, || Preset::from_bytes(&saved)), "ms");
    print("  saved", saved.len() as f64 / 1e6, "MB");
}

/// Each of the sounds in turn, `count` times over: a tone of its own under a burst of noise.
fn hits(sounds: std::ops::Range<u8>, count: usize, sample_rate: u32) -> Audio {
    let (mut rng, rate, mut samples) = (fastrand::Rng::with_seed(1), sample_rate as f32, Vec::new());
    for sound in std::iter::repeat_n(sounds, count).flatten() {
        let (hz, gain) = (60.0 * 1.4_f32.powi(sound.into()), 0.1 + 0.4 * rng.f32());
        samples.extend((0..(HITS_APART_S * rate) as usize).map(|index| {
            let seconds = index as f32 / rate;
            let tone = (std::f32::consts::TAU * hz * seconds).sin() * (-seconds / 0.04).exp();
            gain * (tone + (rng.f32() - 0.5) * (-seconds / 0.01).exp())
        }));
    }
    Audio { samples, sample_rate }
}
