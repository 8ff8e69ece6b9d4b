//! What is kept of one moment of a taught flow.

use crate::hearing::Texture;
use crate::sounds::packed::Packed;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FlowExample {
    pub(crate) level_db: i16,
    pub(crate) brightness_percent: u8,
    pub(crate) noisiness_percent: u8,
    pub(crate) features: Packed<{ Texture::FEATURES }>,
}

impl FlowExample {
    pub(crate) fn of(texture: &Texture) -> Self {
        Self {
            level_db: texture.level_db.round() as i16,
            brightness_percent: (100.0 * texture.brightness) as u8,
            noisiness_percent: (100.0 * texture.noisiness) as u8,
            features: Packed::new(texture.features),
        }
    }

    pub(crate) fn texture(&self) -> Texture {
        Texture {
            features: self.features.unpack(),
            level_db: f32::from(self.level_db),
            brightness: f32::from(self.brightness_percent) / 100.0,
            noisiness: f32::from(self.noisiness_percent) / 100.0,
        }
    }
}
