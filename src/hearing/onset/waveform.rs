//! What the waveform says of a hit sooner than the bands can. `age` counts frames since its onset.

use crate::hearing::filter_bank::FilterBank;

/// Energies are summed over this many frames.
pub const LOUDNESS: usize = 10;
/// This many times a hit's greatest energy is a new hit, however soon: a kick just behind the hat.
const OVERTAKING: f32 = 7.0;
/// It must grow so within this many frames,
const GROWING: usize = 8;
/// after the first hit has had this many to show its own.
const ESTABLISHED: usize = 13;
/// The tail in which a file starts yields sooner.
const OVERTAKING_A_TAIL: f32 = 3.0;
/// Such a tail has at least this share of its motion in its very first frame. A swell has less.
const ABRUPT: f32 = 0.3;
/// A low sound that is there from the first sample takes this many frames to show.
const OPENING: usize = 6;
/// Up to this frame a rumble may still seem to be beginning,
const WAVERING: usize = 136;
/// though it never has this many times the energy of the moment before.
const STANDING_OUT: f32 = 50.0;
/// A sample that stops dead makes a click, after which less than this share of its motion is left.
const CUT_OFF: f32 = 0.05;

#[inline(always)]
pub fn is_overtaken(bank: &FilterBank, age: usize) -> bool {
    let now = bank.powers().frames() as usize;
    let from_start = |frames: usize| bank.motion(now.saturating_sub(frames), frames);
    let is_tail = now < age + OPENING && from_start(1) > ABRUPT * from_start(ESTABLISHED);
    let bar = bank.energy(0, LOUDNESS) / if is_tail { OVERTAKING_A_TAIL } else { OVERTAKING };
    let growing = GROWING.min(age.saturating_sub(ESTABLISHED));
    growing > 0 && (growing..age).all(|older| bank.energy(older, LOUDNESS) < bar)
}

/// Whether it may be only a sound that was already there when listening began.
pub fn is_opening(bank: &FilterBank, age: usize) -> bool {
    let stands_out = bank.energy(0, LOUDNESS) > STANDING_OUT * bank.energy(age, LOUDNESS);
    let frame = bank.powers().frames() as usize - age;
    frame < OPENING || frame < WAVERING && !stands_out
}

pub fn was_cut_off(bank: &FilterBank, age: usize) -> bool {
    bank.motion(0, 4) < CUT_OFF * bank.motion(age + 2, 16)
}
