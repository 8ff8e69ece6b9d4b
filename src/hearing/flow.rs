//! Sustained sound, pooled over the last fraction of a second.

use std::array::from_fn;

use super::filter_bank::{decibels, power};
use super::{Description, Descriptors, MEL_BANDS};

pub const HOP_SECONDS: f32 = 0.0125;
const MEL_RANGE_HZ: std::ops::Range<f32> = 30.0..11_000.0;
/// Frames in the pool: long enough for a cycle of vibrato.
const POOLED: f32 = 20.0;
/// Bands further below a frame's strongest one hold the room, not the instrument.
const DEPTH_DB: f32 = 60.0;

/// One number a mel band.
pub type Mels = [f32; MEL_BANDS];

/// A spectrum's shape, and how it moves. Loudness is no part of the shape.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Texture {
    pub level_db: f32,
    pub mean_db: Mels,
    /// The mean distance from `mean_db`.
    pub spread_db: Mels,
    /// The mean step from frame to frame.
    pub change_db: Mels,
}

impl Texture {
    pub const FEATURES: usize = 3 * MEL_BANDS;
    const SILENT: Self = Self {
        level_db: 0.0,
        mean_db: [0.0; MEL_BANDS],
        spread_db: [0.0; MEL_BANDS],
        change_db: [0.0; MEL_BANDS],
    };

    /// The centre of the bands' amplitudes, from 0 to 1 over the lower half of the mel scale.
    pub fn brightness(&self) -> f32 {
        let amplitudes = self.mean_db.map(|db| power(db / 2.0));
        let moment: f32 =
            amplitudes.iter().zip(0u8..).map(|(amplitude, band)| amplitude * f32::from(band)).sum();
        (2.0 * moment / amplitudes.iter().sum::<f32>() / MEL_BANDS as f32).min(1.0)
    }

    /// How restless the strong bands are: about 1 for noise, whose bands jump by 3 dB a frame.
    pub fn noisiness(&self) -> f32 {
        let amplitudes = self.mean_db.map(|db| power(db / 2.0));
        let change_db: f32 =
            amplitudes.iter().zip(self.change_db).map(|(amplitude, db)| amplitude * db).sum();
        change_db / amplitudes.iter().sum::<f32>() / 3.0
    }

    pub fn describe(&self, features: &mut [f32]) {
        let shape = self.mean_db.iter().map(|db| db / 60.0);
        let motion = self.spread_db.iter().chain(&self.change_db).map(|db| (db + 0.05).ln() / 8.0);
        features.iter_mut().zip(shape.chain(motion)).for_each(|(feature, value)| *feature = value);
    }
}

/// Turns a stream into textures. Allocates only in [`Flow::new`].
pub struct Flow {
    descriptors: Descriptors,
    pool: Pool,
}

struct Pool {
    texture: Texture,
    last_db: Mels,
    frames: u32,
}

impl Flow {
    pub fn new(sample_rate: f32) -> Self {
        let frame = (sample_rate * 1024.0 / 44_100.0 / 32.0).round() as usize * 32;
        let hop = (sample_rate * HOP_SECONDS).round() as usize;
        Self {
            descriptors: Descriptors::new(sample_rate, frame, hop, MEL_RANGE_HZ),
            pool: Pool { texture: Texture::SILENT, last_db: [0.0; MEL_BANDS], frames: 0 },
        }
    }

    pub fn reset(&mut self) {
        self.descriptors.reset();
        self.pool.frames = 0;
    }

    /// Takes less than a hop. If a frame ends in it, returns how many frames the sound has lasted,
    /// which is 0 below `gate_db`.
    pub fn hear(&mut self, samples: &[f32], gate_db: f32) -> Option<u32> {
        let mut lasted = None;
        self.descriptors.hear(samples, |_, frame| {
            self.pool.add(frame, gate_db);
            lasted = Some(self.pool.frames);
        });
        lasted
    }

    pub fn texture(&self) -> &Texture {
        &self.pool.texture
    }
}

impl Pool {
    fn add(&mut self, frame: &Description, gate_db: f32) {
        let level_db = decibels(frame.rms * frame.rms);
        if level_db < gate_db {
            self.frames = 0;
            return;
        }
        let top_db = frame.mel_db.iter().fold(f32::MIN, |top, &db| top.max(db));
        let shape_db: Mels = from_fn(|band| decibels(power(frame.mel_db[band] - top_db) + power(-DEPTH_DB)));
        if self.frames == 0 {
            (self.texture, self.last_db) = (Texture { mean_db: shape_db, ..Texture::SILENT }, shape_db);
        }
        self.frames = self.frames.saturating_add(1);
        let share = 1.0 / POOLED.min(self.frames as f32);
        let texture = &mut self.texture;
        texture.level_db = level_db;
        for (band, &db) in shape_db.iter().enumerate() {
            texture.mean_db[band] += share * (db - texture.mean_db[band]);
            texture.spread_db[band] += share * ((db - texture.mean_db[band]).abs() - texture.spread_db[band]);
            texture.change_db[band] += share * ((db - self.last_db[band]).abs() - texture.change_db[band]);
        }
        self.last_db = shape_db;
    }
}
