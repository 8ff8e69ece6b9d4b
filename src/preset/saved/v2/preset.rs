//! The whole preset, with its scenes, path and links.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::memory::Holds;
use super::motifs::MotifMap;
use super::sounds::SoundMap;
use super::tonal::Progression;
use crate::preset::saved::v1;
use crate::preset::saved::v1::controls::{ControlId, Settings};
use crate::preset::saved::v1::preset::{Link, Route};
use crate::preset::saved::v1::tonal::ChordNet;
use crate::preset::{self, PresetError};

#[derive(Serialize, Deserialize)]
pub struct Preset {
    pub name: String,
    pub sounds: Option<SoundMap>,
    pub motifs: Option<MotifMap>,
    /// The maps that scenes were stored on, each once.
    pub earlier_maps: Vec<MotifMap>,
    pub links: Vec<Link>,
    pub path: Option<Route>,
    pub progression: Option<Progression>,
    pub scenes: [Option<Scene>; 8],
    /// The index of each scene, and its bars.
    pub chain: Vec<(usize, usize)>,
    pub settings: Settings,
    pub holds: Holds,
    pub learnt: BTreeMap<u8, ControlId>,
    pub chords: Option<ChordNet>,
}

#[derive(Serialize, Deserialize)]
pub struct Scene {
    pub name: String,
    pub settings: Settings,
    /// An index into `earlier_maps`.
    pub map: Option<usize>,
    pub chords: SceneChords,
    pub holds: Holds,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SceneChords {
    Presets,
    Own,
    Given(Progression),
}

impl TryFrom<v1::Preset> for Preset {
    type Error = PresetError;

    fn try_from(
        v1::Preset { name, sounds, motifs, links, path, scenes, settings, learnt, chords }: v1::Preset,
    ) -> Result<Self, PresetError> {
        let scene = |v1::preset::Scene { name, settings }| Scene {
            name,
            settings,
            map: None,
            chords: SceneChords::Presets,
            holds: Holds::default(),
        };
        let motifs = motifs.map(crate::motifs::MotifMap::try_from).transpose()?;
        Ok(Self {
            name,
            sounds: sounds.map(Into::into),
            motifs: motifs.as_ref().map(Into::into),
            progression: None,
            earlier_maps: Vec::new(),
            chain: Vec::new(),
            links,
            path,
            scenes: scenes.map(|slot| slot.map(scene)),
            settings,
            holds: Holds::default(),
            learnt,
            chords,
        })
    }
}

impl From<&preset::Preset> for Preset {
    fn from(preset: &preset::Preset) -> Self {
        let mut earlier_maps = Vec::new();
        let mut index_of = |map| {
            earlier_maps.iter().position(|known| Arc::ptr_eq(known, &map)).unwrap_or_else(|| {
                earlier_maps.push(map);
                earlier_maps.len() - 1
            })
        };
        let mut scene = |preset::Scene { name, settings, map, chords, holds }: &preset::Scene| Scene {
            name: name.clone(),
            settings: settings.into(),
            map: map.clone().map(&mut index_of),
            chords: match chords {
                preset::SceneChords::Presets => SceneChords::Presets,
                preset::SceneChords::Own => SceneChords::Own,
                preset::SceneChords::Given(progression) => SceneChords::Given(progression.into()),
            },
            holds: (*holds).into(),
        };
        Self {
            name: preset.name.clone(),
            sounds: preset.sounds.as_deref().map(Into::into),
            motifs: preset.motifs.as_deref().map(Into::into),
            scenes: preset.scenes.each_ref().map(|slot| slot.as_ref().map(&mut scene)),
            earlier_maps: earlier_maps.iter().map(|map| (&map.without_files()).into()).collect(),
            chain: preset.chain.passages().iter().map(|passage| (passage.scene, passage.bars)).collect(),
            links: preset.links.iter().map(Into::into).collect(),
            progression: preset.progression.as_ref().map(Into::into),
            path: preset.path.as_ref().map(Into::into),
            settings: (&preset.settings).into(),
            holds: preset.holds.into(),
            learnt: preset.learnt.iter().map(|(&cc, &control)| (cc, control.into())).collect(),
            chords: preset.chords.as_deref().map(Into::into),
        }
    }
}

impl TryFrom<Preset> for preset::Preset {
    type Error = PresetError;

    /// Controls come first, since what looks like damage in a newer release's maps may be none.
    fn try_from(saved: Preset) -> Result<Self, PresetError> {
        let settings = saved.settings.try_into()?;
        let learnt = saved.learnt.into_iter().map(|(cc, id)| Ok((cc, id.try_into()?)));
        let learnt = learnt.collect::<Result<_, PresetError>>()?;
        let earlier_maps = saved.earlier_maps.into_iter().map(|map| map.try_into().map(Arc::new));
        let earlier_maps = earlier_maps.collect::<Result<Vec<_>, _>>();
        let mut scenes = [const { None }; preset::SCENES];
        for (slot, scene) in scenes.iter_mut().zip(saved.scenes) {
            let Some(Scene { name, settings, map, chords, holds }) = scene else { continue };
            let settings = settings.try_into()?;
            let missing = || PresetError::damaged("a scene's map is missing");
            let stored_on = |index: usize| earlier_maps.clone()?.get(index).cloned().ok_or_else(missing);
            let chords = match chords {
                SceneChords::Presets => preset::SceneChords::Presets,
                SceneChords::Own => preset::SceneChords::Own,
                SceneChords::Given(progression) => preset::SceneChords::Given(progression.try_into()?),
            };
            let (map, holds) = (map.map(stored_on).transpose()?, holds.try_into()?);
            *slot = Some(preset::Scene { name, settings, map, chords, holds });
        }
        let passages = saved.chain.into_iter().map(|(scene, bars)| preset::Passage { scene, bars });
        Ok(Self {
            name: saved.name,
            scenes,
            chain: preset::Chain::new(passages.collect()).map_err(PresetError::damaged)?,
            settings,
            learnt,
            holds: saved.holds.try_into()?,
            sounds: saved.sounds.map(TryInto::try_into).transpose()?.map(Arc::new),
            motifs: saved.motifs.map(TryInto::try_into).transpose()?.map(Arc::new),
            chords: saved.chords.map(TryInto::try_into).transpose()?.map(Arc::new),
            links: saved.links.into_iter().map(Into::into).collect(),
            progression: saved.progression.map(TryInto::try_into).transpose()?,
            path: saved.path.map(Into::into),
        })
    }
}
