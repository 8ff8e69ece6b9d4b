//! What the waveform says of a hit sooner than the bands can. `age` counts frames since its onset.

use crate::hearing::bands::BANDS;
use crate::hearing::filter_bank::FilterBank;

/// Energies are summed over this many frames.
pub const ENERGY_FRAMES: usize = 10;
/// This many times a hit's greatest energy is a new hit, however soon: a kick just behind the hat.
const OVERTAKING_RATIO: f32 = 7.0;
/// It must grow so within this many frames,
const GROWTH_FRAMES: usize = 8;
/// after the first hit has had this many to show its own.
const FIRST_ATTACK_FRAMES: usize = 13;
/// The tail in which a cut begins yields sooner.
const TAIL_OVERTAKING_RATIO: f32 = 3.0;
/// A low sound that is there from the first sample takes this many frames to show.
pub const OPENING_FRAMES: usize = 6;
/// Up to this frame a rumble may still seem to be beginning,
const RUMBLE_OPENING_FRAMES: usize = 136;
/// though it never has this many times the energy of the moment before.
const MOST_RUMBLE_RATIO: f32 = 50.0;
/// A sample that stops dead makes a click, after which less than this share of its energy is left in these frames.
const CUT_OFF_SHARE: f32 = 0.05;
const CUT_OFF_FRAMES: usize = 4;

#[inline(always)]
pub fn is_overtaken(bank: &FilterBank, age: usize, is_tail: bool) -> bool {
    let bar = bank.energy(0, ENERGY_FRAMES) / if is_tail { TAIL_OVERTAKING_RATIO } else { OVERTAKING_RATIO };
    let growing = GROWTH_FRAMES.min(age.saturating_sub(FIRST_ATTACK_FRAMES));
    growing > 0 && (growing..age).all(|older| bank.energy(older, ENERGY_FRAMES) < bar)
}

/// Whether it may be only a sound that was already there when listening began.
pub fn is_opening(bank: &FilterBank, age: usize) -> bool {
    let stands_out = bank.energy(0, ENERGY_FRAMES) > MOST_RUMBLE_RATIO * bank.energy(age, ENERGY_FRAMES);
    let frame = bank.powers().frames() as usize - age;
    frame < OPENING_FRAMES || frame < RUMBLE_OPENING_FRAMES && !stands_out
}

/// Whether it is only the click of a sound that stopped. A soft hit that chokes a loud one goes on in its high bands.
pub fn was_cut_off(bank: &FilterBank, age: usize) -> bool {
    let highs = |age, count| bank.powers().mean(age, count)[BANDS * 3 / 4..].iter().sum::<f32>();
    let before = bank.energy(age + 2, 4 * CUT_OFF_FRAMES) / 4.0;
    bank.energy(0, CUT_OFF_FRAMES) < CUT_OFF_SHARE * before
        && highs(0, 2) <= CUT_OFF_SHARE * highs(0, age + 2)
}
