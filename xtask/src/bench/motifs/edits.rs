//! Edits, each until the engine has been handed its program, and saving and restoring an instance.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tonotope::controls::{Control, Controls};
use tonotope::engine::{Block, Program, Status, Transport};
use tonotope::motifs::{self, Options, Reading};
use tonotope::music::{ClipNote, Role};
use tonotope::preset::{Memory, Preset, Route, Scene, factory};
use tonotope::session::{Direction, Job, Session};
use tonotope::som::Progress;

use crate::bench::{best_seconds, print};

const SECTIONS: usize = 12;
const SAMPLE_RATE: f32 = 48_000.0;

/// Each piece of work, with its time in seconds.
type Times = Vec<(&'static str, f64)>;

pub fn on_factory_bands() -> Result<()> {
    let presets = factory::MOTIFS.iter().map(|band| factory::default_preset().combined_with(band.preset()));
    let is_band = |preset: &Preset| preset.motifs.as_ref().is_some_and(|map| map.lone_role().is_none());
    print_all("factory bands", &presets.filter(is_band).map(times).collect::<Result<Vec<_>>>()?);
    Ok(())
}

/// The first twelve sections of each song that has so many and all four parts, with a path through six.
pub fn on_bands_of(songs: &[Reading]) -> Result<()> {
    let train = |sections: &[_]| motifs::train(sections, &Options::default(), None, &Progress::default());
    let mut all = Vec::new();
    for song in songs {
        let whole = train(&song.sections())?.map;
        let Some(sections) = whole.sections().get(..SECTIONS).map(<[_]>::to_vec) else { continue };
        if whole.roles() == Role::ALL {
            let names = sections.iter().step_by(2).map(|section| section.name.clone()).collect();
            let band = Preset::default().with_motifs(Some(train(&sections)?.map.into()));
            let band = Preset { path: Some(Route::Sources(names)), ..band };
            all.push(times(factory::default_preset().combined_with(band))?);
        }
    }
    ensure!(!all.is_empty(), "no song has {SECTIONS} sections of four parts");
    print_all("real bands", &all);
    Ok(())
}

fn print_all(bands: &str, all: &[Times]) {
    for (row, (work, _)) in all[0].iter().enumerate() {
        let mut seconds: Vec<f64> = all.iter().map(|times| times[row].1).collect();
        seconds.sort_by(f64::total_cmp);
        print(&format!("{} {bands}: {work}, the median", all.len()), 1e3 * seconds[all.len() / 2], "ms");
        print("  the slowest", 1e3 * seconds[all.len() - 1], "ms");
    }
}

fn times(preset: Preset) -> Result<Times> {
    let map = preset.motifs.clone().context("a band has a map")?;
    let (source, controls) = (&map.sources()[0], Controls::default());
    let between = (0..map.lattice().node_count()).find(|&node| map.source_at(node).is_none());
    let [x, y] = map.lattice().flat_place(between.context("a map has room")?);
    let (session, status) = playing(preset.clone(), &controls.with(Control::X, x).with(Control::Y, y))?;

    let motif = map.band(source.node).motifs().last().context("a source has notes")?;
    let mut notes: Vec<ClipNote> = motif.played().map(ClipNote::from).collect();
    notes[0].pitch += 2;
    let place = map.lattice().flat_place(source.node);
    let change_note = || Ok(Job::edit_notes(source.name.clone(), place, motif.role(), notes.clone()));
    let keep = || Job::keep(&session.program(), &status).map_err(anyhow::Error::msg);
    let store_scene = |preset: &mut Preset| preset.scenes[7] = Some(Scene::of("Scene", &controls, None));
    let saved = preset.to_bytes();
    let restore = || {
        let (engine, session) = Session::new(Program::of_default_preset(), SAMPLE_RATE);
        session.restore(Preset::from_bytes(&saved).map(|preset| (preset, Memory::default())), controls);
        (engine, session)
    };
    Ok(vec![
        ("keep a motif", job_seconds(&session, keep)?),
        ("change a note", job_seconds(&session, change_note)?),
        ("rename a source", job_seconds(&session, || Ok(Job::rename_motif(&source.name, "Renamed")))?),
        ("store a scene", best_seconds(3, || session.edit("Store scene", store_scene))),
        ("undo", best_seconds(3, || session.travel(Direction::Undo, &controls))),
        ("save", best_seconds(3, || session.preset().to_bytes())),
        ("make an instance and restore it", best_seconds(3, restore)),
    ])
}

/// An instance that has played a block.
pub fn playing(preset: Preset, controls: &Controls) -> Result<(Arc<Session>, Status)> {
    let (mut engine, session) = Session::new(preset, SAMPLE_RATE);
    let transport = Transport::steady(120.0, 0, SAMPLE_RATE.into());
    engine.process(&Block { audio: &[0.0; 64], transport, controls, midi: &[] }, &mut [], &mut |_| true);
    let status = session.remote().status().context("an engine that has played has a status")?;
    Ok((session, status))
}

pub fn job_seconds(session: &Session, job: impl Fn() -> Result<Job>) -> Result<f64> {
    edit_seconds(session, || job().map(|job| session.run(job)))
}

/// The best of three, from `begin` until its edit is made. Each is undone.
pub fn edit_seconds(session: &Session, begin: impl Fn() -> Result<()>) -> Result<f64> {
    let mut best = f64::INFINITY;
    for _ in 0..3 {
        let (edits, mut begun) = (session.edits(), Ok(()));
        best = best.min(best_seconds(1, || {
            begun = begin();
            while session.work().is_some() {
                std::thread::sleep(Duration::from_millis(1));
            }
        }));
        begun?;
        ensure!(session.edits() > edits, "nothing was changed: {:?}", session.notice());
        session.travel(Direction::Undo, &Controls::default());
    }
    Ok(best)
}
