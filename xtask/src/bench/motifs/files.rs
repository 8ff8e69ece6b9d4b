//! Dropping, correcting and exporting, at a usual size and at ten times that.

use std::path::Path;

use anyhow::{Context, Result};
use tonotope::controls::Controls;
use tonotope::music::{MidiNote, Role, Take};
use tonotope::preset::{Chain, factory};
use tonotope::session::{Correction, Export, Job};

use super::edits::{edit_seconds, job_seconds, playing};
use super::training::clip;
use crate::bench::{best_seconds, print};

pub fn run() -> Result<()> {
    for times in [1, 10] {
        let folder = tempfile::tempdir()?;
        let (clips, song) = (folder.path().join("clips"), folder.path().join("song.mid"));
        std::fs::create_dir(&clips)?;
        for seed in 0..24 * times {
            write(&clips.join(format!("{seed}.mid")), seed as u64, &[Role::ALL[seed % 4]], 4)?;
        }
        write(&song, 0, &Role::ALL, 100 * times)?;
        drop_and_correct(&format!("{} clips", 24 * times), &clips)?;
        drop_and_correct(&format!("a song of {} bars", 100 * times), &song)?;
        export(times)?;
    }
    Ok(())
}

fn write(path: &Path, seed: u64, roles: &[Role], bars: usize) -> Result<()> {
    let mut take = Take { beats: 4.0 * bars as f64, ..Take::default() };
    for &role in roles {
        let clip = clip(4 * seed + role as u64, role, bars);
        let notes = clip.notes().iter().map(|note| MidiNote {
            beat: note.beat,
            length: note.length,
            pitch: note.pitch,
            velocity: note.velocity,
            channel: role.channel(false),
        });
        take.add(Some(role), Take { notes: notes.collect(), ..Take::default() });
    }
    Ok(take.save(path)?)
}

fn drop_and_correct(what: &str, path: &Path) -> Result<()> {
    let controls = Controls::default();
    let (session, _) = playing(factory::default_preset(), &controls)?;
    let drop = || {
        session.take_dropped(vec![path.to_owned()], &controls);
        Ok(())
    };
    print(&format!("drop {what}"), 1e3 * edit_seconds(&session, drop)?, "ms");
    session.travel(tonotope::session::Direction::Redo, &controls);
    let map = session.preset().motifs.context("the drop made a map")?;
    let mut clips = map.sources().iter().flat_map(|source| source.section.clips());
    let file = clips.rfind(|clip| clip.role() != Role::Drums).and_then(|clip| clip.excerpt.clone());
    let (file, key) = (file.context("a dropped clip keeps its file")?.file, map.key());
    let correct = || Ok(Job::correct_file(file.clone(), Correction::Key(key)));
    print("  correct a file's key", 1e3 * job_seconds(&session, correct)?, "ms");
    Ok(())
}

fn export(times: usize) -> Result<()> {
    let (mut preset, controls) = (factory::default_preset(), Controls::default());
    preset.chain = Chain::new(preset.chain.passages().repeat(times))?;
    let (session, status) = playing(preset, &controls)?;
    let program = session.program();
    let export = || Export::Chain.take(&program, &status, &controls).map(|take| take.to_bytes());
    print(
        &format!("export a chain of {} bars", program.preset().chain.bars()),
        1e3 * best_seconds(3, export),
        "ms",
    );
    Ok(())
}
