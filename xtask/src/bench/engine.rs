//! The whole engine as a host drives it: its share of a core, its worst blocks, and its size.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use cpu_time::ThreadTime;
use tonotope::controls::{ClockSource, Control, Controls, KeyMode, Output, PathMode};
use tonotope::engine::{Block, Engine, Program, Transport};
use tonotope::files::audio::Audio;
use tonotope::preset::{Preset, factory};
use xtask::bundle::{Bundle, bundled};
use xtask::host::{Clap, Cycle, Host, Setup, drummer};

use super::{best_seconds, print};

const BLOCK: usize = 64;
const BPM: f64 = 126.0;
const INSTANCES: usize = 50;

pub fn run() -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let drums = drummer(16, 133.0, &folder.path().join("drums.wav"))?;
    let busy = Controls::default()
        .with(Control::Output, Output::Both)
        .with(Control::KeyMode, KeyMode::FollowAudio)
        .with(Control::Path, PathMode::Loop)
        .with(Control::Follow, 0.5)
        .with(Control::Variation, 0.3);
    // A band for it to follow: the drums under a tour of the default preset.
    let band = folder.path().join("band.wav");
    let take = folder.path().join("band.mid");
    xtask::tonotope(
        "play --set path=loop",
        &[("", &folder.path().join("drums.wav")), ("-o", &take), ("--wav", &band)],
    )?;
    let band = tonotope::files::audio::read(&band)?;

    for (name, controls) in [("", busy), (" and Preview", busy.with(Control::Preview, true))] {
        let shares = presets().map(|preset| core_share(preset, &controls, &band));
        let (least, most) =
            shares.fold((f64::MAX, 0.0_f64), |(least, most), share| (least.min(share), most.max(share)));
        print(&format!("engine with labels, motifs, key following{name}: lightest"), least, "% of a core");
        print(&format!("engine with labels, motifs, key following{name}: heaviest"), most, "% of a core");
    }
    let duet = busy
        .with(Control::Clock, ClockSource::Player)
        .with(Control::Match, true)
        .with(Control::Path, PathMode::Off);
    for (name, controls) in [("", duet), (" and Preview", duet.with(Control::Preview, true))] {
        let share = core_share(factory::default_preset(), &controls, &band);
        print(
            &format!("the default band, also with the player's clock and Match{name}"),
            share,
            "% of a core",
        );
    }
    worst_blocks(&duet.with(Control::Preview, true), &band);
    Bundle::release(false).run()?;
    instances()?;
    eight_hours(&drums)
}

/// Every factory motif map, each with a factory sound map.
fn presets() -> impl Iterator<Item = Preset> {
    let pairs = factory::MOTIFS.iter().zip(factory::SOUNDS.iter().cycle());
    pairs.map(|(motifs, sounds)| sounds.preset().combined_with(motifs.preset()))
}

fn play_block(engine: &mut Engine, controls: &Controls, audio: &[f32], index: usize) {
    let transport = Transport::steady(BPM, (index * BLOCK) as u64, 48_000.0);
    engine.process(
        &Block { audio, transport, controls, midi: &[] },
        &mut [[0.0; 2]; BLOCK][..audio.len()],
        &mut |_| true,
    );
}

fn core_share(preset: Preset, controls: &Controls, audio: &Audio) -> f64 {
    let (mut engine, _remote) = Engine::new(Program::new(preset), 48_000.0);
    let seconds = best_seconds(3, || {
        audio
            .samples
            .chunks(BLOCK)
            .enumerate()
            .for_each(|(index, block)| play_block(&mut engine, controls, block, index));
    });
    100.0 * seconds / audio.seconds()
}

/// Onsets, map swaps, scene changes and silence after sound, while another thread trains.
fn worst_blocks(controls: &Controls, audio: &Audio) {
    let programs: Vec<_> = presets().map(|preset| Arc::new(Program::new(preset))).collect();
    let (mut engine, remote) = Engine::new(programs[0].clone(), 48_000.0);
    let samples = [&audio.samples[..], &[0.0; 10 * 48_000]].concat().repeat(4);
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
            play_block(&mut engine, &controls, block, index);
            100.0 * start.elapsed().as_secs_f64() * 48_000.0 / BLOCK as f64
        };
        let shares = samples.chunks(BLOCK).enumerate().map(time).collect();
        done.store(true, Relaxed);
        shares
    });
    shares.sort_by(f64::total_cmp);
    print("blocks of 64: 99.9% take at most", shares[shares.len() * 999 / 1000], "% of their duration");
    print("blocks of 64: the worst takes", shares[shares.len() - 1], "% of its duration");
}

/// A figure of this process's from Linux, such as `VmRSS` in kB.
fn process_status(field: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let figure =
        status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().nth(1)?.parse().ok());
    figure.unwrap_or(f64::NAN)
}

fn instances() -> anyhow::Result<()> {
    let load = || Clap::load(&bundled("clap"), Setup::effect(48_000));
    let (threads, memory_kb) = (process_status("Threads"), process_status("VmRSS"));
    let mut first = load()?;
    let state = first.save()?;
    let start = std::time::Instant::now();
    let restore = |_| load().and_then(|mut plugin| plugin.load(&state).map(|()| plugin));
    let plugins: Vec<Clap> = (0..INSTANCES).map(restore).collect::<Result<_, _>>()?;
    print("50 CLAP instances created, activated and restored", start.elapsed().as_secs_f64(), "s");
    print("an instance", (process_status("VmRSS") - memory_kb) / 1024.0 / plugins.len() as f64, "MB");
    print("threads that 50 instances start", process_status("Threads") - threads, "");
    Ok(())
}

fn eight_hours(drums: &Audio) -> anyhow::Result<()> {
    const HOUR: u64 = 3600 * 48_000;
    let mut plugin = Clap::load(&bundled("clap"), Setup::effect(48_000))?;
    let (mut sample, mut first_hour_kb, mut worst_samples) = (0, None, 0.0_f64);
    plugin.perform(drums, 133.3, 4096, &[(Control::Output, Output::Both.into()), (Control::Follow, 1.0)])?;
    for audio in drums.samples.chunks(4096).cycle() {
        let transport = Transport::steady(133.3, sample, 48_000.0);
        for (offset, message) in plugin.process(&Cycle { audio, transport, ..Cycle::default() })?.midi {
            if let tonotope::music::Message::NoteOn { channel: 0, .. } = message {
                // The default motifs lie on sixteenths.
                let (at, step) = ((sample + offset as u64) as f64, 48_000.0 * 15.0 / 133.3);
                worst_samples = worst_samples.max((at - (at / step).round() * step).abs());
            }
        }
        sample += audio.len() as u64;
        match sample / HOUR {
            0 => {}
            1..8 => _ = first_hour_kb.get_or_insert_with(|| process_status("VmRSS")),
            _ => break,
        }
    }
    print(
        "eight hours in the CLAP: memory grown after the first",
        process_status("VmRSS") - first_hour_kb.unwrap_or(0.0),
        "kB",
    );
    print("eight hours at 133.3 BPM: the note furthest from its beat", worst_samples, "samples");
    Ok(())
}
