//! What is kept of one taught hit, or of one moment of a taught flow.

use std::array::from_fn;

use ndarray::Array2;

use crate::hearing::{BANDS, Hit, Response, SLICES, Texture, decibels, power};

/// A hit's bands are kept down to this far below its strongest.
const DEPTH_DB: f32 = 100.0;

/// What a map listens for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum, serde::Serialize), serde(rename_all = "snake_case"))]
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

    /// Every node of a map of hits is tried on every hit, within one block of audio.
    pub fn most_nodes(self) -> usize {
        match self {
            Self::Hits => 1024,
            Self::Flow => 4096,
        }
    }
}

/// Something to be named.
#[derive(Clone, Copy)]
#[expect(clippy::large_enum_variant, reason = "the audio thread cannot box")]
pub enum Moment {
    Hit(Hit),
    Flow(Texture),
}

/// One row a moment. All must be of one kind.
pub(super) fn features<'a>(moments: impl ExactSizeIterator<Item = &'a Moment>) -> Array2<f32> {
    let (rows, mut values) = (moments.len(), Vec::new());
    moments.for_each(|moment| match moment {
        Moment::Hit(hit) => values.extend(hit.template()),
        Moment::Flow(texture) => values.extend(texture.features),
    });
    Array2::from_shape_vec((rows, values.len() / rows.max(1)), values).expect("moments of one kind")
}

impl Moment {
    pub fn level_db(&self, response: Response) -> f32 {
        match self {
            Self::Hit(hit) => hit.level_db(response),
            Self::Flow(texture) => texture.level_db,
        }
    }

    pub fn rebound(&self) -> Option<u8> {
        match self {
            Self::Hit(hit) => hit.rebound,
            Self::Flow(_) => None,
        }
    }

    /// From 0 to 1.
    pub fn brightness(&self) -> f32 {
        match self {
            Self::Hit(hit) => hit.brightness(),
            Self::Flow(texture) => texture.brightness,
        }
    }

    /// About 0 for a tone, and 1 for noise.
    pub fn noisiness(&self) -> f32 {
        match self {
            Self::Hit(hit) => hit.noisiness(),
            Self::Flow(texture) => texture.noisiness,
        }
    }
}

/// A few hundred bytes from which a map retrains without the audio.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Example {
    pub(crate) kept: Kept,
    pub(crate) rebound: Option<u8>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Kept {
    /// The bands before the onset, then those of each slice, in dB.
    Hit(Packed<{ (SLICES + 1) * BANDS }>),
    Flow {
        level_db: i16,
        brightness_percent: u8,
        noisiness_percent: u8,
        features: Packed<{ Texture::FEATURES }>,
    },
}

impl Example {
    pub fn listen(&self) -> Listen {
        match self.kept {
            Kept::Hit(_) => Listen::Hits,
            Kept::Flow { .. } => Listen::Flow,
        }
    }

    pub(super) fn level_db(&self) -> f32 {
        self.moment().level_db(Response::Ms25)
    }

    pub(super) fn of(moment: &Moment) -> Self {
        let kept = match moment {
            Moment::Hit(hit) => {
                let mut powers = hit.before.iter().chain(hit.slices.as_flattened());
                let floor = powers.clone().fold(0.0, |top: f32, &power| top.max(power)) * power(-DEPTH_DB);
                Kept::Hit(Packed::new(from_fn(|_| decibels(powers.next().map_or(floor, |p| p.max(floor))))))
            }
            Moment::Flow(texture) => Kept::Flow {
                level_db: texture.level_db.round() as i16,
                brightness_percent: (100.0 * texture.brightness) as u8,
                noisiness_percent: (100.0 * texture.noisiness) as u8,
                features: Packed::new(texture.features),
            },
        };
        Self { kept, rebound: moment.rebound() }
    }

    pub(super) fn moment(&self) -> Moment {
        match &self.kept {
            Kept::Hit(levels) => {
                let levels_db = levels.unpack();
                let bands = |row: usize| from_fn(|band| power(levels_db[row * BANDS + band]));
                Moment::Hit(Hit {
                    is_opening: false,
                    rebound: self.rebound,
                    before: bands(0),
                    slices: from_fn(|slice| bands(slice + 1)),
                })
            }
            Kept::Flow { level_db, brightness_percent, noisiness_percent, features } => {
                Moment::Flow(Texture {
                    features: features.unpack(),
                    level_db: f32::from(*level_db),
                    brightness: f32::from(*brightness_percent) / 100.0,
                    noisiness: f32::from(*noisiness_percent) / 100.0,
                })
            }
        }
    }
}

/// Values as one byte each, between their least and their greatest.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Packed<const N: usize> {
    pub(crate) range: [f32; 2],
    pub(crate) steps: [u8; N],
}

impl<const N: usize> Packed<N> {
    fn new(values: [f32; N]) -> Self {
        let low = values.iter().fold(f32::MAX, |low, &value| low.min(value)).floor();
        let high = values.iter().fold(low + 1.0, |high, &value| high.max(value)).ceil();
        Self {
            range: [low, high],
            steps: values.map(|value| (255.0 * (value - low) / (high - low)).round() as u8),
        }
    }

    fn unpack(&self) -> [f32; N] {
        let [low, high] = self.range;
        self.steps.map(|step| low + (high - low) * f32::from(step) / 255.0)
    }
}
