//! The guesses that are kept, and the search for better ones.

use super::grid::Grid;
use super::guess::{Clue, Guess, distance};
use super::hints::Hints;
use super::pattern::Tally;
use super::pulse::{Feel, Pulse};
use super::stroke::{LOW, MARKS, Stroke};
use super::style::Style;

const GUESSES: usize = 24;
/// The most strokes that a new guess is tried on.
const CLUES: usize = 64;

pub struct Rivals {
    /// The leader comes first.
    pub guesses: Vec<Guess>,
    /// The newest comes last.
    pub clues: Vec<Clue>,
    /// The stroke with which the player began.
    first: Stroke,
    /// The most that any stroke so far has had of the low register.
    most_low: f32,
    style: Style,
    /// Until then no guess is taken that does not beat with the leader.
    pub bound_until_s: f64,
    sound: Tally,
    spread: f32,
    /// The mean doubt of recent strokes.
    pub doubt: f32,
    /// Fading sums of the strokes' weights and of the time that they took.
    weights: f32,
    span_s: f32,
    tries: u32,
    /// How many strokes new guesses may still be tried on in this frame.
    credit: i32,
}

impl Rivals {
    pub fn new() -> Self {
        Self::with(Vec::with_capacity(GUESSES), Vec::with_capacity(CLUES))
    }

    fn with(guesses: Vec<Guess>, clues: Vec<Clue>) -> Self {
        let sound = Tally::default();
        Self {
            guesses,
            clues,
            first: Stroke::default(),
            most_low: 0.0,
            bound_until_s: 0.0,
            style: Style::default(),
            sound,
            spread: 0.2,
            doubt: 0.0,
            weights: 0.0,
            span_s: 0.0,
            tries: 0,
            credit: 0,
        }
    }

    pub fn clear(&mut self) {
        self.guesses.clear();
        self.clues.clear();
        *self = Self::with(std::mem::take(&mut self.guesses), std::mem::take(&mut self.clues));
    }

    pub fn leader(&self) -> Option<&Guess> {
        self.guesses.first()
    }

    pub fn hear(&mut self, stroke: &Stroke, hints: &Hints) {
        let clue = self.clue(stroke);
        if self.clues.is_empty() {
            self.first = *stroke;
        } else if self.clues.len() == CLUES {
            self.clues.remove(0);
        }
        self.clues.push(clue);
        self.style = Style::new(&clue.usual, &self.first.marks, (stroke.at_s - self.first.at_s) as f32);
        for (rank, guess) in self.guesses.iter_mut().enumerate() {
            guess.hear(&clue);
            guess.judge(hints, &self.style, rank == 0);
        }
        self.elect(hints);
    }

    fn clue(&mut self, stroke: &Stroke) -> Clue {
        let gap_s = self.clues.last().map_or(0.0, |last| (stroke.at_s - last.stroke.at_s).max(0.0) as f32);
        let kept = (-gap_s.min(0.6_f32) / 7.5_f32).exp();
        self.weights = kept * self.weights + stroke.weight;
        self.span_s = kept * self.span_s + gap_s;
        self.doubt += stroke.weight / self.weights * (stroke.doubt - self.doubt);
        let rate = self.weights / (self.span_s + 0.3);
        let usual = self.sound.sound(&stroke.marks, 0.01);
        self.sound.add(0.95, stroke.weight, &stroke.marks);
        self.spread += 0.1 * stroke.weight * (distance(&stroke.marks, &usual) - self.spread);
        let spread = self.spread + 0.01_f32 * MARKS as f32;
        let is_first_low = !self.clues.is_empty() && self.most_low < 0.4_f32 && stroke.marks[LOW] > 0.5;
        self.most_low = self.most_low.max(stroke.marks[LOW]);
        Clue {
            stroke: *stroke,
            is_first_low,
            usual,
            spread,
            by_chance: stroke.weight * rate.ln() - rate * gap_s,
            kept,
            rate: self.leader().map(|leader| leader.pulse.rate),
        }
    }

    /// Tries a frame's worth of new guesses on the last strokes.
    pub fn search(&mut self, hints: &Hints) {
        if self.clues.len() < 2 {
            return;
        }
        self.credit += 30;
        while self.credit > 0 {
            let (from, mut guess) = self.next_try(hints);
            guess.begin(&self.clues[from].stroke);
            self.clues[from + 1..].iter().for_each(|clue| guess.hear(clue));
            self.credit -= (self.clues.len() - from + 4) as i32;
            self.admit(guess, hints);
        }
    }

    /// A guess that starts on an early stroke, and the index of that.
    fn next_try(&mut self, hints: &Hints) -> (usize, Guess) {
        self.tries = self.tries.wrapping_add(1);
        // Multiples of these irrational numbers fill a cube evenly.
        let [tempo, start, feel, swing] = [0.856_674_884, 0.733_891_857, 0.628_706_721, 0.538_597_257]
            .map(|step: f64| (f64::from(self.tries) * step).fract());
        let (slowest, fastest) = hints.bpm.map_or((58.0, 220.0), |bpm| (0.86 * bpm, 1.16 * bpm));
        let newest_s = self.clues[self.clues.len() - 1].stroke.at_s;
        let from =
            self.clues.partition_point(|clue| clue.stroke.at_s < newest_s - 12.0).min(self.clues.len() - 2);
        let is_opening = self.clues[from].stroke.at_s == self.first.at_s;
        let slot = [0, 0, 0, 0, 2, 2, 1, 3][(start * 8.0) as usize];
        let from = if is_opening { from } else { (from + self.tries as usize % 4).min(self.clues.len() - 2) };
        // The leader often has the right tempo in the wrong place, or a simple multiple of it.
        let ratio = [1.0, 2.0, 0.5, 1.0, 1.5, 1.0 / 1.5, 1.0, 0.75, 1.0 / 0.75][(tempo * 9.0) as usize];
        let akin = self.clues[from].rate.map(|rate| ratio * rate).filter(|rate| {
            !is_opening && self.tries % 3 < 2 as u32 && (slowest..fastest).contains(&(60.0 * rate))
        });
        let rate = akin.unwrap_or_else(|| slowest * (fastest / slowest).powf(tempo) / 60.0);
        let feel = if feel < 0.35 { Feel::Steady } else { Feel::Loose };
        let grid = match swing {
            _ if hints.is_compound => Grid::Triplets,
            ..0.6 => Grid::Straight,
            ..0.8 => Grid::SwungSixteenths,
            _ => Grid::Triplets,
        };
        let mut guess = Guess::new(
            Pulse::new(self.clues[from].stroke.at_s, grid.place_of(slot), rate, feel),
            grid,
            hints,
        );
        guess.openings[0] = is_opening.then_some(slot);
        (from, guess)
    }

    /// Keeps a guess in place of a worse twin, or else of the worst.
    fn admit(&mut self, mut guess: Guess, hints: &Hints) {
        let is_twin = |kept: &Guess| kept.pulse.feel == guess.pulse.feel && kept.agrees(&guess.pulse, 0.03);
        let twin = self.guesses.iter().position(is_twin);
        match twin.or_else(|| self.guesses.iter().position(|kept| kept.agrees(&guess.pulse, 0.06))) {
            Some(kin) => guess.inherit(&self.guesses[kin], hints),
            None if guess.pulse.at_s < self.bound_until_s => return,
            None => {}
        }
        guess.judge(hints, &self.style, twin == Some(0));
        if twin.is_none() && self.guesses.len() < GUESSES {
            self.guesses.push(guess);
        } else {
            let worst =
                || (1..GUESSES).min_by(|&a, &b| self.guesses[a].merit.total_cmp(&self.guesses[b].merit));
            let Some(index) = twin.or_else(worst).filter(|&index| self.guesses[index].merit < guess.merit)
            else {
                return;
            };
            self.guesses[index] = guess;
        }
        self.elect(hints);
    }

    fn elect(&mut self, hints: &Hints) {
        let Some(leader) = self.leader() else { return };
        let claim =
            |guess: &Guess| guess.merit + if guess.agrees(&leader.pulse, 0.05) { 1.5_f32 } else { 0.0 };
        let claims = self.guesses.iter().map(claim).enumerate();
        let best = claims.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index);
        if best != 0 {
            let (pulse, into_bar, is_marked) =
                (leader.pulse, leader.into_bar(leader.pulse.at_s, hints), leader.is_marked);
            self.guesses.swap(0, best);
            if self.guesses[0].agrees(&pulse, 0.05) {
                self.guesses[0].count_from(pulse.at_s, into_bar, hints);
                self.guesses[0].is_marked = is_marked;
            }
        }
    }

    /// Puts the guess that beats with `pulse` in the lead, and makes one if there is none.
    pub fn vouch(&mut self, pulse: Pulse, odds: f32, hints: &Hints) -> &mut Guess {
        self.guesses.retain(|guess| guess.timing > 0.0 && guess.agrees(&pulse, 0.08));
        if self.guesses.is_empty() {
            self.guesses.push(Guess::new(
                pulse,
                if hints.is_compound { Grid::Triplets } else { Grid::Straight },
                hints,
            ));
        }
        for guess in &mut self.guesses {
            guess.merit += odds - guess.vouched;
            guess.vouched = odds;
        }
        &mut self.guesses[0]
    }
}
