//! MUSACT: activation spreads between tones, chords and keys until it comes to rest.

use crate::tonal::{Tones, Triad, peak};

// The net is nearly critical (its largest eigenvalue is 0.987), so these links are no knobs: a few
// percent more and activation grows for ever.
const TONE_LINK: f32 = 0.0122;
const MAJOR_CHORD_LINK: f32 = 0.244;
const MINOR_CHORD_LINK: f32 = 0.22;

/// The net is at equilibrium once no unit changes by this much.
const AT_REST: f32 = 0.005;
/// What remains of earlier events at each new one.
const KEPT_PER_EVENT: f32 = 0.96;

/// The activation of each unit.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Musact {
    pub tones: Tones,
    /// In the order of [`Triad::all`].
    pub chords: [f32; 24],
    /// The major keys from C.
    pub keys: [f32; 12],
}

impl Musact {
    /// More cycles than tones between 0 and 1 ever take to reach equilibrium.
    pub const EQUILIBRIUM: usize = 500;

    /// The net at equilibrium after one event. This takes some microseconds.
    pub fn settled(tones: &Tones) -> Self {
        let mut net = Self::default();
        net.hear(tones, Self::EQUILIBRIUM);
        net
    }

    /// Sounds one event, and lets it spread for at most `cycles`. Cycle 1 goes from tones to chords.
    pub fn hear(&mut self, tones: &Tones, cycles: usize) {
        self.units().for_each(|unit| *unit *= KEPT_PER_EVENT);
        let mut change = Self { tones: *tones, ..Self::default() };
        for _ in 0..=cycles.min(Self::EQUILIBRIUM) {
            self.units().zip(change.units()).for_each(|(unit, change)| *unit += *change);
            if change.units().all(|change| *change < AT_REST) {
                break;
            }
            change = change.spread();
        }
    }

    /// Each layer stretched over 0 to 1, for drawing: at equilibrium every unit is partly active.
    pub fn glow(mut self) -> Self {
        for layer in [&mut self.tones[..], &mut self.chords, &mut self.keys] {
            let least = layer.iter().copied().fold(f32::INFINITY, f32::min);
            let range = (peak(layer) - least).max(f32::MIN_POSITIVE);
            layer.iter_mut().for_each(|unit| *unit = (*unit - least) / range);
        }
        self
    }

    /// What cycle 1 brings to a chord, in units of one full tone. Chords are named from this, since
    /// the keys later lift a chord's neighbours above a minor chord itself.
    pub(crate) fn first_cycle(chord: Triad, tones: &Tones) -> f32 {
        chord.tones().iter().map(|&tone| tones[tone]).sum()
    }

    /// Spreading is phasic: only the last cycle's change travels on, both ways along every link.
    fn spread(&self) -> Self {
        let mut next = Self::default();
        for (unit, chord) in Triad::all().enumerate() {
            // A key links to its I, IV and V, and to its ii, iii and vi.
            let (link, degrees) =
                if chord.minor { (MINOR_CHORD_LINK, [2, 4, 9]) } else { (MAJOR_CHORD_LINK, [0, 5, 7]) };
            next.chords[unit] = TONE_LINK * Self::first_cycle(chord, &self.tones);
            for (tone, degree) in chord.tones().into_iter().zip(degrees) {
                let key = (unit + 12 - degree) % 12;
                next.tones[tone] += TONE_LINK * self.chords[unit];
                next.keys[key] += link * self.chords[unit];
                next.chords[unit] += link * self.keys[key];
            }
        }
        next
    }

    fn units(&mut self) -> impl Iterator<Item = &mut f32> {
        self.tones.iter_mut().chain(&mut self.chords).chain(&mut self.keys)
    }
}
