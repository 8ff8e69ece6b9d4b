//! Loading presets into a session, and saving them from one.

use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};

use super::{Notice, Session};
use crate::controls::{Control, Controls, Settings};
use crate::engine::Cue;
use crate::files::{self, FileError, midi};
use crate::music::{Role, Take};
use crate::preset::factory::Factory;
use crate::preset::{EXTENSION, HOLDING, Preset, Scene};

/// These belong to the moment on stage or to this track, and no preset moves them.
const UNSAVED: [Control; 8] = [
    Control::Send,
    Control::Tap,
    Control::One,
    Control::Preview,
    Control::PreviewLevel,
    Control::FreeRun,
    Control::Bypass,
    Control::Panic,
];
/// Besides what a scene holds, these mean nothing on another motif map.
const OF_THE_MOTIF_MAP: [Control; 7] = [
    Control::Scene,
    Control::Chain,
    Control::Path,
    Control::PathBars,
    Control::Freeze,
    Control::RhythmLock,
    Control::PitchLock,
];

/// The folder of the user's own presets.
#[derive(Debug, Clone)]
pub struct Shelf(pub PathBuf);

impl Shelf {
    pub fn of_this_user() -> Self {
        Self(dirs::data_dir().unwrap_or_default().join("Tonotope").join("Presets"))
    }

    pub fn files(&self) -> Vec<PathBuf> {
        files::find(&self.0, &[EXTENSION]).unwrap_or_default().files
    }

    /// Where a preset of this name is kept.
    pub fn path_for(&self, name: &str) -> PathBuf {
        self.0.join(file_name(name, EXTENSION))
    }

    /// Where the files lie that were dragged out. They stay, since a DAW may go on referring to one.
    pub fn dragged(&self) -> PathBuf {
        self.0.with_file_name("Dragged")
    }

    /// Writes a file to be dragged, in a folder that no other take shares.
    pub fn write_for_drag(&self, name: &str, take: &Take) -> Result<PathBuf, FileError> {
        let mut hasher = DefaultHasher::new();
        hasher.write(&take.to_bytes());
        let folder = self.dragged().join(format!("{:016x}", hasher.finish()));
        std::fs::create_dir_all(&folder).map_err(|error| FileError::new(&folder, error))?;
        let path = folder.join(file_name(name, midi::EXTENSIONS[0]));
        take.save(&path).map(|()| path)
    }
}

/// What some system forbids in a file's name becomes a dash.
fn file_name(name: &str, extension: &str) -> String {
    let stem = name.replace(|letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter), "-");
    format!("{}.{extension}", stem.trim_start_matches('.'))
}

/// Each `load` returns the controls that its caller is to move, from where they are in `controls`.
impl Session {
    /// Takes the factory preset's map, and keeps the other one.
    pub fn load_factory(&self, factory: &Factory, controls: &Controls) -> Settings {
        let loaded = factory.preset();
        // The key is the song's, whichever band plays it.
        let is_key = |control: &Control| matches!(control, Control::Key | Control::Scale);
        // In a duet, a muted part is the musician's own.
        let is_own_part =
            |control: &Control| controls.is_duet() && Role::ALL.map(Control::state_of).contains(control);
        let of_scenes = Scene::CONTROLS.iter().filter(|control| !is_key(control) && !is_own_part(control));
        let reset = of_scenes.chain(&OF_THE_MOTIF_MAP).filter(|_| loaded.motifs.is_some());
        let settings = settings_of(&loaded.controls(), reset.chain(loaded.settings.keys()));
        self.replace(&format!("Load {}", factory.name), &settings, controls, |preset| {
            let keeps_name = loaded.motifs.is_none() && preset.motifs.is_some();
            let name = if keeps_name { preset.name.clone() } else { factory.name.to_owned() };
            *preset = Preset { name, ..std::mem::take(preset).combined_with(loaded) };
        });
        settings
    }

    /// Takes all of the file. MIDI learn belongs to the rig, so the file only adds to it.
    pub fn load(&self, path: &Path, controls: &Controls) -> Settings {
        let loaded = match Preset::load(path) {
            Ok(loaded) => Preset { name: files::stem(path), ..loaded },
            Err(error) => {
                self.tell(Notice::problem("The preset was not loaded", error));
                return Settings::new();
            }
        };
        let settings = settings_of(&loaded.controls(), Control::ALL.iter());
        let holds = loaded.holds;
        self.replace(&format!("Load {}", loaded.name), &settings, controls, |preset| {
            let rig = std::mem::replace(preset, loaded).learnt;
            preset.learnt = rig.into_iter().chain(std::mem::take(&mut preset.learnt)).collect();
        });
        self.remote().hold(holds);
        settings
    }

    /// Writes the maps and `controls` to `path`, unless a file there cannot be read.
    pub fn save(&self, path: &Path, controls: &Controls) {
        let name = files::stem(path);
        let write = || {
            Preset::load_or_new(path)?;
            std::fs::create_dir_all(path.parent().unwrap_or(path))
                .map_err(|error| FileError::new(path, error))?;
            Preset { name: name.clone(), ..self.as_heard(controls) }.save(path)
        };
        match write() {
            Err(error) => self.tell(Notice::problem("The preset was not saved; choose another name", error)),
            Ok(()) => {
                self.tell(Notice::Done(format!("Saved {}", path.display())));
                if self.program().preset().name != name {
                    self.edit("Name preset", |preset| preset.name = name);
                }
            }
        }
    }

    /// The preset with settings that give back what is heard, whoever moved each control last.
    fn as_heard(&self, controls: &Controls) -> Preset {
        let (mut preset, mut controls) = (self.preset(), *controls);
        if let Some(status) = self.remote().status() {
            let is_whole = |&index: &usize| {
                let mut settings = preset.scenes[index].iter().flat_map(|scene| &scene.settings);
                settings.all(|(&control, &value)| controls[control] == value)
                    && !status.overrides.off_scene_chords
            };
            let scene = status.next_scene.or(status.overrides.scene.filter(is_whole));
            controls.set(Control::Scene, scene.map_or(0.0, |index| index as f32 + 1.0));
            if scene.is_none() && status.cue == Cue::Off {
                preset.progression = preset.progression_under(status.overrides.chords_scene()).cloned();
            }
            if !status.overrides.allows_path() {
                controls.set(Control::Path, 0.0);
            }
        }
        let mut holds = self.remote().memory().holds;
        holds
            .iter_mut()
            .zip(HOLDING)
            .for_each(|(held, holding)| *held = held.filter(|_| holding.is_on(&controls)));
        Preset { settings: settings_of(&controls, Control::ALL.iter()), holds, ..preset }
    }
}

fn settings_of<'a>(controls: &Controls, which: impl Iterator<Item = &'a Control>) -> Settings {
    which.filter(|control| !UNSAVED.contains(control)).map(|&control| (control, controls[control])).collect()
}
