//! Accents, notes and taps in, a belief about the beat out.

use super::accents::Accent;
use super::count::Count;
use super::hints::Hints;
use super::notes::Notes;
use super::pulse::Feel;
use super::rivals::Rivals;
use super::stroke::{LOW, RING, Stroke};

/// Where the player is thought to be.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Belief {
    /// In pulses a minute, and 0 until there is a guess.
    pub bpm: f64,
    /// In pulses.
    pub into_bar: f64,
    /// From 0 to 1. A half is enough to come in on.
    pub sureness: f32,
    pub pulses_per_bar: usize,
    /// How long ago the player last struck or tapped.
    pub quiet_pulses: f64,
    /// The longest that they have lately left between strokes.
    pub usual_rest_pulses: f64,
    /// Whether their tempo holds still, as it does to a click.
    pub is_steady: bool,
}

pub struct BeatTracker {
    frame_s: f64,
    frames: u64,
    hints: Hints,
    notes: Notes,
    rivals: Rivals,
    taps: Count,
    clicks: Count,
    /// The tempo that was tapped, which overrules the hint until the song ends.
    tapped_bpm: Option<f64>,
    /// Until then a count-in or taps leave no doubt.
    counted_until_s: f64,
    active_s: f64,
    rest_s: f64,
    noted_s: f64,
}

impl BeatTracker {
    /// `frame_s` is the time from one accent to the next.
    pub fn new(frame_s: f64) -> Self {
        Self {
            frame_s,
            frames: 0,
            hints: Hints::default(),
            notes: Notes::default(),
            rivals: Rivals::new(),
            taps: Count::default(),
            clicks: Count::default(),
            tapped_bpm: None,
            counted_until_s: 0.0,
            active_s: 0.0,
            rest_s: 0.0,
            noted_s: f64::MIN,
        }
    }

    pub fn reset(&mut self) {
        self.forget();
        self.notes = Notes::default();
        self.taps = Count::default();
    }

    fn forget(&mut self) {
        self.rivals.clear();
        self.clicks = Count::default();
        self.tapped_bpm = None;
        self.counted_until_s = 0.0;
        self.rest_s = 0.0;
    }

    fn now_s(&self) -> f64 {
        self.frames as f64 * self.frame_s
    }

    /// The likeliest time of what comes between two frames.
    fn between_s(&self) -> f64 {
        self.now_s() + 0.5 * self.frame_s
    }

    /// Call for every accent, also in silence.
    pub fn hear(&mut self, accent: &Accent, hints: &Hints) {
        self.frames += 1;
        let (now_s, hints) = (self.now_s(), hints.usable());
        if (hints.pulses_per_bar, hints.is_compound) != (self.hints.pulses_per_bar, self.hints.is_compound) {
            self.rivals.guesses.clear();
        }
        let bar_s =
            hints.pulses_per_bar as f64 * self.rivals.leader().map_or(0.6, |leader| 1.0 / leader.pulse.rate);
        if now_s - self.active_s > 2.3 * bar_s {
            self.forget();
        }
        self.hints = Hints { bpm: self.tapped_bpm.or(hints.bpm), ..hints };
        if let Some(stroke) = self.notes.stroke(now_s) {
            self.noted_s = now_s;
            self.strike(&stroke);
        } else if let Some(struck) = accent.struck.filter(|_| now_s - self.noted_s > 0.1) {
            if struck.is_first && self.sureness() < 0.5 {
                self.forget();
            }
            let at_s = now_s - f64::from(struck.age_frames) * self.frame_s;
            self.strike(&Stroke { at_s, weight: struck.weight, marks: struck.marks, doubt: struck.doubt });
        } else if now_s - self.active_s < 1.0 {
            self.rivals.search(&self.hints);
        }
    }

    fn strike(&mut self, stroke: &Stroke) {
        if stroke.weight > 0.3_f32 {
            let gap_s = if self.rivals.clues.is_empty() { 0.0 } else { stroke.at_s - self.active_s };
            self.rest_s = (0.9 * self.rest_s).max(gap_s.min(2.0 * self.rest_s + 1.0));
            self.active_s = stroke.at_s;
        }
        self.rivals.hear(stroke, &self.hints);
        if stroke.marks[LOW] < 0.3 && stroke.marks[RING] < 0.15 {
            self.clicks.add(stroke.at_s, 0.08);
        }
        let beats = self.clicks.beats;
        if beats == self.count_in() && beats == self.rivals.clues.len() {
            let pulse = self.clicks.pulse();
            if self.hints.bpm.map_or(pulse.bpm() < 190.0, |bpm| (pulse.bpm() / bpm).ln().abs() < 0.25) {
                self.rivals.vouch(pulse, 3.0, &self.hints).count_from(pulse.at_s, -1.0, &self.hints);
                self.counted_until_s = pulse.at_s + 1.5 / pulse.rate;
            }
        }
    }

    /// How many beats make a count-in: a bar, or two short ones.
    fn count_in(&self) -> usize {
        if self.hints.pulses_per_bar < 3 { 4 } else { self.hints.pulses_per_bar }
    }

    /// A note-on, in General MIDI if it `is_drum`.
    pub fn note(&mut self, pitch: u8, velocity: u8, is_drum: bool) {
        self.notes.add(self.between_s(), pitch, velocity, is_drum);
    }

    /// A bar of even taps counts the band in. Once there is a beat, three put its tempo and phase right.
    pub fn tap(&mut self) {
        let (now_s, was) = (self.between_s(), self.belief());
        self.taps.add(now_s, 0.2);
        let is_under_way = was.sureness >= 0.5;
        if self.taps.beats < if is_under_way { 3 } else { self.count_in() } {
            return;
        }
        let pulse = self.taps.pulse();
        let leader = self.rivals.vouch(pulse, 12.0, &self.hints);
        leader.count_from(now_s, if is_under_way { was.into_bar } else { pulse.place }, &self.hints);
        leader.is_marked |= !is_under_way;
        self.rivals.bound_until_s = now_s + 4.0;
        self.tapped_bpm = Some(pulse.bpm());
        self.active_s = now_s;
        self.counted_until_s = now_s + 1.5 / pulse.rate;
    }

    /// Makes the nearest beat a bar line, for the rest of the song.
    pub fn mark_one(&mut self) {
        let now_s = self.between_s();
        if let Some(leader) = self.rivals.leader() {
            let (pulse, odds) = (leader.pulse, leader.vouched.max(6.0));
            self.rivals.vouch(pulse, odds, &self.hints);
        }
        for guess in &mut self.rivals.guesses {
            guess.count_from(now_s, 0.0, &self.hints);
            guess.is_marked = true;
        }
    }

    fn sureness(&self) -> f32 {
        if self.now_s() < self.counted_until_s {
            return 1.0;
        }
        let Some(leader) = self.rivals.leader() else { return 0.0 };
        let evidence = (leader.timing + 1.0_f32 * leader.likeness + leader.vouched).max(0.0);
        evidence / (evidence + self.rivals.doubt * if self.hints.bpm.is_some() { 0.8_f32 } else { 1.0 })
    }

    /// As of the last frame.
    pub fn belief(&self) -> Belief {
        let (now_s, pulses_per_bar) = (self.now_s(), self.hints.pulses_per_bar);
        let Some(leader) = self.rivals.leader() else {
            return Belief { pulses_per_bar, ..Belief::default() };
        };
        let rate = leader.pulse.rate_at(now_s);
        Belief {
            bpm: 60.0 * rate,
            into_bar: leader.into_bar(now_s, &self.hints),
            sureness: self.sureness(),
            pulses_per_bar,
            quiet_pulses: (now_s - self.active_s) * rate,
            usual_rest_pulses: self.rest_s * rate,
            is_steady: leader.pulse.feel == Feel::Steady,
        }
    }
}
