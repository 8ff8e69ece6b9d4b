//! The factory motif maps, each trained from a score in `scores`.
//!
//! A score has one `HEAD: TEXT` a line. The heads are `name`, `role`, `bars`, `gap` (in beats), `over` (the chords of
//! the motifs after it, where their notes do not tell them), `chord NAME`
//! and `drum NAME` (pitches), `motif NAME` (see [`super::notation`]), `set` (`id=value` for controls),
//! `scene NAME` (a motif, or two to lie between, then `;` and controls) and `path` (motifs). The
//! first motif lies at the centre, where the puck starts.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use tonotope::controls::{Control, Settings};
use tonotope::files;
use tonotope::motifs::{self, Clip, MotifMap, Options};
use tonotope::music::{Metre, Role};
use tonotope::preset::{Preset, Route, SCENES, Scene};
use tonotope::som::Progress;
use tonotope::tonal::{Chart, Key, Scale};

use super::notation::{Notation, pitch};

/// One Key control then puts all of them in one key.
const KEY: Key = Key { tonic: 9, scale: Scale::MINOR };

pub fn write() -> Result<()> {
    for score in files::find(&crate::root().join("xtask/src/presets/scores"), &["txt"])?.files {
        let preset = compose(&score).with_context(|| score.display().to_string())?;
        preset.save(&crate::root().join(format!("presets/{}.tonotope", files::stem(&score))))?;
    }
    Ok(())
}

fn compose(score: &Path) -> Result<Preset> {
    let (mut preset, mut notation) = (Preset::default(), Notation::default());
    let (mut clips, mut scenes, mut role, mut bars) = (Vec::new(), Vec::new(), Role::Drums, 2);
    let mut over = None;
    let score = std::fs::read_to_string(score)?;
    for line in score.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (head, text) = line.split_once(": ").with_context(|| format!("no colon in {line}"))?;
        match head.split_once(' ').unwrap_or((head, "")) {
            ("name", _) => preset.name = text.to_owned(),
            ("bars", _) => bars = text.parse()?,
            ("role", _) => role = clap::ValueEnum::from_str(text, false).map_err(anyhow::Error::msg)?,
            ("over", _) => over = Some(Chart { key: KEY, progression: text.parse()? }),
            ("gap", _) => notation.gap_beats = text.parse()?,
            ("set", _) => preset.settings = settings(text)?,
            ("path", _) => preset.path = Some(Route::Sources(text.split(", ").map(str::to_owned).collect())),
            ("scene", name) => scenes.push((name, text)),
            ("chord" | "drum", name) => {
                notation.strokes.insert(name.to_owned(), text.split(' ').map(pitch).collect::<Result<_>>()?);
            }
            ("motif", name) => {
                let notes = notation.notes(text, 4 * bars).context(name.to_owned())?;
                clips.push(match over.clone() {
                    Some(chart) => Clip::charted(name, role, Metre::COMMON, bars, notes, chart),
                    None => Clip::new(name, role, Metre::COMMON, bars, notes).read_as(role, KEY),
                });
            }
            _ => bail!("{head} is not a head"),
        }
    }
    clips.first_mut().context("no motifs")?.place = Some([0.5; 2]);
    let trained = motifs::train(&clips, &Options::default(), None, &Progress::default())?;
    ensure!(trained.left_out.is_empty(), "left out {:?}", trained.left_out);
    ensure!(scenes.len() == SCENES, "a preset has {SCENES} scenes");
    for (index, (name, text)) in scenes.into_iter().enumerate() {
        preset.scenes[index] = Some(scene(name, text, &preset, &trained.map)?);
    }
    if let Some(Route::Sources(names)) = &preset.path {
        names.iter().try_for_each(|name| place(&trained.map, name).map(drop))?;
    }
    Ok(preset.with_motifs(Some(Arc::new(trained.map))))
}

fn scene(name: &str, text: &str, preset: &Preset, map: &MotifMap) -> Result<Scene> {
    let (motifs, changes) = text.split_once(';').unwrap_or((text, ""));
    let places = motifs.split(", ").map(|name| place(map, name)).collect::<Result<Vec<_>>>()?;
    let [x, y] = [0, 1].map(|axis| places.iter().map(|place| place[axis]).sum::<f32>() / places.len() as f32);
    let mut controls = preset.controls().with(Control::X, x).with(Control::Y, y);
    settings(changes)?.into_iter().for_each(|(control, value)| controls.set(control, value));
    Ok(Scene::of(name, &controls))
}

fn place(map: &MotifMap, name: &str) -> Result<[f32; 3]> {
    let source = map.source_named(name).with_context(|| format!("no motif is named {name}"))?;
    Ok(map.lattice().place(map.sources()[source].node))
}

fn settings(text: &str) -> Result<Settings> {
    let setting = |setting: &str| {
        let (id, value) = setting.split_once('=')?;
        let control = Control::from_id(id)?;
        Some((control, control.spec().range.parse(value)?))
    };
    text.split_whitespace()
        .map(|word| setting(word).with_context(|| format!("{word} sets no control")))
        .collect()
}
