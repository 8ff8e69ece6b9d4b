//! Chooses a node bar by bar, and holds it through a fill.

use super::index::Likeness;
use super::{BarIndex, Profile};
use crate::music::Role;

/// Of so many morphs, one is always a little more like a loosely played bar than its own section is.
const SOURCE_FAVOUR: f32 = 0.15;
const STAYING_FAVOUR: f32 = 0.03;
/// A bar that is this like one on the map moves the puck at once.
const PLAIN_LIKENESS: f32 = 0.72;
/// A groove that the map does not have goes to the nearest, if any is this near.
const LEAST_LIKENESS: f32 = 0.5;
const SAME_BAR: f32 = 0.85;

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
        let appeal = |bar: &Likeness| {
            bar.value
                + SOURCE_FAVOUR * f32::from(bar.is_source)
                + STAYING_FAVOUR * f32::from(Some(bar.node) == self.node)
        };
        let bars = roles.flat_map(|role| index.compare(role, &played));
        // Of equals the first, which is a source if any is.
        let best = bars.min_by(|a, b| appeal(b).total_cmp(&appeal(a)));
        // A bar that is like nothing on the map is a fill, unless it is played again.
        let is_groove = played.likeness(&self.last_bar) >= SAME_BAR;
        let least = if is_groove || self.node.is_none() { LEAST_LIKENESS } else { PLAIN_LIKENESS };
        self.node = best.filter(|best| best.value >= least).map(|best| best.node).or(self.node);
        self.last_bar = played;
        self.node
    }
}
