//! Fitting a motif's pitches to what the band plays.

use super::{Key, Triad};
use crate::music::playable;

/// What a follower has heard, small enough to hold until the next quantised change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Harmony {
    pub key: Key,
    pub chord: Option<Triad>,
    pub expected: Option<Triad>,
}

/// A note's place in the bar.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Accent {
    Strong,
    Weak,
    /// The last weak note before a bar line.
    Pickup,
}

impl Harmony {
    /// Moves a pitch that was written in the key `from` to the same degree of this key. A strong note
    /// then lands on the chord, and a pickup a step from the root of the expected chord.
    pub fn fit(self, pitch: u8, from: Key, accent: Accent) -> u8 {
        let pitch = from.carry(pitch, self.key);
        match (accent, self.chord, self.expected) {
            (Accent::Strong, Some(chord), _) => chord.nearest_tone(pitch),
            (Accent::Pickup, _, Some(expected)) => self.bend(self.lead(pitch, expected)),
            _ => self.bend(pitch),
        }
    }

    /// The nearer of the two scale tones beside the expected root.
    fn lead(self, pitch: u8, expected: Triad) -> u8 {
        let pitch = i32::from(pitch);
        let root = pitch + (i32::from(expected.root) - pitch + 6).rem_euclid(12) - 6;
        let side = if pitch > root { 1 } else { -1 };
        let mut beside = (1..=3).map(|step| playable(root + side * step));
        beside.find(|&tone| self.key.contains(tone)).unwrap_or(playable(root + side))
    }

    /// A chord tone from outside the key replaces the degree that it alters: over E major in A minor,
    /// the line plays G sharp.
    fn bend(self, pitch: u8) -> u8 {
        let Some(chord) = self.chord.filter(|chord| !chord.contains(pitch)) else { return pitch };
        let [root, third, fifth] = chord.tones().map(|tone| tone as u8);
        let flat_root = !self.key.contains(root);
        let altered = [(root, true), (third, chord.minor), (fifth, flat_root)]
            .map(|(tone, flat)| (tone, playable(i32::from(pitch) + if flat { -1 } else { 1 })));
        let replaces = |&(tone, bent): &(u8, u8)| bent % 12 == tone && !self.key.contains(tone);
        altered.into_iter().find(replaces).map_or(pitch, |(_, bent)| bent)
    }
}
