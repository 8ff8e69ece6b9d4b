//! A motif map whose sources and nodes each have up to four parts, a key and chords.

use std::collections::BTreeMap;
use std::sync::Arc;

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
            sources: map.sources.iter().map(Into::into).collect(),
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
        let clip = |Clip { name, role, bars, chart, notes, keyswitches, is_borrowed }| {
            let [notes, keyswitches] =
                [notes, keyswitches].map(|notes: Vec<_>| notes.into_iter().map(Into::into).collect());
            let clip = motifs::Clip::charted(&name, role.into(), metre, bars, notes, chart.try_into()?);
            Ok(motifs::Clip { keyswitches, is_borrowed, ..clip })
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

impl From<&motifs::Source> for Source {
    fn from(motifs::Source { name, node, section }: &motifs::Source) -> Self {
        let clip = |clip: &motifs::Clip| Clip {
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
