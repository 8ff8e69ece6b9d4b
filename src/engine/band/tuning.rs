//! The key that the controls and the player's chords ask for.

use crate::tonal::{Harmony, Key, Scale};

/// The default leaves pitches as written.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) struct Tuning {
    pub tonic: Option<u8>,
    pub scale: Option<Scale>,
    /// What is being followed.
    pub heard: Option<Harmony>,
    pub semitones: i16,
}

impl Tuning {
    /// The key that is asked for in place of `own`.
    pub fn key_for(&self, own: Key) -> Key {
        Key { tonic: self.tonic.unwrap_or(own.tonic), scale: self.scale.unwrap_or(own.scale) }
    }

    /// The key that a motif in `own` moves from. Unless it is in the mode that is asked for, it counts as in
    /// the mode of its map, so that sources in relative keys stay together.
    pub fn origin(&self, own: Key, map_key: Key) -> Key {
        let wanted_minor = self.scale.unwrap_or(map_key.scale).is_minor();
        let stays = self.tonic.is_none() || own.scale.is_minor() == wanted_minor;
        if stays { own } else { own.as_mode(map_key.scale.is_minor()) }
    }
}
