//! Which triad is played in audio: what [`TriadNet`] believes frame by frame, made steady.

use super::evidence::Paths;
use super::networks::{Layers, Musact, TriadNet};
use super::reprise::Reprise;
use super::{Tones, Triad, fade, peak, strongest};

/// A frame can speak against a triad no more than if it had this probability.
const LEAST_BELIEF: f32 = 0.001;
/// The log of how much likelier a triad is for having come at this point of the same passage before, for
/// being all that the steady partials spell, and for having been the chord all the time.
const REPRISE_ODDS: f32 = 6.0;
const PLAIN_ODDS: f32 = 6.0;
const FAMILIAR_ODDS: f32 = 2.0;
/// Familiar chords are forgotten in about 40 s.
const FAMILIAR_KEPT: f32 = 0.9994;
/// A triad is plain if it has all its tones, and more than this share of the chroma.
const FAINTEST_TONE: f32 = 0.15;
const PLAIN_SHARE: f32 = 0.65;
/// Hindsight takes this share of the first, so that what is heard each time adds up and a mistake still fades.
const HANDED_ON: f32 = 0.4;
/// For a change of chord, in the log probabilities of frames: just after a bar line, just after the half
/// bar, and anywhere else.
const BAR_LINE_COST: f32 = 4.0;
const HALF_BAR_COST: f32 = 7.0;
const CHANGE_COST: f32 = 11.5;
/// A chord that is played on a beat has shown by this many frames after it.
const ON_BEAT_FRAMES: u8 = 8;
/// The log odds of a chord, added up over frames, from which chords are named until none are left.
const SURE_ODDS: f32 = 2.0;
const MOST_ODDS: f32 = 12.0;
/// Silence uses those up in about a second, which is longer than the gaps between chops.
const SILENCE_ODDS: f32 = -0.25;

#[derive(Debug, Clone, Default)]
pub(super) struct Ear {
    net: TriadNet,
    reprise: Reprise,
    paths: Paths,
    /// The share of the time for which each triad has been the chord.
    familiar: [f32; 24],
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
    pub fn hear(&mut self, chroma: &Tones, layers: &Layers) -> Option<Triad> {
        let cost = if self.on_beat.1 > 0 { self.on_beat.0 } else { CHANGE_COST };
        self.on_beat.1 = self.on_beat.1.saturating_sub(1);
        let (before, belief, plain) = (self.reprise.hear(layers), self.net.hear(layers), plain_triad(chroma));
        let plain_odds = plain.map_or(0.0, |(_, plainness)| PLAIN_ODDS * plainness);
        let chord_odds = belief.map_or(SILENCE_ODDS, |belief| belief.chord_odds + plain_odds);
        self.odds = (self.odds + chord_odds).clamp(0.0, MOST_ODDS);
        // The network alone takes some toms for a chord, so the first must also be clearly pitched.
        self.is_sure =
            if self.is_sure { self.odds > 0.0 } else { peak(chroma) > 0.0 && self.odds >= SURE_ODDS };
        let belief = belief.filter(|_| chord_odds > 0.0)?;
        let mut odds = self.familiar.map(|share| FAMILIAR_ODDS * share.sqrt());
        plain.inspect(|(triad, _)| odds[triad.unit()] += plain_odds);
        let fits = |reprise_odds: f32| {
            let mut odds = odds;
            before.inspect(|&(triad, likeness)| odds[triad.unit()] += reprise_odds * likeness);
            let triads: [f32; 24] = std::array::from_fn(|unit| belief.triads[unit] * odds[unit].exp());
            let sum: f32 = triads.iter().sum();
            triads.map(|belief| (belief / sum + LEAST_BELIEF).ln())
        };
        self.reprise.note(&fits(HANDED_ON * REPRISE_ODDS));
        self.paths.allow_change(cost);
        self.paths.hear(&fits(REPRISE_ODDS), 1.0);
        let triad = self.is_sure.then(|| self.paths.best(|_| true))?;
        self.familiar = self.familiar.map(|share| fade(share, FAMILIAR_KEPT));
        self.familiar[triad.unit()] += 1.0 - FAMILIAR_KEPT;
        Some(triad)
    }
}

/// The triad that the steady partials spell, and from 0 to 1 how little else there is.
fn plain_triad(chroma: &Tones) -> Option<(Triad, f32)> {
    let triad = strongest(Triad::all().map(|triad| (triad, Musact::first_cycle(triad, chroma))))
        .filter(|triad| triad.tones().iter().all(|&tone| chroma[tone] >= FAINTEST_TONE))?;
    let share = Musact::first_cycle(triad, chroma) / chroma.iter().sum::<f32>();
    Some((triad, ((share - PLAIN_SHARE) / (1.0 - PLAIN_SHARE)).max(0.0)))
}
