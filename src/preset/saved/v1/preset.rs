//! The whole preset, with its scenes, path and links.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::controls::{ControlId, Settings};
use super::motifs::MotifMap;
use super::sounds::SoundMap;
use super::tonal::ChordNet;
use crate::preset::{self, PresetError};

#[derive(Serialize, Deserialize)]
pub struct Preset {
    pub name: String,
    pub sounds: Option<SoundMap>,
    pub motifs: Option<MotifMap>,
    pub links: Vec<Link>,
    pub path: Option<Route>,
    pub scenes: [Option<Scene>; 8],
    pub settings: Settings,
    pub learnt: BTreeMap<u8, ControlId>,
    pub chords: Option<ChordNet>,
}

#[derive(Serialize, Deserialize)]
pub struct Scene {
    pub name: String,
    pub settings: Settings,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Route {
    Drawn(Vec<[f32; 2]>),
    Sources(Vec<String>),
}

#[derive(Serialize, Deserialize)]
pub struct Link {
    pub sound: String,
    pub place: [f32; 2],
}

impl From<&preset::Preset> for Preset {
    fn from(preset: &preset::Preset) -> Self {
        Self {
            name: preset.name.clone(),
            sounds: preset.sounds.as_deref().map(Into::into),
            motifs: preset.motifs.as_deref().map(Into::into),
            links: preset.links.iter().map(Into::into).collect(),
            path: preset.path.as_ref().map(Into::into),
            scenes: preset.scenes.each_ref().map(|scene| scene.as_ref().map(Into::into)),
            settings: (&preset.settings).into(),
            learnt: preset.learnt.iter().map(|(&cc, &control)| (cc, control.into())).collect(),
            chords: preset.chords.as_deref().map(Into::into),
        }
    }
}

impl TryFrom<Preset> for preset::Preset {
    type Error = PresetError;

    /// Controls come first, since what looks like damage in a newer release's maps may be none.
    fn try_from(saved: Preset) -> Result<Self, PresetError> {
        let mut scenes = [const { None }; preset::SCENES];
        for (slot, scene) in scenes.iter_mut().zip(saved.scenes) {
            *slot = scene.map(TryInto::try_into).transpose()?;
        }
        let learnt = saved.learnt.into_iter().map(|(cc, id)| Ok((cc, id.try_into()?)));
        Ok(Self {
            name: saved.name,
            scenes,
            settings: saved.settings.try_into()?,
            learnt: learnt.collect::<Result<_, PresetError>>()?,
            sounds: saved.sounds.map(TryInto::try_into).transpose()?.map(Arc::new),
            motifs: saved.motifs.map(TryInto::try_into).transpose()?.map(Arc::new),
            chords: saved.chords.map(TryInto::try_into).transpose()?.map(Arc::new),
            links: saved.links.into_iter().map(Into::into).collect(),
            path: saved.path.map(Into::into),
        })
    }
}

impl From<&preset::Scene> for Scene {
    fn from(scene: &preset::Scene) -> Self {
        Self { name: scene.name.clone(), settings: (&scene.settings).into() }
    }
}

impl TryFrom<Scene> for preset::Scene {
    type Error = PresetError;

    fn try_from(Scene { name, settings }: Scene) -> Result<Self, PresetError> {
        Ok(Self { name, settings: settings.try_into()? })
    }
}

impl From<&preset::Route> for Route {
    fn from(route: &preset::Route) -> Self {
        match route {
            preset::Route::Drawn(points) => Self::Drawn(points.clone()),
            preset::Route::Sources(names) => Self::Sources(names.clone()),
        }
    }
}

impl From<Route> for preset::Route {
    fn from(route: Route) -> Self {
        match route {
            Route::Drawn(points) => Self::Drawn(points),
            Route::Sources(names) => Self::Sources(names),
        }
    }
}

impl From<&preset::Link> for Link {
    fn from(link: &preset::Link) -> Self {
        Self { sound: link.sound.clone(), place: link.place }
    }
}

impl From<Link> for preset::Link {
    fn from(Link { sound, place }: Link) -> Self {
        Self { sound, place }
    }
}
