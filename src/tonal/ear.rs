//! Which triad is played in audio: what [`TriadNet`] believes frame by frame, made steady.

use super::Triad;
use super::evidence::Paths;
use super::networks::{Layers, TriadNet};
use super::reprise::Reprise;

/// A frame can speak against a triad no more than if it had this probability.
const LEAST_BELIEF: f32 = 0.01;
/// The log of how much likelier a triad is for having come at this point of the same passage before.
const REPRISE_ODDS: f32 = 5.0;
/// Hindsight takes this share of that, so that what is heard each time adds up and a mistake still fades.
const HANDED_ON: f32 = 0.5;
/// For a change of chord, in the log probabilities of frames: just after a bar line, just after the half
/// bar, and anywhere else.
const BAR_LINE_COST: f32 = 1.0;
const HALF_BAR_COST: f32 = 2.0;
const CHANGE_COST: f32 = 5.0;
/// A chord that is played on a beat has shown by this many frames after it.
const ON_BEAT_FRAMES: u8 = 8;
/// The log odds of a chord, added up over frames, from which chords are named until none are left.
const SURE_ODDS: f32 = 2.0;
const MOST_ODDS: f32 = 12.0;

#[derive(Debug, Clone, Default)]
pub(super) struct Ear {
    net: TriadNet,
    reprise: Reprise,
    paths: Paths,
    odds: f32,
    is_sure: bool,
    /// The cost of a change on the last strong beat, and for how many more frames it holds.
    on_beat: (f32, u8),
}

impl Ear {
    pub fn mark_strong_beat(&mut self, is_bar_line: bool) {
        self.on_beat = (if is_bar_line { BAR_LINE_COST } else { HALF_BAR_COST }, ON_BEAT_FRAMES);
    }

    /// The triad that sounds in this frame, if any does.
    pub fn hear(&mut self, layers: &Layers, is_pitched: bool) -> Option<Triad> {
        let cost = if self.on_beat.1 > 0 { self.on_beat.0 } else { CHANGE_COST };
        self.on_beat.1 = self.on_beat.1.saturating_sub(1);
        let (before, belief) = (self.reprise.hear(layers), self.net.hear(layers)?);
        self.odds = (self.odds + belief.chord_odds).clamp(0.0, MOST_ODDS);
        // The network alone takes some toms for a chord, so the first must also be clearly pitched.
        self.is_sure = if self.is_sure { self.odds > 0.0 } else { is_pitched && self.odds >= SURE_ODDS };
        if belief.chord_odds <= 0.0 {
            return None;
        }
        let fits = |odds: f32| {
            let mut triads = belief.triads;
            before.inspect(|&(triad, likeness)| triads[triad.unit()] *= (odds * likeness).exp());
            let sum: f32 = triads.iter().sum();
            triads.map(|belief| (belief / sum + LEAST_BELIEF).ln())
        };
        self.reprise.note(&fits(HANDED_ON * REPRISE_ODDS));
        self.paths.allow_change(cost);
        self.paths.hear(&fits(REPRISE_ODDS), 1.0);
        self.is_sure.then(|| self.paths.best(|_| true))
    }
}
