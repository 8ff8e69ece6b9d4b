//! The whole engine as a host drives it: its share of a core, and its worst blocks.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use cpu_time::ThreadTime;
use tonotope::controls::{ClockSource, Control, Controls, KeyMode, Output, PathMode};
use tonotope::engine::{Block, Engine, Program, Transport};
use tonotope::files::audio::{self, Audio};
use tonotope::preset::{Preset, factory};
use xtask::host::drummer;

use super::{best_seconds, print};

const BLOCK: usize = 64;
const BPM: f64 = 126.0;
/// A shorter recording is repeated while the worst blocks are sought.
const TIMED_SECONDS: usize = 150;
/// Each factory preset hears only so much of the recording.
const PRESET_SECONDS: usize = 30;

pub fn run(input: Option<&Path>) -> anyhow::Result<()> {
    let band = recording(input)?;
    let busy = Controls::default()
        .with(Control::Output, Output::Both)
        .with(Control::KeyMode, KeyMode::FollowAudio)
        .with(Control::Path, PathMode::Loop)
        .with(Control::Follow, 0.5)
        .with(Control::Variation, 0.3);
    let duet = busy
        .with(Control::Clock, ClockSource::Player)
        .with(Control::Match, true)
        .with(Control::Path, PathMode::Off);
    for (name, controls) in [("", duet), (", Preview", duet.with(Control::Preview, true))] {
        let share = core_share(factory::default_preset(), &controls, &band, rolling);
        print(&format!("default band: player's clock, Match, labels, chords{name}"), share, "% of a core");
    }
    let alone = core_share(factory::default_preset(), &duet, &band, |_| Transport::default());
    print("  with neither Preview nor a transport", alone, "% of a core");
    let previewed = duet.with(Control::Preview, true);
    worst_blocks("default band", [factory::default_preset()].into_iter(), &previewed, &band);
    worst_blocks("all presets in turn", presets(), &previewed, &band);

    let opening = Audio { samples: band.samples.into_iter().take(PRESET_SECONDS * 48_000).collect(), ..band };
    for (name, controls) in [("", busy), (", Preview", busy.with(Control::Preview, true))] {
        let shares = presets().map(|preset| core_share(preset, &controls, &opening, rolling));
        let (least, most) =
            shares.fold((f64::MAX, 0.0_f64), |(least, most), share| (least.min(share), most.max(share)));
        print(&format!("lightest preset: host's clock, labels, chords{name}"), least, "% of a core");
        print(&format!("heaviest preset: host's clock, labels, chords{name}"), most, "% of a core");
    }
    Ok(())
}

/// A band to follow, at 48 kHz: the `input`, or else drums under a tour of the default preset.
pub fn recording(input: Option<&Path>) -> anyhow::Result<Audio> {
    if let Some(path) = input {
        return Ok(audio::read(path)?.resampled(48_000));
    }
    let folder = tempfile::tempdir()?;
    let [drums, take, band] = ["drums.wav", "band.mid", "band.wav"].map(|name| folder.path().join(name));
    drummer(16, 133.0, &drums)?;
    xtask::tonotope("play --set path=loop", &[("", &drums), ("-o", &take), ("--wav", &band)])?;
    Ok(audio::read(&band)?)
}

/// Every factory motif map, each with a factory sound map.
fn presets() -> impl Iterator<Item = Preset> {
    let pairs = factory::MOTIFS.iter().zip(factory::SOUNDS.iter().cycle());
    pairs.map(|(motifs, sounds)| sounds.preset().combined_with(motifs.preset()))
}

fn rolling(block: usize) -> Transport {
    Transport::steady(BPM, (block * BLOCK) as u64, 48_000.0)
}

fn play_block(engine: &mut Engine, controls: &Controls, audio: &[f32], transport: Transport) {
    engine.process(
        &Block { audio, transport, controls, midi: &[] },
        &mut [[0.0; 2]; BLOCK][..audio.len()],
        &mut |_| true,
    );
}

fn core_share(preset: Preset, controls: &Controls, audio: &Audio, transport: fn(usize) -> Transport) -> f64 {
    let (mut engine, _remote) = Engine::new(Program::new(preset), 48_000.0);
    let seconds = best_seconds(3, || {
        audio
            .samples
            .chunks(BLOCK)
            .enumerate()
            .for_each(|(index, block)| play_block(&mut engine, controls, block, transport(index)));
    });
    100.0 * seconds / audio.seconds()
}

/// Onsets, map swaps, scene changes and silence after sound, while another thread trains.
fn worst_blocks(name: &str, presets: impl Iterator<Item = Preset>, controls: &Controls, audio: &Audio) {
    let programs: Vec<_> = presets.map(|preset| Arc::new(Program::new(preset))).collect();
    let (mut engine, remote) = Engine::new(programs[0].clone(), 48_000.0);
    let song = [&audio.samples[..], &[0.0; 10 * 48_000]].concat();
    let samples = song.repeat((TIMED_SECONDS * 48_000).div_ceil(song.len()));
    let done = AtomicBool::new(false);
    let mut shares: Vec<f64> = std::thread::scope(|scope| {
        scope.spawn(|| {
            let map = programs[0].preset().motifs.as_ref().expect("every program here has motifs");
            let own_core = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread");
            while !done.load(Relaxed) {
                _ = own_core.install(|| {
                    tonotope::motifs::train(&map.sections(), &map.options(), None, &Default::default())
                });
            }
        });
        let time = |(index, block): (usize, &[f32])| {
            if index % 1500 == 0 {
                remote.hand_over(programs[index / 1500 % programs.len()].clone());
            }
            let controls = controls.with(Control::Scene, (index / 700 % 9) as f32);
            let start = ThreadTime::now();
            play_block(&mut engine, &controls, block, rolling(index));
            100.0 * start.elapsed().as_secs_f64() * 48_000.0 / BLOCK as f64
        };
        let shares = samples.chunks(BLOCK).enumerate().map(time).collect();
        done.store(true, Relaxed);
        shares
    });
    shares.sort_by(f64::total_cmp);
    let nearly_all = shares[shares.len() * 999 / 1000];
    print(&format!("blocks of 64, {name}: 99.9% take at most"), nearly_all, "% of their duration");
    print("  the worst takes", shares[shares.len() - 1], "% of its duration");
}
