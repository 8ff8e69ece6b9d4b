//! What a node plays: a motif for each part, in one harmony.

use std::ops::Index;
use std::sync::Arc;

use super::{Motif, Note};
use crate::music::Role;
use crate::tonal::Chart;

/// A part that rests, or that the map does not have, has a motif with no notes.
#[derive(Debug, Clone, PartialEq)]
pub struct Band([Motif; Role::ALL.len()]);

impl Band {
    pub(crate) fn new(chart: &Arc<Chart>, mut notes: impl FnMut(Role) -> Vec<Note>) -> Self {
        Self(Role::ALL.map(|role| Motif::new(notes(role), role, chart.clone())))
    }

    /// A band of one.
    pub(crate) fn alone(role: Role, mut notes: Vec<Note>, chart: &Arc<Chart>) -> Self {
        Self::new(chart, |own| if own == role { std::mem::take(&mut notes) } else { Vec::new() })
    }

    /// The key and the chords of all its parts.
    pub fn chart(&self) -> &Arc<Chart> {
        self.0[0].chart()
    }

    /// The motifs of the parts that play, from the drums up.
    pub fn motifs(&self) -> impl Iterator<Item = &Motif> + Clone {
        self.0.iter().filter(|motif| !motif.rests())
    }

    /// The notes that all parts play at the default Density, without keyswitches.
    pub fn played(&self) -> impl Iterator<Item = (Role, &Note)> + Clone {
        self.motifs().flat_map(|motif| motif.played().map(|note| (motif.role(), note)))
    }

    /// Of the pitched parts, or of the drums if they play alone.
    pub fn mean_pitch(&self) -> f32 {
        let pitched = self.motifs().filter(|motif| motif.role() != Role::Drums).map(Motif::mean_pitch);
        match pitched.clone().count() {
            0 => self[Role::Drums].mean_pitch(),
            count => pitched.sum::<f32>() / count as f32,
        }
    }
}

impl Index<Role> for Band {
    type Output = Motif;

    fn index(&self, role: Role) -> &Motif {
        &self.0[role as usize]
    }
}
