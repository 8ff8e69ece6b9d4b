//! A scale on a tonic, and moving pitches from one key to another.

use std::fmt;

use super::tones::tone_name;
use super::{Scale, Triad, split_tone};
use crate::music::playable;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    /// A pitch class: 0 is C.
    pub tonic: u8,
    pub scale: Scale,
}

impl Default for Key {
    fn default() -> Self {
        Self { tonic: 0, scale: Scale::MAJOR }
    }
}

impl Key {
    pub fn contains(self, pitch: u8) -> bool {
        self.scale.contains(i32::from(pitch) - i32::from(self.tonic))
    }

    pub fn tonic_triad(self) -> Triad {
        Triad { root: self.tonic, minor: self.scale.is_minor() }
    }

    /// The major or minor key on its tonic.
    pub fn plain(self) -> Self {
        Self { scale: if self.scale.is_minor() { Scale::MINOR } else { Scale::MAJOR }, ..self }
    }

    /// The tonic of the major key with its signature.
    pub fn major_tonic(self) -> u8 {
        (self.tonic + if self.scale.is_minor() { 3 } else { 0 }) % 12
    }

    /// Whether `root` is that of I, IV, V or vi in the major key with its signature: the commonest chords.
    pub fn has_primary_chord_on(self, root: u8) -> bool {
        [0, 5, 7, 9].contains(&((root % 12 + 12 - self.major_tonic()) % 12))
    }

    /// Its name, with a flat for its tonic where its signature has flats.
    pub fn spelt(self) -> String {
        format!("{} {}", tone_name(self.tonic, self.has_flats()), self.scale)
    }

    pub fn has_flats(self) -> bool {
        [5, 10, 3, 8, 1].contains(&self.major_tonic())
    }

    /// Itself if it is as `minor` as asked, and otherwise its relative key, which has the same tones.
    pub fn as_mode(self, minor: bool) -> Self {
        let tonic = (self.tonic + if minor { 9 } else { 3 }) % 12;
        if minor == self.scale.is_minor() || !self.contains(tonic) {
            return self;
        }
        self.mode_on(tonic)
    }

    /// Its tones, counted from another of them.
    pub fn mode_on(self, tonic: u8) -> Self {
        let semitones: [u8; 12] =
            std::array::from_fn(|step| if self.contains(tonic + step as u8) { step as u8 } else { 0 });
        Self { tonic, scale: Scale::of(&semitones) }
    }

    /// Whether the two have the same tones, as relative keys do.
    pub fn shares_tones_with(self, other: Self) -> bool {
        (0..12).all(|tone| self.contains(tone) == other.contains(tone))
    }

    /// Moves a tune's `pitch` into the tones of `to` without changing its mode: a minor tune goes to
    /// the relative minor of a major key.
    pub fn carry_tune(self, pitch: u8, to: Self) -> u8 {
        if self.shares_tones_with(to) { pitch } else { self.as_mode(to.scale.is_minor()).carry(pitch, to) }
    }

    /// Moves `pitch` to the same scale degree of `to`, by way of the nearer tonic. A rising line
    /// never falls, and nothing moves between equal keys.
    pub fn carry(self, pitch: u8, to: Self) -> u8 {
        let from_tonic = i32::from(self.tonic);
        let to_tonic = from_tonic + (i32::from(to.tonic) - from_tonic + 6).rem_euclid(12) - 6;
        playable(to_tonic + self.scale.carry(i32::from(pitch) - from_tonic, to.scale))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", tone_name(self.tonic, false), self.scale)
    }
}

/// As in `Am`, `F# minor`, `Ebmaj` or `C`.
impl std::str::FromStr for Key {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let key = split_tone(text.trim()).and_then(|(tonic, mode)| {
            let scale = match &*mode.trim().to_lowercase() {
                _ if mode == "M" => Scale::MAJOR,
                "" | "maj" | "major" => Scale::MAJOR,
                "m" | "min" | "minor" => Scale::MINOR,
                _ => return None,
            };
            Some(Self { tonic, scale })
        });
        key.ok_or_else(|| format!("{text:?} is no key; write C, F#m or \"Eb minor\""))
    }
}
