//! The sound check: what bleeds into the microphone, and how loud each sound is played.

use crate::hearing::{BANDS, Bands, FilterBank, Response};
use crate::sounds::scores::{level_range_db, quantile};
use crate::sounds::{Example, SoundMap};

/// The room is measured over the frames of a whole hit at a time.
const WINDOW: Response = Response::Ms25;
const LEAST_ROOM_SECONDS: f64 = 1.0;
/// A sound that was played fewer times than this takes its levels from the others.
const FEWEST_PLAYED: usize = 5;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum CheckError {
    #[error("the room was heard for under a second: let the band play for five, while you rest")]
    ShortRoom,
    #[error(
        "too few of the map's sounds stood out from the room: rest while the band plays, and then play each sound soft and loud"
    )]
    NothingPlayed,
}

/// The room and the band, heard while the player rests.
pub struct Room {
    bank: FilterBank,
    sample_rate: f64,
    loudest: Bands,
}

impl Room {
    pub fn new(sample_rate: f32) -> Self {
        let sample_rate = FilterBank::usable_rate(sample_rate);
        Self { bank: FilterBank::new(sample_rate), sample_rate: sample_rate.into(), loudest: [0.0; BANDS] }
    }

    pub fn hear(&mut self, mut samples: &[f32]) {
        while !samples.is_empty() {
            let (taken, frame_is_complete) = self.bank.take(samples);
            samples = &samples[taken..];
            if frame_is_complete && self.bank.powers().frames().is_multiple_of(WINDOW.frames() as u64) {
                let powers = self.bank.powers().mean(0, WINDOW.frames());
                self.loudest
                    .iter_mut()
                    .zip(powers)
                    .for_each(|(loudest, power)| *loudest = loudest.max(power));
            }
        }
    }

    pub fn seconds(&self) -> f64 {
        self.bank.powers().frames() as f64 * self.bank.frame_length() as f64 / self.sample_rate
    }

    /// Each band's greatest power, once enough has been heard.
    pub fn bleed(&self) -> Result<Bands, CheckError> {
        (self.seconds() >= LEAST_ROOM_SECONDS).then_some(self.loudest).ok_or(CheckError::ShortRoom)
    }
}

impl SoundMap {
    /// This map, deaf to the `bleed`, and with velocities that span what was `played` over it.
    pub fn checked<'a>(
        &self,
        bleed: Bands,
        played: impl IntoIterator<Item = &'a Example>,
    ) -> Result<Self, CheckError> {
        let mut levels_db = vec![Vec::new(); self.sounds.len()];
        for naming in played
            .into_iter()
            .filter(|example| example.stands_out_from(&bleed))
            .filter_map(|example| self.name(example))
        {
            naming.sound().inspect(|&sound| levels_db[sound].push(naming.level_db));
        }
        let taught = |sound: usize| self.scores(WINDOW)[sound].levels_db;
        let range =
            |own: &Vec<f32>| (own.len() >= FEWEST_PLAYED).then(|| level_range_db(own.iter().copied()));
        let ranges: Vec<_> = levels_db.iter().map(range).collect();
        let gains_db =
            ranges.iter().enumerate().filter_map(|(sound, &range)| Some(range?[1] - taught(sound)[1]));
        gains_db.clone().next().ok_or(CheckError::NothingPlayed)?;
        let (gain_db, mut sounds) = (quantile(gains_db, 0.5), self.sounds.clone());
        for (index, (sound, range)) in sounds.iter_mut().zip(&ranges).enumerate() {
            sound.checked_levels_db = Some(range.unwrap_or(taught(index).map(|level_db| level_db + gain_db)));
        }
        Ok(Self { sounds, bleed: Some(bleed), ..self.clone() })
    }
}
