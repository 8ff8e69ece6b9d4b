//! The player's last strokes, each with what would be expected of it if there were no beat.

use arrayvec::ArrayVec;

use super::pattern::Tally;
use super::stroke::{Marks, Stroke, distance};

/// The most strokes that a new guess is tried on, which bounds the work in a frame.
const KEPT: usize = 64;
/// Evidence fades over this long.
const MEMORY_S: f32 = 7.3;
/// A longer gap fades it no further, so that a few held chords still add up.
const LONGEST_FADE_S: f32 = 0.63;
/// Even a player with one sound is granted this much spread.
const LEAST_SPREAD: f32 = 0.08;

#[derive(Clone, Copy)]
pub struct Clue {
    pub stroke: Stroke,
    /// The mean marks of the strokes before it, and their mean distance from that.
    pub usual: Marks,
    pub spread: f32,
    /// How many strokes have lately come in a second.
    pub per_second: f32,
    /// The log likelihood of its time, were they to come at random.
    pub by_chance: f32,
    /// The share of all earlier evidence that is left by now.
    pub kept: f32,
    /// The tempo that was believed then.
    pub bpm: Option<f64>,
}

#[derive(Default)]
pub struct Clues {
    /// The newest comes last.
    pub last: ArrayVec<Clue, KEPT>,
    /// The stroke with which the player began.
    pub first: Stroke,
    /// The mean doubt of recent strokes.
    pub doubt: f32,
    sound: Tally,
    spread: f32,
    /// Fading sums of the strokes' weights and of the time that they took.
    weights: f32,
    span_s: f32,
}

impl Clues {
    pub fn add(&mut self, stroke: Stroke, bpm: Option<f64>) -> Clue {
        let Stroke { at_s, weight, marks, doubt } = stroke;
        let gap_s = self.last.last().map_or(0.0, |last| (at_s - last.stroke.at_s).max(0.0) as f32);
        if self.last.is_empty() {
            self.first = stroke;
            self.spread = 0.2;
        } else if self.last.is_full() {
            self.last.remove(0);
        }
        let kept = (-gap_s.min(LONGEST_FADE_S) / MEMORY_S).exp();
        self.weights = kept * self.weights + weight;
        self.span_s = kept * self.span_s + gap_s;
        self.doubt += weight / self.weights * (doubt - self.doubt);
        let per_second = self.weights / (self.span_s + 0.3);
        let by_chance = weight * per_second.ln() - per_second * gap_s;

        let usual = self.sound.sound(&marks, 0.01);
        self.sound.add(0.95, weight, &marks);
        self.spread += 0.1 * weight * (distance(&marks, &usual) - self.spread);
        let clue =
            Clue { stroke, usual, spread: self.spread + LEAST_SPREAD, per_second, by_chance, kept, bpm };
        self.last.push(clue);
        clue
    }
}
