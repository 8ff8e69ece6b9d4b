//! What is kept of one taught hit, or of one moment of a taught flow.

use std::array::from_fn;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::hearing::{BANDS, Hit, MEL_BANDS, Response, SLICES, Texture, decibels, power};

/// The most features that any example has.
pub const MOST_FEATURES: usize = SLICES * BANDS;
/// A hit's bands are kept down to this far below its strongest.
const DEPTH_DB: f32 = 100.0;

/// What a map listens for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Listen {
    /// Drums, beatboxing and anything tapped: one name a hit
    #[default]
    Hits,
    /// Guitar, voice, winds and synths: a name for as long as it sounds
    Flow,
}

impl Listen {
    /// The responses that hear differently.
    pub(super) fn responses(self) -> &'static [Response] {
        match self {
            Self::Hits => &Response::ALL,
            Self::Flow => &[Response::Ms10],
        }
    }

    pub(super) fn feature_count(self, response: Response) -> usize {
        match self {
            Self::Hits => response.slices() * BANDS,
            Self::Flow => Texture::FEATURES,
        }
    }
}

/// Something to be named.
#[derive(Clone, Copy)]
pub(super) enum Moment {
    Hit(Hit),
    Flow(Texture),
}

impl Moment {
    pub fn describe(&self, features: &mut [f32]) {
        match self {
            Self::Hit(hit) => hit.describe(features),
            Self::Flow(texture) => texture.describe(features),
        }
    }

    pub fn level_db(&self, response: Response) -> f32 {
        match self {
            Self::Hit(hit) => hit.level_db(response),
            Self::Flow(texture) => texture.level_db,
        }
    }

    /// From 0 to 1.
    pub fn brightness(&self) -> f32 {
        match self {
            Self::Hit(hit) => hit.brightness(),
            Self::Flow(texture) => texture.brightness(),
        }
    }

    /// About 0 for a tone, and 1 for noise.
    pub fn noisiness(&self) -> f32 {
        match self {
            Self::Hit(hit) => hit.noisiness(),
            Self::Flow(texture) => texture.noisiness(),
        }
    }
}

/// A few hundred bytes of band levels, from which a map retrains without the audio.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Example(Kept);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kept {
    /// The bands before the onset, then those of each slice.
    Hit(Packed<{ (SLICES + 1) * BANDS }>),
    Flow {
        level_db: i16,
        mean: Packed<MEL_BANDS>,
        spread: Packed<MEL_BANDS>,
        change: Packed<MEL_BANDS>,
    },
}

impl Example {
    pub fn listen(&self) -> Listen {
        match self.0 {
            Kept::Hit(_) => Listen::Hits,
            Kept::Flow { .. } => Listen::Flow,
        }
    }

    pub(super) fn of(moment: &Moment) -> Self {
        Self(match moment {
            Moment::Hit(hit) => {
                let mut powers = hit.before.iter().chain(hit.slices.as_flattened());
                let floor = powers.clone().fold(0.0, |top: f32, &power| top.max(power)) * power(-DEPTH_DB);
                Kept::Hit(Packed::new(from_fn(|_| decibels(powers.next().map_or(floor, |p| p.max(floor))))))
            }
            Moment::Flow(texture) => Kept::Flow {
                level_db: texture.level_db.round() as i16,
                mean: Packed::new(texture.mean_db),
                spread: Packed::new(texture.spread_db),
                change: Packed::new(texture.change_db),
            },
        })
    }

    pub(super) fn moment(&self) -> Moment {
        match &self.0 {
            Kept::Hit(levels) => {
                let levels_db = levels.unpack();
                let bands = |row: usize| from_fn(|band| power(levels_db[row * BANDS + band]));
                Moment::Hit(Hit { before: bands(0), slices: from_fn(|slice| bands(slice + 1)) })
            }
            Kept::Flow { level_db, mean, spread, change } => Moment::Flow(Texture {
                level_db: f32::from(*level_db),
                mean_db: mean.unpack(),
                spread_db: spread.unpack().map(f32::abs),
                change_db: change.unpack().map(f32::abs),
            }),
        }
    }
}

/// Levels as one byte each, between their least and their greatest.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
struct Packed<const N: usize> {
    range_db: [f32; 2],
    steps: [u8; N],
}

#[derive(Serialize, Deserialize)]
struct Saved {
    range_db: [f32; 2],
    /// In Base64.
    steps: String,
}

impl<const N: usize> Packed<N> {
    fn new(levels_db: [f32; N]) -> Self {
        let low = levels_db.iter().fold(f32::MAX, |low, &db| low.min(db)).floor();
        let high = levels_db.iter().fold(low + 1.0, |high, &db| high.max(db)).ceil();
        Self {
            range_db: [low, high],
            steps: levels_db.map(|db| (255.0 * (db - low) / (high - low)).round() as u8),
        }
    }

    fn unpack(&self) -> [f32; N] {
        let [low, high] = self.range_db;
        self.steps.map(|step| low + (high - low) * f32::from(step) / 255.0)
    }
}

impl<const N: usize> From<Packed<N>> for Saved {
    fn from(packed: Packed<N>) -> Self {
        Self { range_db: packed.range_db, steps: BASE64_STANDARD.encode(packed.steps) }
    }
}

impl<const N: usize> TryFrom<Saved> for Packed<N> {
    type Error = &'static str;

    fn try_from(Saved { range_db, steps }: Saved) -> Result<Self, Self::Error> {
        let steps = BASE64_STANDARD.decode(steps).ok().and_then(|steps| steps.try_into().ok());
        let steps = steps.filter(|_| range_db.iter().all(|db| db.abs() <= 200.0));
        Ok(Self { range_db, steps: steps.ok_or("a taught example is damaged")? })
    }
}
