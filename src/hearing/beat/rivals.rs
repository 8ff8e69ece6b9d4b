//! The guesses that are kept, and which of them leads.

use super::grid::Grid;
use super::guess::{Guess, SLOPPY_S};
use super::hints::Hints;
use super::observations::Observations;
use super::pulse::Pulse;
use super::search::Search;
use super::stroke::Stroke;
use super::style::Style;

const GUESSES: usize = 24;
/// Of two guesses with one feel that agree this closely, only the better is kept.
const TWIN_TOLERANCE: f64 = 0.026;
/// Guesses that agree this closely are the same beat to a listener.
const SAME_BEAT_TOLERANCE: f64 = 0.06;
/// Taps are less exact than that.
const TAP_TOLERANCE: f64 = 0.08;
/// By how much another beat must be better to take the lead, and to take it from one that was counted in.
const LEAD_HYSTERESIS: f32 = 1.6;
const COUNTED_HYSTERESIS: f32 = 30.0;

pub struct Rivals {
    /// The leader comes first.
    pub guesses: Vec<Guess>,
    pub observations: Box<Observations>,
    /// Until then no guess is taken that does not beat with one that is kept.
    pub closed_until_s: f64,
    style: Style,
    search: Search,
}

impl Rivals {
    pub fn new() -> Self {
        let (guesses, observations) = (Vec::with_capacity(GUESSES), Box::default());
        Self {
            guesses,
            observations,
            closed_until_s: 0.0,
            style: Style::default(),
            search: Search::default(),
        }
    }

    pub fn clear(&mut self) {
        self.guesses.clear();
        *self.observations = Observations::default();
        self.closed_until_s = 0.0;
        self.search = Search::default();
    }

    pub fn leader(&self) -> Option<&Guess> {
        self.guesses.first()
    }

    pub fn hear(&mut self, stroke: Stroke, hints: &Hints) {
        let observation = self.observations.add(stroke, self.leader().map(|leader| leader.pulse.bpm()));
        self.style = Style::new(&observation, &self.observations.first);
        for (rank, guess) in self.guesses.iter_mut().enumerate() {
            guess.hear(&observation);
            guess.judge(hints, &self.style, rank == 0);
        }
        self.elect(hints);
    }

    /// Tries a frame's worth of new guesses.
    pub fn search(&mut self, hints: &Hints) {
        self.search.begin_frame();
        while let Some(guess) = self.search.next(&self.observations, hints) {
            self.admit(guess, hints);
        }
    }

    /// Keeps a guess in place of a worse twin, or else of the worst.
    fn admit(&mut self, mut guess: Guess, hints: &Hints) {
        let pulse = guess.pulse;
        let twin = self
            .guesses
            .iter()
            .position(|kept| kept.pulse.feel == pulse.feel && kept.pulse.agrees(&pulse, TWIN_TOLERANCE));
        match twin
            .or_else(|| self.guesses.iter().position(|kept| kept.pulse.agrees(&pulse, SAME_BEAT_TOLERANCE)))
        {
            Some(similar) => guess.inherit(&self.guesses[similar], hints),
            None if pulse.at_s < self.closed_until_s => return,
            None => {}
        }
        guess.judge(hints, &self.style, twin == Some(0));
        if twin.is_none() && self.guesses.len() < GUESSES {
            self.guesses.push(guess);
        } else {
            let score = |index: &usize| self.guesses[*index].score;
            let worst = || (1..GUESSES).min_by(|a, b| score(a).total_cmp(&score(b)));
            let Some(index) = twin.or_else(worst).filter(|index| score(index) < guess.score) else { return };
            self.guesses[index] = guess;
        }
        self.elect(hints);
    }

    /// A new leader on the same beat goes on counting the same bars.
    fn elect(&mut self, hints: &Hints) {
        let Some(leader) = self.leader() else { return };
        let (pulse, is_marked) = (leader.pulse, leader.is_marked);
        let into_bar = leader.pulses_into_bar(pulse.at_s, hints);
        // Chords may all fall on off-beats, so a beat that was counted holds while the strokes keep to it.
        let is_counted =
            self.style.is_pitched && leader.given_odds > 0.0 && leader.evidence() + leader.given_odds > 0.0;
        let hysteresis = if is_counted { COUNTED_HYSTERESIS } else { LEAD_HYSTERESIS };
        let claim = |guess: &Guess| {
            guess.score + if guess.pulse.agrees(&pulse, SAME_BEAT_TOLERANCE) { hysteresis } else { 0.0 }
        };
        let best = self.guesses.iter().map(claim).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((best @ 1.., _)) = best else { return };
        self.guesses.swap(0, best);
        if self.guesses[0].pulse.agrees(&pulse, SAME_BEAT_TOLERANCE) {
            self.guesses[0].recount(pulse.at_s, into_bar, hints);
            self.guesses[0].is_marked = is_marked;
        }
    }

    /// Keeps only sound guesses that beat with `pulse`, which has to be on a beat, or else makes one of it.
    /// They all gain these log `odds` for good.
    pub fn impose(&mut self, pulse: Pulse, odds: f32, hints: &Hints) -> &mut [Guess] {
        self.guesses.retain(|guess| guess.evidence() > 0.0 && guess.pulse.agrees(&pulse, TAP_TOLERANCE));
        if self.guesses.is_empty() {
            self.guesses.push(Guess::new(pulse, Grid::written(hints), SLOPPY_S, hints));
        }
        self.favour(odds)
    }

    /// Keeps only the guesses that beat with the leader. They all gain these log `odds` for good.
    pub fn favour(&mut self, odds: f32) -> &mut [Guess] {
        if let Some(pulse) = self.leader().map(|leader| leader.pulse) {
            self.guesses.retain(|guess| guess.pulse.agrees(&pulse, SAME_BEAT_TOLERANCE));
        }
        for guess in &mut self.guesses {
            let gain = (odds - guess.given_odds).max(0.0);
            guess.score += gain;
            guess.given_odds += gain;
        }
        &mut self.guesses
    }
}
