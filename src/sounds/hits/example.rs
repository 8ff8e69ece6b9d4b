//! What is kept of one taught hit.

use std::array::from_fn;

use crate::hearing::{BANDS, Hit, SLICES, decibels, power};
use crate::sounds::packed::Packed;

/// A hit's bands are kept down to this far below its strongest.
const DEPTH_DB: f32 = 100.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HitExample {
    /// The bands before the onset, then those of each slice.
    pub(crate) levels_db: Packed<{ (SLICES + 1) * BANDS }>,
    pub(crate) rebound_frames: Option<u8>,
}

impl HitExample {
    pub(crate) fn of(hit: &Hit) -> Self {
        let mut powers = hit.before.iter().chain(hit.slices.as_flattened());
        let floor = powers.clone().fold(0.0, |top: f32, &power| top.max(power)) * power(-DEPTH_DB);
        let levels_db = Packed::new(from_fn(|_| decibels(powers.next().map_or(floor, |p| p.max(floor)))));
        Self { levels_db, rebound_frames: hit.rebound_frames }
    }

    pub(crate) fn hit(&self) -> Hit {
        let levels_db = self.levels_db.unpack();
        let bands = |row: usize| from_fn(|band| power(levels_db[row * BANDS + band]));
        Hit {
            is_opening: false,
            rebound_frames: self.rebound_frames,
            before: bands(0),
            slices: from_fn(|slice| bands(slice + 1)),
        }
    }
}
