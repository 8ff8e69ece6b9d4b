//! What cross-validation says of each sound: how well it is told apart, and how far it strays.

/// A sound reaches this many times as far as the nearest three quarters of its untaught examples lay.
const REACH_IN_SPREADS: f32 = 1.7;
/// This far below the softest that was taught lies the room.
pub const ROOM_DB: f32 = 22.0;
/// Taught levels that span less are widened to this, or a steady player would get wild velocities.
const LEAST_RANGE_DB: f32 = 15.0;
/// The velocity of the softest taught hit. Softer ones go on down to 1.
const SOFTEST_VELOCITY: f32 = 24.0;

/// How a sound's examples were named by maps that were trained without them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Score {
    pub tried: usize,
    pub right: usize,
    /// The other sounds that they were taken for, and how often, commonest first. The rest were unknown.
    pub taken_for: Vec<(usize, usize)>,
    /// How far from the map three quarters of them lay.
    pub(crate) spread: f32,
    /// The softest and the loudest that was taught.
    pub(crate) levels_db: [f32; 2],
}

impl Score {
    /// `None` for a sound with a single example, which cannot be both taught and tried.
    pub fn accuracy(&self) -> Option<f32> {
        (self.tried > 0).then(|| self.right as f32 / self.tried as f32)
    }

    /// How like the sound something is that lies `distance` from its nodes: 1 at best, and 0 if unknown.
    pub(super) fn nearness(&self, distance: f32, least_reach: f32) -> f32 {
        (1.0 - (distance / least_reach.max(REACH_IN_SPREADS * self.spread)).powi(4)).max(0.0)
    }

    /// Counts an example of the sound `own` that was named as `named`.
    pub(super) fn count(&mut self, own: usize, named: Option<usize>) {
        self.tried += 1;
        let Some(named) = named else { return };
        match self.taken_for.iter_mut().find(|(other, _)| *other == named) {
            _ if named == own => self.right += 1,
            Some((_, times)) => *times += 1,
            None => self.taken_for.push((named, 1)),
        }
    }

    pub(super) fn is_valid(&self, sound_count: usize) -> bool {
        self.right <= self.tried
            && self.taken_for.iter().all(|&(sound, _)| sound < sound_count)
            && is_level_range(self.levels_db)
    }
}

/// The levels that a sound's velocities span, leaving out the odd stray.
pub fn level_range_db(levels_db: impl Iterator<Item = f32> + Clone) -> [f32; 2] {
    let [soft_db, loud_db] = [0.04, 0.96].map(|share| quantile(levels_db.clone(), share));
    let lacking_db = (LEAST_RANGE_DB - (loud_db - soft_db)).max(0.0);
    [soft_db - 0.75 * lacking_db, loud_db + 0.25 * lacking_db]
}

pub fn is_level_range([soft_db, loud_db]: [f32; 2]) -> bool {
    (1e-3..f32::MAX).contains(&(loud_db - soft_db))
}

/// How far the level lies above velocity 127, or below velocity 1 if it is negative.
pub fn overshoot_db(level_db: f32, [soft_db, loud_db]: [f32; 2]) -> f32 {
    let least_db = soft_db - (loud_db - soft_db) * (SOFTEST_VELOCITY - 1.0) / (127.0 - SOFTEST_VELOCITY);
    level_db - level_db.min(loud_db).max(least_db)
}

pub fn velocity(level_db: f32, [soft_db, loud_db]: [f32; 2]) -> u8 {
    let share = (level_db - soft_db) / (loud_db - soft_db);
    ((SOFTEST_VELOCITY + share * (127.0 - SOFTEST_VELOCITY)).round() as u8).clamp(1, 127)
}

/// 0 for no values.
pub fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get((share * values.len() as f32) as usize).copied().unwrap_or(0.0)
}
