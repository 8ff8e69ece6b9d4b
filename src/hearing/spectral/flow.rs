//! Sustained sound, pooled over the last fraction of a second.

use std::array::from_fn;
use std::f32::consts::TAU;

use super::hum::Hum;
use crate::hearing::bands::{decibels, power};
use crate::hearing::input::audible;
use crate::hearing::{Description, Descriptors, MEL_BANDS, MFCCS, cepstrum};

const FRAME_SECONDS: f32 = 0.0232;
const HOP_SECONDS: f32 = 0.0125;
const MEL_RANGE_HZ: std::ops::Range<f32> = 30.0..16_000.0;
const DC_CORNER_HZ: f32 = 10.0;
/// Bands further below a frame's strongest one hold the room, not the instrument.
const DEPTH_DB: f32 = 75.0;
/// Frames in the pool: long enough for a cycle of vibrato.
const POOLED_FRAMES: u32 = 20;
/// Frames before a note has a texture worth naming. The last note's stands until then.
const FORMING_FRAMES: u32 = 4;
/// The first frames of a note are its attack, which tells instruments apart as much as the rest does.
const ATTACK_FRAMES: u32 = 6;
/// The attack is forgotten over about this many frames, so that a long note can change its name.
const ATTACK_MEMORY_FRAMES: f32 = 100.0;
/// A note ends this far below the level at which it may begin, so that it does not flutter.
const GATE_HYSTERESIS_DB: f32 = 4.0;
/// The flux of a noise, over its RMS and the frame's length.
const NOISE_FLUX: f32 = 0.277;
/// Cepstral coefficients kept of the bands' movement, which is smoother than their shape.
const MOVEMENT: usize = 8;

type Mels = [f32; MEL_BANDS];

/// A note's spectrum, its attack, and how both it and the level move. Loudness is no part of it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Texture {
    /// Scaled so that a difference of 1 is large in each.
    pub features: [f32; Self::FEATURES],
    pub level_db: f32,
    /// From 0 to 1.
    pub brightness: f32,
    /// About 0 for a tone, and 1 for noise.
    pub noisiness: f32,
}

impl Texture {
    pub const FEATURES: usize = 2 * (MFCCS - 1) + 2 * MOVEMENT + 3;
}

/// Turns a stream into textures. Allocates only in [`Flow::new`].
pub struct Flow {
    descriptors: Descriptors,
    frame_length: f32,
    dc_step: f32,
    dc: Option<f32>,
    hum: Hum,
    note: Option<Note>,
    texture: Option<Texture>,
}

/// Running means since the note began.
struct Note {
    frames: u32,
    last_db: Mels,
    last_level_db: f32,
    mean_db: Mels,
    attack_db: Mels,
    /// The distance from `mean_db`.
    spread_db: Mels,
    /// The step from frame to frame.
    change_db: Mels,
    /// The level's step, the size of that step, and its distance from the usual one.
    steps_db: [f32; 3],
    noisiness: f32,
}

impl Flow {
    pub fn new(sample_rate: f32) -> Self {
        let frame = (sample_rate * FRAME_SECONDS / 32.0).round() as usize * 32;
        let hop = (sample_rate * HOP_SECONDS).round() as usize;
        let descriptors = Descriptors::new(sample_rate, frame, hop, MEL_RANGE_HZ);
        Self {
            descriptors,
            frame_length: frame as f32,
            dc_step: TAU * DC_CORNER_HZ / sample_rate,
            dc: None,
            hum: Hum::new(sample_rate),
            note: None,
            texture: None,
        }
    }

    pub fn reset(&mut self) {
        self.descriptors.reset();
        self.hum.reset();
        self.dc = None;
        self.note = None;
        self.texture = None;
    }

    /// Starts a new pool at an onset, unless the last one has only just begun.
    pub fn begin_note(&mut self) {
        self.note.take_if(|note| note.frames > ATTACK_FRAMES);
    }

    /// Returns whether a frame ended in `samples`. They come every 12.5 ms.
    pub fn hear(&mut self, samples: &[f32], gate_db: f32) -> bool {
        let (mut ended, mut centred) = (false, [0.0; 32]);
        for samples in samples.chunks(centred.len()) {
            for (centred, &sample) in centred.iter_mut().zip(samples) {
                let sample = audible(sample);
                let dc = self.dc.get_or_insert(sample);
                *centred = sample - *dc;
                // It rests just above 0, and so never decays into denormals.
                *dc += self.dc_step * (*centred + 1e-20);
            }
            self.hum.hear(&centred[..samples.len()]);
            self.descriptors.hear(&centred[..samples.len()], |_, frame| {
                ended = true;
                let level_db = decibels(frame.rms * frame.rms);
                if level_db < gate_db - self.texture.map_or(0.0, |_| GATE_HYSTERESIS_DB) {
                    self.note = None;
                    self.texture = None;
                    return;
                }
                let shape_db = shape_db(frame);
                let note = self.note.get_or_insert_with(|| Note::new(shape_db, level_db));
                note.add(shape_db, level_db, frame.flux / (NOISE_FLUX * frame.rms * self.frame_length));
                self.texture = (note.frames >= FORMING_FRAMES).then(|| note.texture()).or(self.texture);
            });
        }
        ended
    }

    /// Whether it has heard only mains hum since it was last asked. Ask once a frame.
    pub fn was_hum(&mut self) -> bool {
        self.hum.judge()
    }

    /// `None` in silence.
    pub fn texture(&self) -> Option<&Texture> {
        self.texture.as_ref()
    }
}

fn shape_db(frame: &Description) -> Mels {
    let top_db = frame.mel_db.into_iter().fold(f32::MIN, f32::max);
    frame.mel_db.map(|db| (db - top_db).max(-DEPTH_DB))
}

impl Note {
    fn new(shape_db: Mels, level_db: f32) -> Self {
        Self {
            frames: 0,
            last_db: shape_db,
            last_level_db: level_db,
            mean_db: shape_db,
            attack_db: shape_db,
            spread_db: [0.0; MEL_BANDS],
            change_db: [0.0; MEL_BANDS],
            steps_db: [0.0; 3],
            noisiness: 0.0,
        }
    }

    fn add(&mut self, shape_db: Mels, level_db: f32, noisiness: f32) {
        self.frames = self.frames.saturating_add(1);
        let share = 1.0 / self.frames.min(POOLED_FRAMES) as f32;
        let pool = |mean: &mut f32, value: f32| *mean += share * (value - *mean + 1e-20);
        for (band, db) in shape_db.into_iter().enumerate() {
            pool(&mut self.mean_db[band], db);
            pool(&mut self.spread_db[band], (db - self.mean_db[band]).abs());
            pool(&mut self.change_db[band], (db - self.last_db[band]).abs());
        }
        if self.frames <= ATTACK_FRAMES {
            self.attack_db = self.mean_db;
        }
        // The first steps are only the note entering the frame.
        let step_db = if self.frames < FORMING_FRAMES { 0.0 } else { level_db - self.last_level_db };
        let [slope_db, size_db, tremor_db] = &mut self.steps_db;
        pool(slope_db, step_db);
        pool(size_db, step_db.abs());
        pool(tremor_db, (step_db - *slope_db).abs());
        let formed = (self.frames.saturating_sub(FORMING_FRAMES) + 1).min(POOLED_FRAMES);
        self.noisiness += (noisiness.min(1.5) - self.noisiness + 1e-20) / formed as f32;
        self.last_db = shape_db;
        self.last_level_db = level_db;
    }

    fn texture(&self) -> Texture {
        let memory = (-(self.frames as f32 / ATTACK_MEMORY_FRAMES).powi(2).min(20.0)).exp();
        let shape = cepstrum(&self.mean_db.map(|db| db / 60.0));
        let attack = cepstrum(&from_fn(|band| memory * (self.attack_db[band] - self.mean_db[band]) / 60.0));
        // Movement counts by ratios, down to a twentieth of a decibel.
        let [spread, change] =
            [self.spread_db, self.change_db].map(|dbs| cepstrum(&dbs.map(|db| (db + 0.05).ln() / 8.0)));
        let [slope_db, size_db, tremor_db] = self.steps_db;
        let envelope =
            [(10.0 * slope_db).asinh(), (size_db + 0.02).ln(), (tremor_db + 0.01).ln()].map(|x| x / 4.0);
        let parts = [&shape[1..], &attack[1..], &spread[..MOVEMENT], &change[..MOVEMENT], &envelope];
        let mut features = parts.into_iter().flatten();

        let amplitudes = self.mean_db.map(|db| power(db / 2.0));
        let moment: f32 =
            amplitudes.iter().zip(0_u8..).map(|(amplitude, band)| amplitude * f32::from(band)).sum();
        Texture {
            features: from_fn(|_| features.next().copied().unwrap_or(0.0)),
            level_db: self.last_level_db,
            // Few instruments centre above the middle of the mel scale.
            brightness: (2.4 * moment / amplitudes.iter().sum::<f32>() / MEL_BANDS as f32).min(1.0),
            noisiness: self.noisiness.min(1.0),
        }
    }
}
