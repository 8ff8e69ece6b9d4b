//! Chooses a node bar by bar, and holds it through a fill.

use super::index::Likeness;
use super::{BarIndex, Profile, tune};
use crate::music::Role;

/// Safe on the audio thread.
#[derive(Default)]
pub struct Matcher {
    node: Option<usize>,
    last_bar: Profile,
}

impl Matcher {
    /// Takes the bar that was just played, as one of these `roles`, and returns the node that goes with it.
    pub fn hear(
        &mut self,
        played: Profile,
        roles: impl Iterator<Item = Role>,
        index: &BarIndex,
    ) -> Option<usize> {
        let (stay, source) = (tune("STAY", 0.03), tune("SOURCE", 0.05));
        let appeal = |bar: &Likeness| {
            bar.value + source * f32::from(bar.is_source) + stay * f32::from(Some(bar.node) == self.node)
        };
        let bars = roles.flat_map(|role| index.compare(role, &played));
        // Of equals the first, which is a source if any is.
        let best = bars.min_by(|a, b| appeal(b).total_cmp(&appeal(a)));
        // A bar that is like nothing on the map is a fill, unless it is played again.
        let is_groove = played.likeness(&self.last_bar) >= tune("REPEAT", 0.85);
        let least = if is_groove || self.node.is_none() { tune("LEAST", 0.5) } else { tune("PLAIN", 0.8) };
        self.node = best.filter(|best| best.value >= least).map(|best| best.node).or(self.node);
        self.last_bar = played;
        self.node
    }
}
