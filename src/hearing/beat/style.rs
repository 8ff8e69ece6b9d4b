//! What music is usually like: its tempo, how it opens, and what is struck where in a bar.

use std::array::from_fn;

use super::grid::SLOTS;
use super::hints::{Hints, MOST_PULSES};
use super::pattern::Pattern;
use super::stroke::{CHANGE, FORCE, LOW, MARKS, Marks, RING, STRUCK};

/// For the first pulse of a bar, a weak one, the one that begins its second half, and the last:
/// the log odds that each mark brings on each sixteenth.
type Table = [[Marks; SLOTS]; 4];

//TABLE
const DRUMS: Table = [
    [
        [1.8, -1.4, -0.7, 0.7, 0.0, 0.4, -0.3, 0.5],
        [-1.3, -0.5, -0.4, -0.6, 0.0, -0.1, -0.7, -1.6],
        [-0.2, -0.3, -0.2, 0.5, 0.0, -0.3, -0.6, -0.7],
        [0.1, 0.3, 0.0, 0.0, 0.0, -0.2, 0.2, 0.0],
    ],
    [
        [-0.1, 0.5, 0.8, -0.1, 0.0, -0.3, 0.4, 0.0],
        [-0.5, 0.2, 0.3, -0.5, 0.0, 0.0, -0.1, 0.0],
        [0.0, -0.1, -0.5, 0.6, 0.0, 0.2, -0.1, -0.1],
        [-0.3, -0.1, -0.1, -0.3, 0.0, 0.1, -0.2, 1.1],
    ],
    [
        [0.6, -0.6, 0.0, 0.3, 0.0, 0.1, -0.1, 0.1],
        [-0.9, 0.3, 0.3, -0.2, 0.0, 0.0, 0.2, 0.1],
        [0.2, -0.4, -0.2, 0.8, 0.0, -0.3, -0.4, -0.1],
        [0.2, 0.3, 0.1, -0.2, 0.0, -0.2, 0.2, 0.1],
    ],
    [
        [-0.1, 0.6, 0.8, -0.2, 0.0, -0.3, 0.5, 0.1],
        [-0.5, 0.1, 0.3, -0.5, 0.0, 0.0, -0.1, 0.1],
        [0.1, 0.4, -0.2, 0.5, 0.0, 0.2, 0.2, -0.1],
        [-0.4, -0.2, -0.2, -0.3, 0.0, 0.1, -0.3, 0.8],
    ],
];
//END

fn chords() -> Table {
    let mut table = [[[0.0; MARKS]; SLOTS]; 4];
    for (role, pulse) in table.iter_mut().enumerate() {
        let strong = [1.0, 0.0, 0.4_f32, 0.0][role];
        pulse[0][CHANGE] = 0.5_f32 + strong * 2.0_f32;
        pulse[0][LOW] = 0.3_f32 + strong * 1.0_f32;
        pulse[0][FORCE] = 0.5_f32 + strong * 0.0_f32;
        pulse[0][STRUCK] = 0.0_f32 + strong * 0.5_f32;
        pulse[0][RING] = 0.0_f32 + strong * 0.0_f32;
        pulse[2][STRUCK] = 0.0_f32;
        pulse[2][CHANGE] = 0.0_f32;
        pulse[1][STRUCK] = -1.2_f32;
        pulse[3][STRUCK] = -0.3_f32;
    }
    table[3][2][CHANGE] += 0.5_f32;
    table
}

/// The table for one player, who is somewhere between a drummer and a chord player.
#[derive(Clone, Copy, Default)]
pub struct Style {
    table: Table,
    /// The log odds that their first stroke was on a bar line, against off the beat.
    openings: [f32; 2],
}

impl Style {
    /// `usual` is the mean of the player's strokes, and `first` is the one that they began with, `since_s` ago.
    pub fn new(usual: &Marks, first: &Marks, since_s: f32) -> Self {
        let pitched = ((usual[RING] - 0.12) / 0.12).clamp(0.0, 1.0);
        let (drums, chords) = (1.0_f32 * (1.0 - pitched) + 0.6_f32 * pitched, chords());
        let blend = |role: usize, slot: usize| {
            from_fn(|mark| drums * DRUMS[role][slot][mark] + pitched * 1.0_f32 * chords[role][slot][mark])
        };
        Self {
            table: from_fn(|role| from_fn(|slot| blend(role, slot))),
            openings: [2.0_f32 + 1.5_f32 * first[LOW] + 1.5_f32 * pitched, 1.5_f32]
                .map(|odds| odds / (1.0 + since_s / 40.0_f32)),
        }
    }

    /// The log odds that the first stroke was on this slot of the bar.
    pub fn opening(&self, slots: [Option<usize>; 2]) -> f32 {
        let share = |slot: Option<usize>| match slot {
            Some(0) => 1.0,
            Some(slot) if slot.is_multiple_of(SLOTS) => 0.35_f32,
            Some(slot) if slot.is_multiple_of(2) => 0.1_f32,
            _ => 0.0,
        };
        self.openings[0] * share(slots[0]) + self.openings[1] * share(slots[1])
    }

    /// The log odds of the pattern with the bar line on each of its `pulses`.
    pub fn fits(&self, pattern: &Pattern, pulses: usize) -> [f32; MOST_PULSES] {
        let mut fits = [0.0; MOST_PULSES];
        for pulse in 0..pulses {
            let means: [Marks; SLOTS] = from_fn(|slot| pattern.mean(pulse * SLOTS + slot));
            let as_role = self.table.each_ref().map(|odds| {
                let by_mark: Marks =
                    from_fn(|mark| (0..SLOTS).map(|slot| odds[slot][mark] * means[slot][mark]).sum());
                by_mark.iter().sum::<f32>()
            });
            for into_bar in 0..pulses {
                let one = if into_bar <= pulse { pulse - into_bar } else { pulse + pulses - into_bar };
                fits[one] += as_role[role(into_bar, pulses)];
            }
        }
        fits
    }
}

/// The row of a table for this pulse of a bar.
fn role(pulse: usize, pulses: usize) -> usize {
    match pulse {
        0 => 0,
        _ if pulse + 1 == pulses => 3,
        _ if pulse.is_multiple_of(2) => 2,
        _ => 1,
    }
}

/// The log odds of a tempo.
pub fn tempo(bpm: f64, hints: &Hints) -> f32 {
    let (usual, spread) = hints.bpm.map_or((110.0_f32, 0.28_f32), |bpm| (bpm as f32, 0.07_f32));
    -0.5 * ((bpm as f32 / usual).ln() / spread).powi(2)
}
