//! One bar of a part as a vector: how hard each lane is struck on each sixteenth.

use crate::music::{CYMBALS, ClipNote, HATS, KICKS, Kind, MOST_BAR_STEPS, SNARES, STEP_BEATS, TOMS};

const LANES: usize = 7;

/// The start of a note, in beats from its bar line.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Strike {
    pub beat: f64,
    pub pitch: u8,
    pub velocity: u8,
}

/// Of unit length, unless the bar is empty.
#[derive(Clone)]
pub struct Profile([f32; MOST_BAR_STEPS * LANES]);

impl Default for Profile {
    fn default() -> Self {
        Self([0.0; MOST_BAR_STEPS * LANES])
    }
}

impl Profile {
    /// The `strikes` are in order of time. Never allocates.
    pub fn of(kind: Kind, steps: usize, strikes: &[Strike]) -> Self {
        let mut profile = Self::default();
        match kind {
            Kind::Drums => {
                for &strike in strikes {
                    profile.add(strike, drum_lanes(strike.pitch), steps);
                }
            }
            Kind::Pitched => {
                let mut last = None;
                for chord in strikes.chunk_by(|a, b| b.beat - a.beat < ClipNote::STRUM_BEATS) {
                    let lowest = chord.iter().map(|strike| strike.pitch).min();
                    profile.add(chord[0], pitched_lanes(last.zip(lowest), chord.len()), steps);
                    last = lowest;
                }
            }
        }
        let used = &mut profile.0[..steps.min(MOST_BAR_STEPS) * LANES];
        let length = used.iter().map(|cell| cell * cell).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        used.iter_mut().for_each(|cell| *cell /= length);
        profile
    }

    /// From 0 for nothing in common to 1 for the same bar.
    pub fn likeness(&self, other: &Self) -> f32 {
        self.0.iter().zip(&other.0).map(|(a, b)| a * b).sum()
    }

    pub(super) fn cells(&self) -> &[f32] {
        &self.0
    }

    /// The index of each cell that is struck in a bar of so many `steps`, and its value in 255ths.
    pub(super) fn struck_cells(&self, steps: usize) -> impl Iterator<Item = [u16; 2]> {
        let struck = (0..).zip(self.0.iter().take(steps * LANES)).filter(|(_, value)| **value > 0.0);
        struck.map(|(cell, value)| [cell, (value * 255.0 + 0.5) as u16])
    }

    /// A note between two sixteenths, as a swung one is, counts for both.
    fn add(&mut self, Strike { beat, velocity, .. }: Strike, lanes: [f32; LANES], steps: usize) {
        let position = beat / STEP_BEATS;
        for step in [position.floor(), position.floor() + 1.0] {
            let strength = f32::from(velocity) * (1.0 - (step - position).abs() as f32);
            if (0.0..steps.min(MOST_BAR_STEPS) as f64).contains(&step) {
                for (cell, weight) in self.0[step as usize * LANES..].iter_mut().zip(lanes) {
                    *cell = cell.max(weight * strength);
                }
            }
        }
    }
}

/// Every drum counts in the first lane and all metal in the second, so a misnamed drum is still half right.
fn drum_lanes(pitch: u8) -> [f32; LANES] {
    match pitch {
        _ if KICKS.contains(&pitch) => [0.6, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0],
        _ if SNARES.contains(&pitch) => [0.6, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0],
        _ if TOMS.contains(&pitch) => [0.6, 0.0, 0.0, 0.0, 0.5, 0.0, 0.0],
        _ if HATS.contains(&pitch) => [0.6, 0.6, 0.0, 0.0, 0.0, 0.3, 0.0],
        _ if CYMBALS.contains(&pitch) => [0.6, 0.6, 0.0, 0.0, 0.0, 0.0, 0.3],
        _ => [0.6, 0.3, 0.0, 0.0, 0.0, 0.0, 0.0],
    }
}

/// The rhythm, the way that the line moves and whether it is a chord: none depends on the key.
fn pitched_lanes(motion: Option<(u8, u8)>, notes: usize) -> [f32; LANES] {
    let semitones = motion.map_or(0, |(from, to)| i32::from(to) - i32::from(from));
    let lane = |is_so: bool, weight: f32| if is_so { weight } else { 0.0 };
    [
        1.0,
        lane(semitones > 0, 0.8),
        lane(semitones < 0, 0.8),
        lane(semitones == 0, 0.8),
        lane(semitones.abs() > 2, 0.5),
        lane(semitones.abs() > 7, 0.5),
        lane(notes > 2, 0.5),
    ]
}
