//! The numbers that General MIDI gives a meaning.

/// Channel 10, counted from 0.
pub const DRUM_CHANNEL: u8 = 9;

pub const KICKS: &[u8] = &[35, 36];
pub const SNARES: &[u8] = &[37, 38, 39, 40];
/// With the hat's edge of Roland kits, 22 and 26.
pub const HATS: &[u8] = &[22, 26, 42, 44, 46];
pub const CYMBALS: &[u8] = &[49, 51, 52, 53, 55, 57, 59];
pub const CRASHES: &[u8] = &[49, 52, 55, 57];
pub const TOMS: &[u8] = &[41, 43, 45, 47, 48, 50];
pub const SUSTAIN_PEDAL: u8 = 64;
