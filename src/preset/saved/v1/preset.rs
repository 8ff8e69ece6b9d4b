//! The whole preset, with its scenes, path and links.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::controls::{ControlId, Settings};
use super::motifs::MotifMap;
use super::sounds::SoundMap;
use super::tonal::ChordNet;
use crate::preset;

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
