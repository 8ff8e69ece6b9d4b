//! A motif map whose sources and nodes each have up to four parts, a key and chords.

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::tonal::Chart;
use crate::motifs::{self, Lineup};
use crate::preset::PresetError;
use crate::preset::saved::v1::motifs::{ClipNote, Metre, Motif, Options};
use crate::preset::saved::v1::som::Lattice;
use crate::preset::saved::v1::tonal::Key;
use crate::{music, tonal};

#[derive(Serialize, Deserialize)]
pub struct MotifMap {
    pub lattice: Lattice,
    pub metre: Metre,
    pub bars: usize,
    pub key: Key,
    pub options: Options,
    pub sources: Vec<Source>,
    /// Those of the nodes, each once.
    pub charts: Vec<Chart>,
    pub nodes: Vec<Node>,
    /// Its nodes were composed by format 1.
    pub mixes_harmonies: bool,
    /// Those that its clips came from. Only a project has them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<ClipFile>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Drums,
    Bass,
    Chords,
    Lead,
}

#[derive(Serialize, Deserialize)]
pub struct Source {
    pub name: String,
    pub node: usize,
    pub clips: Vec<Clip>,
    /// Its parts were written together, so those that it lacks rest and are not filled in.
    pub is_written: bool,
    /// The steps and pitches that come before and after it in its song.
    pub context: Option<[Vec<(usize, u8)>; 2]>,
}

#[derive(Serialize, Deserialize)]
pub struct Clip {
    pub name: String,
    pub role: Role,
    pub bars: usize,
    pub chart: Chart,
    pub notes: Vec<ClipNote>,
    pub keyswitches: Vec<ClipNote>,
    /// It is a copy of another source's.
    pub is_borrowed: bool,
    /// An index into `files`, and its first bar there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<(usize, u32)>,
}

#[derive(Serialize, Deserialize)]
pub struct ClipFile {
    pub name: String,
    /// In Base64.
    pub bytes: String,
    /// The first bar that was taken, and how many.
    pub taken: (usize, usize),
    /// What it is read with, in place of a guess.
    pub role: Option<Role>,
    pub key: Option<Key>,
    pub first_bar: Option<usize>,
    pub bars: Option<usize>,
    /// If there are any, only these parts, and only these tracks for them.
    pub roles: Vec<Role>,
    pub tracks: Vec<(Role, String)>,
}

#[derive(Serialize, Deserialize)]
pub struct Node {
    /// An index into `charts`.
    pub chart: usize,
    /// Those that do not rest. Keyswitches are in lane 127.
    pub parts: BTreeMap<Role, Motif>,
}

impl From<&motifs::MotifMap> for MotifMap {
    fn from(motifs::MotifMap { contents: map, .. }: &motifs::MotifMap) -> Self {
        let mut charts: Vec<Arc<tonal::Chart>> = Vec::new();
        let mut files = Vec::new();
        let node = |band: &motifs::Band| {
            let chart = charts.iter().position(|known| known == band.chart()).unwrap_or(charts.len());
            if chart == charts.len() {
                charts.push(band.chart().clone());
            }
            Node { chart, parts: band.motifs().map(|motif| (motif.role().into(), motif.into())).collect() }
        };
        Self {
            lattice: map.lattice.into(),
            metre: map.metre.into(),
            bars: map.bars,
            key: map.key.into(),
            options: map.options.into(),
            sources: map.sources.iter().map(|source| Source::of(source, &mut files)).collect(),
            files: files.into_iter().map(Into::into).collect(),
            nodes: map.bands.iter().map(node).collect(),
            charts: charts.iter().map(|chart| (&**chart).into()).collect(),
            mixes_harmonies: map.mixes_harmonies,
        }
    }
}

impl TryFrom<MotifMap> for motifs::MotifMap {
    type Error = PresetError;

    fn try_from(saved: MotifMap) -> Result<Self, PresetError> {
        let metre = saved.metre.into();
        let charts = saved.charts.into_iter().map(|chart| tonal::Chart::try_from(chart).map(Arc::new));
        let charts = charts.collect::<Result<Vec<_>, _>>()?;
        let band = |Node { chart, parts }| {
            let chart =
                charts.get(chart).ok_or_else(|| PresetError::damaged("a node's chords are missing"))?;
            let parts = parts.into_iter().map(|(role, motif)| Ok((role, motif.try_into()?)));
            let mut parts = parts.collect::<Result<BTreeMap<_, _>, PresetError>>()?;
            Ok(motifs::Band::new(chart, |role| parts.remove(&role.into()).unwrap_or_default()))
        };
        let files = saved.files.into_iter().map(|file| file.try_into().map(Arc::new));
        let files: Vec<Arc<motifs::ClipFile>> = files.collect::<Result<_, PresetError>>()?;
        let clip = |Clip { name, role, bars, chart, notes, keyswitches, is_borrowed, excerpt }| {
            let excerpt = excerpt.and_then(|(file, first_bar): (usize, u32)| {
                Some(motifs::Excerpt { file: files.get(file)?.clone(), first_bar: first_bar as usize })
            });
            let [notes, keyswitches] =
                [notes, keyswitches].map(|notes: Vec<_>| notes.into_iter().map(Into::into).collect());
            let clip = motifs::Clip::charted(&name, role.into(), metre, bars, notes, chart.try_into()?);
            Ok(motifs::Clip { keyswitches, is_borrowed, excerpt, ..clip })
        };
        let source = |Source { name, node, clips, is_written, context }| {
            let clips = clips.into_iter().map(clip).collect::<Result<_, PresetError>>()?;
            let lineup = if is_written { Lineup::Written } else { Lineup::Open };
            let section = motifs::Section { lineup, context, ..motifs::Section::new(&name, clips) };
            Ok(motifs::Source { name, node, section })
        };
        let contents = motifs::Contents {
            lattice: saved.lattice.try_into()?,
            metre,
            bars: saved.bars,
            key: saved.key.try_into()?,
            options: saved.options.into(),
            sources: saved.sources.into_iter().map(source).collect::<Result<_, PresetError>>()?,
            bands: saved.nodes.into_iter().map(band).collect::<Result<_, PresetError>>()?,
            mixes_harmonies: saved.mixes_harmonies,
        };
        contents.try_into().map_err(PresetError::damaged)
    }
}

impl Source {
    /// Adds its files to those that are known.
    fn of<'a>(
        motifs::Source { name, node, section }: &'a motifs::Source,
        files: &mut Vec<&'a motifs::ClipFile>,
    ) -> Self {
        let mut excerpt = |motifs::Excerpt { file, first_bar }: &'a motifs::Excerpt| {
            let index = files.iter().position(|known| known.is_same(file)).unwrap_or(files.len());
            if index == files.len() {
                files.push(file);
            }
            (index, *first_bar as u32)
        };
        let clip = |clip: &'a motifs::Clip| Clip {
            excerpt: clip.excerpt.as_ref().map(&mut excerpt),
            name: clip.name.clone(),
            role: clip.role.into(),
            bars: clip.bars,
            chart: (&clip.chart).into(),
            notes: clip.notes.iter().map(Into::into).collect(),
            keyswitches: clip.keyswitches.iter().map(Into::into).collect(),
            is_borrowed: clip.is_borrowed,
        };
        Self {
            name: name.clone(),
            node: *node,
            clips: section.clips.iter().map(clip).collect(),
            is_written: section.lineup == Lineup::Written,
            context: section.context.clone(),
        }
    }
}

impl From<&motifs::ClipFile> for ClipFile {
    fn from(file: &motifs::ClipFile) -> Self {
        let motifs::Corrections { role, key, first_bar, bars, .. } = file.corrections;
        Self {
            name: file.name.clone(),
            bytes: BASE64_STANDARD.encode(&file.bytes),
            taken: (file.first_bar, file.bars),
            role: role.map(Into::into),
            key: key.map(Into::into),
            first_bar,
            bars,
            roles: file.choice.roles.iter().map(|&role| role.into()).collect(),
            tracks: file.choice.tracks.iter().map(|(role, name)| ((*role).into(), name.clone())).collect(),
        }
    }
}

impl TryFrom<ClipFile> for motifs::ClipFile {
    type Error = PresetError;

    fn try_from(
        ClipFile { name, bytes, taken, role, key, first_bar, bars, roles, tracks }: ClipFile,
    ) -> Result<Self, PresetError> {
        let (role, key) = (role.map(Into::into), key.map(TryInto::try_into).transpose()?);
        Ok(Self {
            name,
            bytes: BASE64_STANDARD.decode(bytes).map_err(PresetError::damaged)?.into(),
            corrections: motifs::Corrections { role, key, first_bar, bars, ..Default::default() },
            choice: motifs::PartChoice {
                roles: roles.into_iter().map(Into::into).collect(),
                tracks: tracks.into_iter().map(|(role, name)| (role.into(), name)).collect(),
            },
            first_bar: taken.0,
            bars: taken.1,
        })
    }
}

impl From<music::Role> for Role {
    fn from(role: music::Role) -> Self {
        match role {
            music::Role::Drums => Self::Drums,
            music::Role::Bass => Self::Bass,
            music::Role::Chords => Self::Chords,
            music::Role::Lead => Self::Lead,
        }
    }
}

impl From<Role> for music::Role {
    fn from(role: Role) -> Self {
        match role {
            Role::Drums => Self::Drums,
            Role::Bass => Self::Bass,
            Role::Chords => Self::Chords,
            Role::Lead => Self::Lead,
        }
    }
}
