//! The built CLAP: the size of an instance, and a long session.

use tonotope::controls::{Control, Output};
use tonotope::engine::Transport;
use tonotope::files::audio::Audio;
use xtask::bundle::{Bundle, bundled};
use xtask::host::{Clap, Cycle, Host, Setup, drummer};

use super::print;

const INSTANCES: usize = 50;

pub fn run() -> anyhow::Result<()> {
    Bundle::release(false).run()?;
    instances()?;
    let folder = tempfile::tempdir()?;
    eight_hours(&drummer(16, 133.0, &folder.path().join("drums.wav"))?)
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
    let threads = process_status("Threads");
    let mut first = load()?;
    let (state, memory_kb) = (first.save()?, process_status("VmRSS"));
    let start = std::time::Instant::now();
    let restore = || load().and_then(|mut plugin| plugin.load(&state).map(|()| plugin));
    let mut plugins = vec![restore()?];
    print("a CLAP instance created, activated and restored", 1e3 * start.elapsed().as_secs_f64(), "ms");
    print("  its memory", (process_status("VmRSS") - memory_kb) / 1024.0, "MB");
    for _ in 1..INSTANCES {
        plugins.push(restore()?);
    }
    print("50 with that state, whose maps they share", start.elapsed().as_secs_f64(), "s");
    print(
        "  the memory of each",
        (process_status("VmRSS") - memory_kb) / 1024.0 / plugins.len() as f64,
        "MB",
    );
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
