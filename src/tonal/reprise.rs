//! Finds when the last second or two of audio was played before, and which chord came then. It needs no beats.
//!
//! A chord is known better and sooner in hindsight, so a passage that comes again is heard better too.

use super::evidence::Paths;
use super::networks::Layers;
use super::{Tones, Triad, fade, strongest};

/// Sound is compared in slices of about a tenth of a second, and remembered for a minute and a half.
const SLICE_FRAMES: usize = 4;
const SLICES: usize = 1024;
const FRAMES: usize = SLICES * SLICE_FRAMES;
/// A nearer slice is the same chord going on, and not the same passage again.
const NEAREST_SLICES: usize = 25;
/// What each slice adds to the running likeness of two passages.
const NEWEST_SHARE: f32 = 0.1;
/// Two passages are unrelated at the first correlation, and the same at the second.
const LIKENESS: [f32; 2] = [0.65, 0.95];
/// In hindsight a change may cost much, since that does not delay it.
const CHANGE_COST: f32 = 50.0;
/// The network hears a chord this long after it begins, and hindsight corrects so much of the past.
const LATE_FRAMES: usize = 5;
const HINDSIGHT_FRAMES: usize = 64;

/// The tones of the bass and those above it, each less their mean. Its length is `i8::MAX`.
type Slice = [i8; 24];

#[derive(Debug, Clone)]
pub(super) struct Reprise {
    frame: usize,
    gathered: [Tones; 2],
    /// Tone by tone, so that all are compared at once, and round and round.
    slices: [[i8; SLICES]; 24],
    triads: [Option<Triad>; FRAMES],
    /// How like this passage is the one so many slices ago.
    likeness: [f32; SLICES],
    likest: usize,
    paths: Paths,
    /// The frame at which each of `paths` last changed chord.
    begun: [usize; 24],
}

impl Default for Reprise {
    fn default() -> Self {
        Self {
            frame: FRAMES,
            gathered: Default::default(),
            slices: [[0; SLICES]; 24],
            triads: [None; FRAMES],
            likeness: [0.0; SLICES],
            likest: NEAREST_SLICES,
            paths: Paths::default(),
            begun: [0; 24],
        }
    }
}

impl Reprise {
    /// Takes every frame. Returns the triad at this point of the likest passage, and from 0 to 1 how like it is.
    pub fn hear(&mut self, layers: &Layers) -> Option<(Triad, f32)> {
        self.frame += 1;
        self.triads[self.frame % FRAMES] = self.triads[(self.frame - 1) % FRAMES];
        let [bass, low, middle, high, top, ..] = layers;
        for tone in 0..12 {
            self.gathered[0][tone] += bass[tone] + 0.5 * low[tone];
            self.gathered[1][tone] += 0.5 * low[tone] + middle[tone] + high[tone] + top[tone];
        }
        if self.frame.is_multiple_of(SLICE_FRAMES) {
            self.compare();
        }
        let triad = self.triads[(self.frame + LATE_FRAMES - self.likest * SLICE_FRAMES) % FRAMES]?;
        let [unrelated, same] = LIKENESS;
        Some((triad, ((self.likeness[self.likest] - unrelated) / (same - unrelated)).clamp(0.0, 1.0)))
    }

    /// Takes how well each triad fits the frame that was just heard.
    pub fn note(&mut self, fits: &[f32; 24]) {
        for (begun, changed) in self.begun.iter_mut().zip(self.paths.allow_change(CHANGE_COST)) {
            *begun = if changed { self.frame } else { *begun };
        }
        self.paths.hear(fits, 1.0);
        let best = self.paths.best(|_| true);
        for frame in self.begun[best.unit()].max(self.frame - HINDSIGHT_FRAMES)..=self.frame {
            self.triads[frame % FRAMES] = Some(best);
        }
    }

    fn compare(&mut self) {
        let centred = std::mem::take(&mut self.gathered).map(|tones| {
            let mean = tones.iter().sum::<f32>() / 12.0;
            tones.map(|level| level - mean)
        });
        let (centred, full) = (centred.as_flattened(), f32::from(i8::MAX));
        let length = centred.iter().map(|level| level * level).sum::<f32>().sqrt().max(f32::EPSILON);
        let slice: Slice = std::array::from_fn(|tone| (full * centred[tone] / length).round() as i8);
        let now = self.frame / SLICE_FRAMES;
        // No product of two slices passes the square of their length by much, so all fit 16 bits.
        let mut products = [0_i16; SLICES];
        for (past, level) in self.slices.iter_mut().zip(slice) {
            past[now % SLICES] = level;
            for (product, &then) in products.iter_mut().zip(&*past) {
                *product += i16::from(level) * i16::from(then);
            }
        }
        products.reverse();
        products.rotate_right((now + 1) % SLICES);
        for (likeness, product) in self.likeness.iter_mut().zip(products).skip(NEAREST_SLICES) {
            *likeness =
                fade(*likeness, 1.0 - NEWEST_SHARE) + NEWEST_SHARE * f32::from(product) / (full * full);
        }
        self.likest = strongest(self.likeness.iter().copied().enumerate().skip(NEAREST_SLICES))
            .unwrap_or(NEAREST_SLICES);
    }
}
