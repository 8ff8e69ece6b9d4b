//! Taught sounds and their examples.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::preset::PresetError;
use crate::sounds;
use crate::sounds::flow::FlowExample;
use crate::sounds::hits::HitExample;

/// No level in dB, and no feature, is further from 0.
const LARGEST_VALUE: f32 = 160.0;

#[derive(Serialize, Deserialize)]
pub struct Sound {
    pub name: String,
    pub note: u8,
    /// Counted from 0.
    pub channel: u8,
    pub ignore: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<[f32; 3]>,
    pub examples: Vec<Example>,
}

#[derive(Serialize, Deserialize)]
pub struct Example {
    #[serde(flatten)]
    pub kept: Kept,
    /// In frames.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rebound: Option<u8>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kept {
    /// The bands before the onset, then those of each slice, in dB.
    Hit(Packed),
    Flow {
        level_db: i16,
        brightness_percent: u8,
        noisiness_percent: u8,
        features: Packed,
    },
}

/// Values as one byte each, between the ends of `range`.
#[derive(Serialize, Deserialize)]
pub struct Packed {
    pub range: [f32; 2],
    /// In Base64.
    pub steps: String,
}

impl From<&sounds::Sound> for Sound {
    fn from(sound: &sounds::Sound) -> Self {
        let sounds::Sound { note, channel, ignore, place, .. } = *sound;
        let examples = sound.examples.iter().map(Into::into).collect();
        Self { name: sound.name.clone(), note, channel, ignore, place, examples }
    }
}

impl TryFrom<Sound> for sounds::Sound {
    type Error = PresetError;

    fn try_from(Sound { name, note, channel, ignore, place, examples }: Sound) -> Result<Self, PresetError> {
        let examples = Arc::new(examples.into_iter().map(TryInto::try_into).collect::<Result<_, _>>()?);
        Ok(Self { name, note, channel, ignore, place, blend: None, checked_levels_db: None, examples })
    }
}

impl From<&sounds::Example> for Example {
    fn from(example: &sounds::Example) -> Self {
        match example.features {
            sounds::Features::Hit(hit) => {
                Self { kept: Kept::Hit(hit.levels_db.into()), rebound: hit.rebound_frames }
            }
            sounds::Features::Flow(FlowExample {
                level_db,
                brightness_percent,
                noisiness_percent,
                features,
            }) => {
                let kept =
                    Kept::Flow { level_db, brightness_percent, noisiness_percent, features: features.into() };
                Self { kept, rebound: None }
            }
        }
    }
}

impl TryFrom<Example> for sounds::Example {
    type Error = PresetError;

    fn try_from(Example { kept, rebound }: Example) -> Result<Self, PresetError> {
        let features = match kept {
            Kept::Hit(levels_db) => sounds::Features::Hit(HitExample {
                levels_db: levels_db.try_into()?,
                rebound_frames: rebound,
            }),
            Kept::Flow { level_db, brightness_percent, noisiness_percent, features } => {
                sounds::Features::Flow(FlowExample {
                    level_db,
                    brightness_percent,
                    noisiness_percent,
                    features: features.try_into()?,
                })
            }
        };
        Ok(Self { features, audio: None })
    }
}

impl<const N: usize> From<sounds::Packed<N>> for Packed {
    fn from(packed: sounds::Packed<N>) -> Self {
        Self { range: packed.range, steps: BASE64_STANDARD.encode(packed.steps) }
    }
}

impl<const N: usize> TryFrom<Packed> for sounds::Packed<N> {
    type Error = PresetError;

    fn try_from(Packed { range, steps }: Packed) -> Result<Self, PresetError> {
        let steps = BASE64_STANDARD.decode(steps).ok().and_then(|steps| steps.try_into().ok());
        let steps = steps.filter(|_| range.iter().all(|value| value.abs() <= LARGEST_VALUE));
        Ok(Self { range, steps: steps.ok_or_else(|| PresetError::damaged("a taught example is damaged"))? })
    }
}
