//! The chord that a riff implies, where its low notes or fifths are damped too soon to be heard as chords.

use std::array::from_fn;

use super::{Key, Layers, Tones, Triad, fade, strongest};

/// A frame is one such note if its root and fifth have this share of it,
const NOTE_SHARE: f32 = 0.75;
/// the root is this strong, and there is this much beside it of its fifth, its bass and its overtones. A drum
/// has no fifth, and a tune no bass.
const FAINTEST_ROOT: f32 = 0.25;
const LEAST_SHARES: [f32; 3] = [0.1, 0.1, 0.2];
/// A note counts once it has lasted for so many frames, and a root once it has so many that count.
const NOTE_FRAMES: u8 = 3;
const ROOT_FRAMES: f32 = 5.0;
/// Roots are forgotten in about a second, and the tones that tell major from minor in half a minute.
const ROOT_KEPT: f32 = 0.98;
const TONE_KEPT: f32 = 0.999;
/// A passing note does not outweigh the root by this much.
const MARGIN: f32 = 1.5;
/// After a whole chord, single notes are fills for ten seconds.
const FILL_FRAMES: u16 = 430;

#[derive(Debug, Clone, Default)]
pub(super) struct Riff {
    /// The last frame's note, and how many frames it has lasted.
    note: (Option<usize>, u8),
    roots: Tones,
    tones: Tones,
    root: Option<usize>,
    fill_frames: u16,
}

impl Riff {
    pub fn note_chord(&mut self) {
        *self = Self { fill_frames: FILL_FRAMES, ..Self::default() };
    }

    /// Takes a frame without a chord or any steady pitch, and returns the triad that it changes to, if any.
    pub fn hear(&mut self, layers: &Layers, key: Option<Key>) -> Option<Triad> {
        self.fill_frames = self.fill_frames.saturating_sub(1);
        self.roots = self.roots.map(|frames| fade(frames, ROOT_KEPT));
        self.tones = self.tones.map(|frames| fade(frames, TONE_KEPT));
        let note = note_in(layers).filter(|_| self.fill_frames == 0);
        self.note = (note, if note == self.note.0 { self.note.1.saturating_add(1) } else { 1 });
        let note = note.filter(|_| self.note.1 >= NOTE_FRAMES)?;
        self.roots[note] += 1.0;
        self.tones[note] += 1.0;
        if self.roots[note] < self.root.map_or(0.0, |root| MARGIN * self.roots[root]).max(ROOT_FRAMES) {
            return None;
        }
        self.root = Some(note);
        let evidence = |third: usize| {
            let tone = (note + third) % 12;
            self.tones[tone] + f32::from(key.is_some_and(|key| key.contains(tone as u8)))
        };
        Some(Triad { root: note as u8, minor: evidence(3) > evidence(4) })
    }
}

fn note_in(layers: &Layers) -> Option<usize> {
    let [bass, low, middle, high, top, ..] = layers;
    let (lower, upper): (Tones, Tones) =
        (from_fn(|tone| bass[tone] + low[tone]), from_fn(|tone| middle[tone] + high[tone] + top[tone]));
    let tones: Tones = from_fn(|tone| lower[tone] + upper[tone]);
    let root = strongest(tones.into_iter().enumerate())?;
    let (strength, fifth) = (tones[root], tones[(root + 7) % 12]);
    let mut parts = [fifth, lower[root], upper[root]].into_iter().zip(LEAST_SHARES);
    let is_note = strength + fifth > NOTE_SHARE * tones.iter().sum::<f32>() && strength > FAINTEST_ROOT;
    (is_note && parts.all(|(part, share)| part > share * strength)).then_some(root)
}
