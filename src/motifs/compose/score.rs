//! The sources of a band, part by part.

use std::sync::Arc;

use super::blend::Blend;
use super::form::KICK_LANE;
use super::pattern::{Palette, Pattern};
use crate::motifs::Clip;
use crate::music::Role;
use crate::tonal::Chart;

pub(super) struct Score {
    /// From the drums up.
    pub parts: Vec<Part>,
    /// For each source.
    pub charts: Vec<Arc<Chart>>,
}

pub(super) struct Part {
    pub role: Role,
    /// Of the sources in which it plays.
    pub palette: Palette,
    /// For each source, its index in the palette unless the part rests.
    indices: Vec<Option<usize>>,
}

impl Score {
    /// The clips of each source have one chart, and all have one metre and length.
    pub fn new(sources: &[Vec<Clip>]) -> Self {
        let chart = |clips: &Vec<Clip>| {
            let pitched = clips.iter().filter(|clip| clip.role != Role::Drums).flat_map(|clip| &clip.notes);
            let Chart { key, progression } = clips[0].chart.clone();
            Arc::new(Chart { key: key.inflected(pitched.map(|note| note.pitch)), progression })
        };
        let charts: Vec<Arc<Chart>> = sources.iter().map(chart).collect();
        let part = |role: Role| {
            let (mut clips, mut indices) = (Vec::new(), Vec::new());
            for (source, chart) in sources.iter().zip(&charts) {
                let clip = source.iter().find(|clip| clip.role == role);
                indices.push(clip.map(|_| clips.len()));
                clips.extend(clip.map(|clip| (clip, chart)));
            }
            (!clips.is_empty()).then(|| Part { role, palette: Palette::new(&clips), indices })
        };
        let mut parts: Vec<Part> = Role::ALL.into_iter().filter_map(part).collect();
        if let [drums @ Part { role: Role::Drums, .. }, bass @ Part { role: Role::Bass, .. }, ..] =
            &mut parts[..]
        {
            for (source, index) in bass.indices.iter().enumerate() {
                let Some((index, kit)) = index.zip(drums.pattern(source)) else { continue };
                let kicks = &kit.cells[KICK_LANE * drums.palette.grid.cells_per_lane()..];
                for (cell, kick) in bass.palette.patterns[index].cells.iter_mut().zip(kicks) {
                    cell.kicks = kick.steps();
                }
            }
        }
        Self { parts, charts }
    }

    pub fn part(&self, role: Role) -> Option<&Part> {
        self.parts.iter().find(|part| part.role == role)
    }

    /// The parts that play in a source.
    pub fn roles_in(&self, source: usize) -> Vec<Role> {
        self.parts.iter().filter(|part| part.pattern(source).is_some()).map(|part| part.role).collect()
    }
}

impl Part {
    /// What it plays in a source, unless it rests.
    pub fn pattern(&self, source: usize) -> Option<&Pattern> {
        Some(&self.palette.patterns[self.index(source)?])
    }

    pub fn index(&self, source: usize) -> Option<usize> {
        self.indices[source]
    }

    /// The shares of the sources in which it plays. A part comes and goes whole, so it rests where the
    /// leader's does.
    pub fn blend(&self, all: &Blend) -> Option<Blend> {
        self.index(all.leader())?;
        Some(Blend::new(all.0.iter().filter_map(|&(source, share)| Some((self.index(source)?, share)))))
    }
}
