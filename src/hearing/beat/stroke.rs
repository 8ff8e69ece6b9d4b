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

/// Drums alone ring less than this on average, and anything with notes in it more than twice as much.
pub const DRY: f32 = 0.12;
/// Keeps fading values from turning denormal, and quotients finite.
pub const TINY: f32 = 1e-9;

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Stroke {
    pub at_s: f64,
    /// How much it counts, from 0 for what may be no stroke at all to 1.
    pub weight: f32,
    pub marks: Marks,
    /// The log odds that it is not music at all, which evidence of a beat has to outweigh.
    pub doubt: f32,
    /// How much its spectrum moves once it has been struck. A note's hardly does, and a syllable's does.
    pub glide: f32,
}

impl Stroke {
    /// Whether the two have the same balance of registers, however loud they are.
    pub fn resembles(&self, other: &Self) -> bool {
        let dot = |a: &Self, b: &Self| (LOW..=AIR).map(|mark| a.marks[mark] * b.marks[mark]).sum::<f32>();
        dot(self, other) > 0.93 * (dot(self, self) * dot(other, other)).sqrt()
    }
}

/// How unlike two strokes sound.
pub fn distance(a: &Marks, b: &Marks) -> f32 {
    (0..MARKS).map(|mark| (a[mark] - b[mark]).powi(2)).sum()
}
