//! New guesses, each tried on the last strokes.

use super::grid::Grid;
use super::guess::{Guess, SLOPPY_S, TIGHT_S};
use super::hints::Hints;
use super::observations::Observations;
use super::pulse::{Feel, Pulse};

/// How many strokes may be replayed in a frame, on average.
const STROKES_A_FRAME: isize = 30;
/// Making and judging a guess costs about as much as this many.
const OVERHEAD_STROKES: isize = 4;
const REPLAYED_S: f64 = 15.0;
/// With no hint. A faster player is followed in half time, which suits a band as well.
const BPMS: (f64, f64) = (58.0, 180.0);
/// Most tries are within the first of these ratios of a hint, and the rest within the second.
const AROUND_HINT: [f64; 2] = [1.16, 1.45];
/// A wrong leader often has the right tempo in the wrong place, or a simple multiple of it.
const RATIOS: [f64; 9] = [1.0, 2.0, 0.5, 1.0, 1.5, 1.0 / 1.5, 1.0, 0.75, 1.0 / 0.75];
/// The slots on which a guess may start, each as often as it is worth trying.
const STARTS: [usize; 8] = [0, 0, 0, 0, 2, 2, 1, 3];
/// Multiples of these irrational numbers fill a cube more evenly than chance does.
const STRIDES: [f64; 4] = [0.856_674_884, 0.733_891_857, 0.628_706_721, 0.538_597_257];

#[derive(Default)]
pub struct Search {
    tries: u32,
    /// How many strokes may still be replayed.
    credit: isize,
}

impl Search {
    pub fn begin_frame(&mut self) {
        self.credit = self.credit.min(0) + STROKES_A_FRAME;
    }

    /// Another guess, until the frame's work is done.
    pub fn next(&mut self, observations: &Observations, hints: &Hints) -> Option<Guess> {
        let [.., _, newest] = &observations.last[..] else { return None };
        if self.credit <= 0 {
            return None;
        }
        self.tries = self.tries.wrapping_add(1);
        let latest = observations.last.len() - 2;
        let oldest = observations
            .last
            .partition_point(|observation| observation.stroke.at_s < newest.stroke.at_s - REPLAYED_S);
        let is_opening = observations.last[oldest.min(latest)].stroke.at_s == observations.first.at_s;
        // Any one stroke may be a stray, and so a bad start.
        let from = if is_opening { 0 } else { (oldest + self.tries as usize % 4).min(latest) };
        let (first, later) = observations.last[from..].split_first()?;
        let mut guess = self.guess(first.stroke.at_s, first.bpm.filter(|_| !is_opening), hints);
        guess.begin(&first.stroke, is_opening);
        later.iter().for_each(|observation| guess.hear(observation));
        self.credit -= 1 + later.len() as isize + OVERHEAD_STROKES;
        Some(guess)
    }

    /// One that starts at this time, when the tempo was `believed` to be so.
    fn guess(&self, at_s: f64, believed: Option<f64>, hints: &Hints) -> Guess {
        let [tempo, start, feel, swing] = STRIDES.map(|stride| (f64::from(self.tries) * stride).fract());
        let around = AROUND_HINT[usize::from(self.tries % 7 < 2)];
        let (slowest, fastest) = hints.bpm.map_or(BPMS, |bpm| (bpm / around, bpm * around));
        let related = believed.map(|bpm| bpm * RATIOS[(tempo * RATIOS.len() as f64) as usize]);
        let related = related.filter(|bpm| self.tries % 3 < 2 && (slowest..fastest).contains(bpm));
        let bpm = related.unwrap_or_else(|| slowest * (fastest / slowest).powf(tempo));
        let grid = match swing {
            _ if hints.is_compound => Grid::Triplets,
            ..0.6 => Grid::Straight,
            ..0.8 => Grid::SwungSixteenths,
            _ => Grid::Triplets,
        };
        let place = grid.place_of(STARTS[(start * STARTS.len() as f64) as usize]);
        let pulse = Pulse::new(at_s, place, bpm / 60.0, if feel < 0.35 { Feel::Steady } else { Feel::Loose });
        Guess::new(pulse, grid, if self.tries % 5 < 2 { SLOPPY_S } else { TIGHT_S }, hints)
    }
}
