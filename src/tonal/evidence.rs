//! Which chord some tones speak for: first its root and third, and then its full name.

use super::{Chord, Tones, Triad, peak, strongest, weighed_from};

// What a tone says for a triad, beside 1 for its root. A seventh or a ninth says little either way, so a
// rich chord keeps its root.
const THIRD: f32 = 1.1;
const FIFTH: f32 = 1.2;
const MINOR_SEVENTH: f32 = 0.2;
const ADDED_TONE: f32 = -0.3;
const FOREIGN_TONE: f32 = -1.0;
/// What the bass adds as the root, and as the third or fifth.
const ROOT_IN_BASS: f32 = 1.8;
const INVERSION: f32 = 0.55;
/// What the tones of the key add. This gives a bare fifth its third.
const CONTEXT: f32 = 0.1;
/// A tone is named in the chord if it is this strong, beside the strongest.
const NAMED_LEVEL: f32 = 0.45;

/// What sounds at one time.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Evidence {
    /// Each at most 1, or a little more where parts double it.
    pub tones: Tones,
    /// Which of them is the bass. They sum to about 1 if there is one.
    pub bass: Tones,
}

impl Evidence {
    /// For each of [`Triad::all`]. `context` has the tones of the key, or of the last bars, each at most 1.
    pub fn fits(&self, context: &Tones) -> [f32; 24] {
        let (added, foreign) = (ADDED_TONE, FOREIGN_TONE);
        let major =
            [1.0, foreign, 0.0, foreign, THIRD, added, foreign, FIFTH, foreign, added, MINOR_SEVENTH, added];
        let minor = [
            1.0,
            foreign,
            0.0,
            THIRD,
            foreign,
            foreign,
            added,
            FIFTH,
            foreign,
            added,
            MINOR_SEVENTH,
            foreign,
        ];
        let mut fits = [0.0; 24];
        for (fit, triad) in fits.iter_mut().zip(Triad::all()) {
            let [root, third, fifth] = triad.tones();
            let [_, other_third, _] = Triad { minor: !triad.minor, ..triad }.tones();
            let weights = if triad.minor { minor } else { major };
            *fit = weighed_from(triad.root, &self.tones, &weights)
                + ROOT_IN_BASS * self.bass[root]
                + INVERSION * (self.bass[third] + self.bass[fifth])
                + CONTEXT * (context[root] + context[third] - context[other_third]);
        }
        fits
    }
}

/// For each triad, how far the best way to it through the music so far falls behind the best of all.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Paths([f32; 24]);

impl Paths {
    /// Lets the chord change at this `cost`. Says which triads are now best reached by doing so.
    pub fn allow_change(&mut self, cost: f32) -> [bool; 24] {
        let changed = self.0.map(|behind| behind > cost);
        self.0 = self.0.map(|behind| behind.min(cost));
        changed
    }

    /// Adds so many `beats` of music with these `fits`.
    pub fn hear(&mut self, fits: &[f32; 24], beats: f32) {
        self.0.iter_mut().zip(fits).for_each(|(behind, fit)| *behind -= beats * fit);
        let least = self.0.into_iter().fold(f32::INFINITY, f32::min);
        self.0 = self.0.map(|behind| behind - least);
    }

    /// The plainest among equals.
    pub fn best(&self, allowed: impl Fn(Triad) -> bool) -> Triad {
        let triads = Triad::all().zip(self.0).filter(|&(triad, _)| allowed(triad));
        strongest(triads.map(|(triad, behind)| (triad, -behind))).unwrap_or(Triad { root: 0, minor: false })
    }
}

/// The chord on the root of `triad` that the `tones` spell, over `bass` if there is one.
pub(super) fn spell(triad: Triad, tones: &Tones, bass: Option<u8>) -> Chord {
    let strongest_level = peak(tones).max(f32::MIN_POSITIVE);
    let fit = |chord: Chord| {
        let tone_fit = |tone: u8| {
            let gain = (tones[usize::from(tone)] / strongest_level).min(2.0 * NAMED_LEVEL) - NAMED_LEVEL;
            match (tone + 12 - chord.root) % 12 {
                // Players leave out the fifth freely, the ninth of a thirteenth, and now and then the third.
                7 => gain.max(-0.05),
                2 if chord.contains(chord.root + 9) => gain.max(-0.05),
                3 | 4 if triad.contains(tone) => gain.max(-0.3),
                _ => gain,
            }
        };
        chord.tones().map(tone_fit).sum::<f32>()
    };
    let has_third = tones[triad.tones()[1]] > 0.0;
    let is_suspended = |chord: &Chord| !chord.contains(chord.root + 3) && !chord.contains(chord.root + 4);
    let chords = Chord::common_on(triad.root)
        .filter(|chord| if is_suspended(chord) { !has_third } else { chord.triad() == triad });
    let chord = strongest(chords.map(|chord| (chord, fit(chord)))).unwrap_or(triad.into());
    bass.map_or(chord, |bass| chord.over(bass))
}
