//! Whatever is struck at one moment, by ear or over MIDI.

/// What a stroke is like, each from 0 to 1.
pub type Marks = [f32; MARKS];
pub const MARKS: usize = 8;
/// The registers: a kick or a bass note, the body of a snare or a chord, their crack, and cymbals.
pub const LOW: usize = 0;
pub const BODY: usize = 1;
pub const CRACK: usize = 2;
pub const AIR: usize = 3;
/// How far the harmony moves.
pub const CHANGE: usize = 4;
/// How well it sustains.
pub const RING: usize = 5;
/// How loud it is among its neighbours.
pub const FORCE: usize = 6;
/// Always 1, so that a sum of marks also counts its strokes.
pub const STRUCK: usize = 7;

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Stroke {
    pub at_s: f64,
    /// How much it counts, from 0 for what may be no stroke at all to 1.
    pub weight: f32,
    pub marks: Marks,
    /// The log odds that it is not music at all, which evidence of a beat has to outweigh.
    pub doubt: f32,
}
