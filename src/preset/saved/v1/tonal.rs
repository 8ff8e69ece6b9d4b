//! Keys and the chord network.

use serde::{Deserialize, Serialize};

use crate::preset::PresetError;
use crate::tonal;

#[derive(Serialize, Deserialize)]
pub struct Key {
    /// A pitch class: 0 is C.
    pub tonic: u8,
    /// Bit `n` is the tone `n` semitones above the tonic.
    pub scale: u16,
}

#[derive(Serialize, Deserialize)]
pub struct ChordNet {
    pub links: Vec<[f32; 24]>,
    pub recall: [f32; 2],
}

impl From<tonal::Key> for Key {
    fn from(key: tonal::Key) -> Self {
        Self { tonic: key.tonic, scale: key.scale.0 }
    }
}

impl TryFrom<Key> for tonal::Key {
    type Error = PresetError;

    fn try_from(Key { tonic, scale }: Key) -> Result<Self, PresetError> {
        if tonic >= 12 {
            return Err(PresetError::damaged("a tonic is 0 to 11"));
        }
        Ok(Self { tonic, scale: scale.try_into().map_err(PresetError::damaged)? })
    }
}

impl From<&tonal::ChordNet> for ChordNet {
    fn from(net: &tonal::ChordNet) -> Self {
        Self { links: net.links.clone(), recall: net.recall }
    }
}

impl TryFrom<ChordNet> for tonal::ChordNet {
    type Error = PresetError;

    fn try_from(ChordNet { links, recall }: ChordNet) -> Result<Self, PresetError> {
        let net = Self { links, recall };
        if net.is_valid() { Ok(net) } else { Err(PresetError::damaged("the chord network is out of range")) }
    }
}
