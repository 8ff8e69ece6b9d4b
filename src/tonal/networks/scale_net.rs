//! The auto-associative network that completes a scale from some of its tones.
//!
//! It is a dense associative memory: tones excite one hidden unit for each scale that it has learnt,
//! those compete, and the same links carry them back to the tones. Links from tone to tone alone
//! could not do this, since twelve transpositions of one scale already span all twelve tones.

use crate::tonal::{Key, Scale, Tones, peak, strongest};

/// How sharply the hidden units compete: one foreign tone all but silences a scale.
const GAIN: f32 = 12.0;
/// Fainter tones, as a share of the strongest, are taken for slips.
const FAINTEST: f32 = 0.2;
// Together these stay below `FAINTEST`, so they only choose among scales that fit equally well.
const ON_TONIC: f32 = 0.05;
const LESS_FAMILIAR: f32 = 0.035;

/// What the network was trained on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum ScaleNet {
    /// Major, natural minor, harmonic minor and melodic minor, on all twelve tonics
    #[default]
    Western,
    /// The ten thaats, on one tonic, since a raga never leaves its drone
    Ragas,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Completion {
    /// The scale that won, on its own tonic, which may differ from the given one.
    pub key: Key,
    pub name: &'static str,
    /// From 0 to 1. Tones that only some of the fitting scales hold lie in between.
    pub tones: Tones,
}

impl ScaleNet {
    /// The scales that it has learnt, the most familiar first.
    pub fn scales(self) -> &'static [(&'static str, Scale)] {
        match self {
            Self::Western => &Scale::NAMED[..4],
            Self::Ragas => &Scale::NAMED[Scale::NAMED.len() - 10..],
        }
    }

    /// Fills in `tones`, heard over the pitch class `tonic`.
    pub fn complete(self, tones: &Tones, tonic: u8) -> Completion {
        let strongest_tone = peak(tones).max(f32::MIN_POSITIVE);
        let given = tones.map(|tone| tone / strongest_tone).map(|t| if t < FAINTEST { 0.0 } else { t });
        let mut completed = [0.0; 12];
        let mut total = 0.0;
        let hidden = self.hidden_units(tonic % 12).map(|(key, name, bias)| {
            let foreign: f32 = (0..).zip(given).filter(|&(t, _)| !key.contains(t)).map(|(_, t)| t).sum();
            let activation = (GAIN * (bias - foreign)).exp();
            key.scale
                .tones()
                .for_each(|t| completed[(t as usize + usize::from(key.tonic)) % 12] += activation);
            total += activation;
            ((key, name), activation)
        });
        let (key, name) = strongest(hidden).unwrap_or_default();
        Completion { key, name, tones: completed.map(|tone| tone / total) }
    }

    /// Hebbian learning in one pass: a hidden unit's links are the pattern that it stands for.
    fn hidden_units(self, tonic: u8) -> impl Iterator<Item = (Key, &'static str, f32)> {
        let (shifts, scales) = (if self == Self::Western { 12 } else { 1 }, self.scales());
        scales.iter().enumerate().flat_map(move |(rank, &(name, scale))| {
            let familiarity = -LESS_FAMILIAR * 4.0 * rank as f32 / scales.len() as f32;
            (0..shifts).map(move |shift| {
                let bias = familiarity + if shift == 0 { ON_TONIC } else { 0.0 };
                (Key { tonic: (tonic + shift) % 12, scale }, name, bias)
            })
        })
    }
}

impl Completion {
    /// The winning tones as a mode on `tonic`: B flat major on C is C dorian.
    pub fn on(&self, tonic: u8) -> Key {
        let tonic = tonic % 12;
        if !self.key.contains(tonic) {
            return self.key;
        }
        self.key.mode_on(tonic)
    }
}
