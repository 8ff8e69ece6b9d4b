//! The factory motif maps, each trained from a score in `scores`.
//!
//! A score has one `HEAD: TEXT` a line. The heads are `name`, `metre`, `bars`, `role`, `gap` (in beats), `over` (the
//! chords of what follows, where its notes do not tell them), `key`, `chord NAME` and `drum NAME` (pitches),
//! `motif NAME` (see [`super::notation`]), `set` (`id=value` for controls), `scene NAME` (a source, or two to lie
//! between, then `;` and controls), `chain`, `link SOUND` (a source) and `path` (sources).
//!
//! Each motif is a source, unless the score has `section NAME` lines, which list the motifs that play together.
//! The first source lies at the centre, where the puck starts.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use tonotope::controls::{Control, Settings};
use tonotope::files;
use tonotope::motifs::{self, Clip, MotifMap, Options, Section};
use tonotope::music::{Metre, Role};
use tonotope::preset::{Chain, Link, Preset, Route, SCENES, Scene};
use tonotope::som::{Place, Progress};
use tonotope::tonal::{Chart, Key, Scale};

use super::notation::{Notation, pitch};

/// Unless a score has its own.
const KEY: Key = Key { tonic: 9, scale: Scale::MINOR };

pub fn write() -> Result<()> {
    for score in files::find(&crate::root().join("xtask/src/presets/scores"), &["txt"])?.files {
        let preset = compose(&score).with_context(|| score.display().to_string())?;
        preset.save(&crate::root().join(format!("presets/{}.tonotope", files::stem(&score))))?;
    }
    Ok(())
}

/// The word that a line begins with, the name after it, and its text.
type Line<'a> = (&'a str, &'a str, &'a str);

fn compose(score: &Path) -> Result<Preset> {
    let score = std::fs::read_to_string(score)?;
    let lines = score.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
        let (head, text) = line.split_once(": ").with_context(|| format!("no colon in {line}"))?;
        let (word, name) = head.split_once(' ').unwrap_or((head, ""));
        Ok((word, name, text))
    });
    let is_music = |line: &Line| !["name", "set", "scene", "chain", "link", "path"].contains(&line.0);
    let (music, performance): (Vec<Line>, Vec<Line>) =
        lines.collect::<Result<Vec<_>>>()?.into_iter().partition(is_music);
    let mut sections = sections(&music)?;
    sections.first_mut().context("no motifs")?.place = Some([0.5; 2]);
    let trained = motifs::train(&sections, &Options::default(), None, &Progress::default())?;
    ensure!(trained.left_out.is_empty(), "left out {:?}", trained.left_out);
    Ok(performed(&performance, &trained.map)?.with_motifs(Some(Arc::new(trained.map))))
}

fn sections(lines: &[Line]) -> Result<Vec<Section>> {
    let (mut notation, mut clips, mut sections) = (Notation::default(), Vec::<Clip>::new(), Vec::new());
    let (mut role, mut bars, mut metre, mut key, mut over) = (Role::Drums, 2, Metre::COMMON, KEY, None);
    for &(word, name, text) in lines {
        match word {
            "bars" => bars = text.parse()?,
            "metre" => {
                let (numerator, denominator) = text.split_once('/').context("no stroke in the metre")?;
                metre = Metre { numerator: numerator.parse()?, denominator: denominator.parse()? };
            }
            "role" => role = clap::ValueEnum::from_str(text, false).map_err(anyhow::Error::msg)?,
            "key" => key = text.parse().map_err(anyhow::Error::msg)?,
            "over" => over = Some(Chart { key, progression: text.parse()? }),
            "gap" => notation.gap_beats = text.parse()?,
            "chord" | "drum" => {
                notation.strokes.insert(name.to_owned(), text.split(' ').map(pitch).collect::<Result<_>>()?);
            }
            "motif" => {
                let notes = notation.notes(text, bars, metre).context(name.to_owned())?;
                clips.push(match over.clone() {
                    Some(chart) => Clip::charted(name, role, metre, bars, notes, chart),
                    None => Clip::new(name, role, metre, bars, notes).read_as(role, key),
                });
            }
            "section" => {
                let chart = over.clone().context("a section needs chords to be over")?;
                let part = |motif: &str| {
                    let clip = clips
                        .iter()
                        .find(|clip| clip.name == motif)
                        .with_context(|| format!("no motif is named {motif}"))?;
                    Ok(Clip::charted(motif, clip.role(), metre, bars, clip.notes().to_vec(), chart.clone()))
                };
                sections.push(Section::new(name, text.split(", ").map(part).collect::<Result<_>>()?));
            }
            _ => bail!("{word} is not a head"),
        }
    }
    Ok(if sections.is_empty() { clips.into_iter().map(Section::from).collect() } else { sections })
}

/// All that is laid over the map.
fn performed(lines: &[Line], map: &MotifMap) -> Result<Preset> {
    let (mut preset, mut scenes) = (Preset::default(), 0..SCENES);
    for &(word, name, text) in lines {
        match word {
            "name" => preset.name = text.to_owned(),
            "set" => preset.settings = settings(text)?,
            "scene" => {
                let scene = scene(name, text, &preset, map)?;
                preset.scenes[scenes.next().context("too many scenes")?] = Some(scene);
            }
            "chain" => preset.chain = Chain::parse(text, &preset.scenes)?,
            "link" => preset.links.push(Link { sound: name.to_owned(), place: place(map, text)? }),
            _ => {
                text.split(", ").try_for_each(|name| place(map, name).map(drop))?;
                preset.path = Some(Route::Sources(text.split(", ").map(str::to_owned).collect()));
            }
        }
    }
    ensure!(scenes.is_empty(), "a preset has {SCENES} scenes");
    Ok(preset)
}

/// Key, chords and the parts' states are left to the musician, and in a band so is whether it follows them.
fn scene(name: &str, text: &str, preset: &Preset, map: &MotifMap) -> Result<Scene> {
    use Control::{Density, Follow, Glide, Octave, Swing, Variation, X, Y};
    let (sources, changes) = text.split_once(';').unwrap_or((text, ""));
    let places = sources.split(", ").map(|name| place(map, name)).collect::<Result<Vec<_>>>()?;
    let [x, y] = [0, 1].map(|axis| places.iter().map(|place| place[axis]).sum::<f32>() / places.len() as f32);
    let controls = preset.controls().with(X, x).with(Y, y);
    let of_a_line = [Follow, Octave, Swing, Glide].into_iter().filter(|_| map.lone_role().is_some());
    let held =
        [X, Y, Density, Variation].into_iter().chain(of_a_line).map(|control| (control, controls[control]));
    Ok(Scene::new(name, held.chain(settings(changes)?).collect()))
}

fn place(map: &MotifMap, name: &str) -> Result<Place> {
    let source = map.source_named(name).with_context(|| format!("no source is named {name}"))?;
    Ok(map.lattice().flat_place(map.sources()[source].node))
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
