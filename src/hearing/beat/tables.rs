//! What drummers and chord players usually strike on each sixteenth of a bar.

use super::grid::SLOTS;
use super::stroke::{CHANGE, FORCE, LOW, MARKS, Marks, STRUCK};

/// The log odds that each mark brings on each slot, for each [`role`] that a pulse can have.
pub type Table = [[Marks; SLOTS]; ROLES];
pub const ROLES: usize = 4;

const ONE: usize = 0;
const WEAK: usize = 1;
const STRONG: usize = 2;
const LAST: usize = 3;

pub fn role(pulse: usize, pulses_per_bar: usize) -> usize {
    match pulse {
        0 => ONE,
        _ if pulse + 1 == pulses_per_bar => LAST,
        _ if pulse.is_multiple_of(2) => STRONG,
        _ => WEAK,
    }
}

/// A logistic regression that tells the true beat and bar line from the other guesses, over 54
/// performances from Google's Groove MIDI Dataset (CC BY 4.0), by MIDI and by ear.
/// The columns are low, body, crack, air, change, ring, force and struck.
pub const DRUMS: Table = [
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

/// Chords change on the one or are pushed an eighth before it, and their bass and weight fall on beats.
pub const CHORDS: Table = {
    let mut pulse = [[0.0; MARKS]; SLOTS];
    pulse[0][CHANGE] = 0.2;
    pulse[0][FORCE] = 0.2;
    pulse[1][STRUCK] = -1.5;
    pulse[2][STRUCK] = -0.43;
    pulse[3][STRUCK] = -0.66;
    let mut table = [pulse; ROLES];
    table[ONE][0][CHANGE] = 2.8;
    table[ONE][0][LOW] = 0.8;
    table[STRONG][0][CHANGE] = 0.67;
    table[LAST][2][CHANGE] = 0.8;
    table
};
