//! A sound map of format 1, with its kit, its sound check, its blend and its examples' audio.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::hearing::Bands;
use crate::preset::PresetError;
use crate::preset::saved::v1;
use crate::sounds::{self, Model, hits};
use crate::stats::Network;

#[derive(Serialize, Deserialize)]
pub struct SoundMap {
    #[serde(flatten)]
    map: v1::sounds::SoundMap,
    /// One for each sound.
    additions: Vec<Addition>,
    is_voice: bool,
    kit: Option<Kit>,
    /// Each band's power.
    bleed: Option<Bands>,
}

#[derive(Default, Serialize, Deserialize)]
struct Addition {
    blend: Option<BlendEnd>,
    checked_levels_db: Option<[f32; 2]>,
    /// Each example's, as far as the last that has any.
    audio: Vec<Option<Excerpt>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum BlendEnd {
    Low,
    High,
}

#[derive(Serialize, Deserialize)]
struct Excerpt {
    sample_rate: u32,
    peak: f32,
    /// Signed bytes, in Base64. Byte `b` moves the sample by `2 * peak * (1024^(|b| / 127) - 1) / 1023`, from 0 at first.
    steps: String,
}

#[derive(Serialize, Deserialize)]
struct Kit {
    /// Each sound's: kick, snare, hat, tom, cymbal or other, counted from 0.
    drums: Vec<Option<usize>>,
    /// The network's, row after row.
    layers: [Vec<f32>; 2],
}

impl From<v1::sounds::SoundMap> for SoundMap {
    fn from(map: v1::sounds::SoundMap) -> Self {
        let additions = map.sounds.iter().map(|_| Addition::default()).collect();
        Self { map, additions, is_voice: false, kit: None, bleed: None }
    }
}

impl From<&sounds::SoundMap> for SoundMap {
    fn from(map: &sounds::SoundMap) -> Self {
        let kit = if let Model::Hits(hits) = &*map.model { hits.classifier.kit.as_ref() } else { None };
        let kit = kit.map(|kit| Kit {
            drums: kit.drums.iter().map(|drum| drum.map(|drum| drum as usize)).collect(),
            layers: kit.network.layers.each_ref().map(|layer| layer.iter().copied().collect()),
        });
        let additions = map.sounds.iter().map(Into::into).collect();
        Self { map: map.into(), additions, is_voice: map.is_voice(), kit, bleed: map.bleed }
    }
}

impl From<&sounds::Sound> for Addition {
    fn from(sound: &sounds::Sound) -> Self {
        let excerpt = |&sounds::Excerpt { sample_rate, peak, ref steps }: &sounds::Excerpt| {
            let bytes: Vec<u8> = steps.iter().map(|step| step.cast_unsigned()).collect();
            Excerpt { sample_rate, peak, steps: BASE64_STANDARD.encode(bytes) }
        };
        let with_audio =
            sound.examples.iter().rposition(|example| example.audio.is_some()).map_or(0, |last| last + 1);
        Self {
            blend: sound
                .blend
                .map(|end| if end == sounds::BlendEnd::Low { BlendEnd::Low } else { BlendEnd::High }),
            checked_levels_db: sound.checked_levels_db,
            audio: sound.examples[..with_audio]
                .iter()
                .map(|example| example.audio.as_ref().map(excerpt))
                .collect(),
        }
    }
}

impl TryFrom<SoundMap> for sounds::SoundMap {
    type Error = PresetError;

    fn try_from(SoundMap { map, additions, is_voice, kit, bleed }: SoundMap) -> Result<Self, PresetError> {
        let damaged = || PresetError::damaged("the parts of the sound map do not fit together");
        let mut map = Self { bleed, ..map.try_into()? };
        let is_whole = additions.len() == map.sounds.len();
        for (sound, addition) in map.sounds.iter_mut().zip(additions) {
            addition.add_to(sound).ok_or_else(damaged)?;
        }
        if let Some(Model::Hits(hits)) = Arc::get_mut(&mut map.model) {
            let played = |kit: Kit| kit.played(&hits.classifier.nodes).map(Box::new).ok_or_else(damaged);
            hits.classifier.kit = kit.map(played).transpose()?;
            hits.classifier.is_voice = is_voice;
        }
        if is_whole && map.is_valid() { Ok(map) } else { Err(damaged()) }
    }
}

impl Addition {
    fn add_to(self, sound: &mut sounds::Sound) -> Option<()> {
        sound.checked_levels_db = self.checked_levels_db;
        sound.blend = self.blend.map(|end| match end {
            BlendEnd::Low => sounds::BlendEnd::Low,
            BlendEnd::High => sounds::BlendEnd::High,
        });
        let examples = Arc::make_mut(&mut sound.examples).get_mut(..self.audio.len())?;
        for (example, audio) in examples.iter_mut().zip(self.audio) {
            let Some(Excerpt { sample_rate, peak, steps }) = audio else { continue };
            let bytes = BASE64_STANDARD.decode(steps).ok().filter(|_| peak.is_finite())?;
            let steps = bytes.into_iter().map(u8::cast_signed).collect();
            example.audio = Some(sounds::Excerpt { sample_rate, peak, steps });
        }
        Some(())
    }
}

impl Kit {
    fn played(self, nodes: &sounds::Nodes) -> Option<hits::Kit> {
        let drum = |drum: Option<usize>| {
            drum.map_or(Some(None), |index| sounds::Drum::ALL.get(index).copied().map(Some))
        };
        let network = Network::from_weights(self.layers, hits::Kit::INPUTS, sounds::Drum::ALL.len())?;
        Some(hits::Kit::new(self.drums.into_iter().map(drum).collect::<Option<_>>()?, network, nodes))
    }
}
