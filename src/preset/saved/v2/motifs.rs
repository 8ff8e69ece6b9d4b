//! A motif map whose sources and nodes each have a role, a key and chords.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::tonal::Chart;
use crate::preset::PresetError;
use crate::preset::saved::v1::motifs::{ClipNote, Metre, Motif, Options};
use crate::preset::saved::v1::som::Lattice;
use crate::preset::saved::v1::tonal::Key;
use crate::{motifs, music, tonal};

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

#[derive(Serialize, Deserialize)]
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
    pub role: Role,
    pub bars: usize,
    pub chart: Chart,
    pub notes: Vec<ClipNote>,
    pub keyswitches: Vec<ClipNote>,
    /// The steps and pitches that come before and after it in its song.
    pub context: Option<[Vec<(usize, u8)>; 2]>,
}

#[derive(Serialize, Deserialize)]
pub struct Node {
    pub role: Role,
    /// An index into `charts`.
    pub chart: usize,
    /// Keyswitches are in lane 127.
    pub notes: Motif,
}

impl From<&motifs::MotifMap> for MotifMap {
    fn from(motifs::MotifMap(map): &motifs::MotifMap) -> Self {
        let mut charts: Vec<Arc<tonal::Chart>> = Vec::new();
        let node = |motif: &motifs::Motif| {
            let chart = charts.iter().position(|known| known == motif.chart()).unwrap_or(charts.len());
            if chart == charts.len() {
                charts.push(motif.chart().clone());
            }
            Node { role: motif.role().into(), chart, notes: motif.into() }
        };
        Self {
            lattice: map.lattice.into(),
            metre: map.metre.into(),
            bars: map.bars,
            key: map.key.into(),
            options: map.options.into(),
            sources: map.sources.iter().map(Into::into).collect(),
            nodes: map.motifs.iter().map(node).collect(),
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
        let motif = |Node { role, chart, notes }| {
            let chart =
                charts.get(chart).ok_or_else(|| PresetError::damaged("a motif's chords are missing"))?;
            Ok(motifs::Motif::new(notes.try_into()?, role.into(), chart.clone()))
        };
        let source = |Source { name, node, role, bars, chart, notes, keyswitches, context }| {
            let [notes, keyswitches] =
                [notes, keyswitches].map(|notes: Vec<_>| notes.into_iter().map(Into::into).collect());
            let clip = motifs::Clip::charted("", role.into(), metre, bars, notes, chart.try_into()?);
            Ok(motifs::Source { name, node, clip: motifs::Clip { keyswitches, context, ..clip } })
        };
        let contents = motifs::Contents {
            lattice: saved.lattice.try_into()?,
            metre,
            bars: saved.bars,
            key: saved.key.try_into()?,
            options: saved.options.into(),
            sources: saved.sources.into_iter().map(source).collect::<Result<_, PresetError>>()?,
            motifs: saved.nodes.into_iter().map(motif).collect::<Result<_, PresetError>>()?,
            mixes_harmonies: saved.mixes_harmonies,
        };
        contents.try_into().map_err(PresetError::damaged)
    }
}

impl From<&motifs::Source> for Source {
    fn from(motifs::Source { name, node, clip }: &motifs::Source) -> Self {
        Self {
            name: name.clone(),
            node: *node,
            role: clip.role.into(),
            bars: clip.bars,
            chart: (&clip.chart).into(),
            notes: clip.notes.iter().map(Into::into).collect(),
            keyswitches: clip.keyswitches.iter().map(Into::into).collect(),
            context: clip.context.clone(),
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
