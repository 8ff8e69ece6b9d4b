//! Accents, notes and taps in, a belief about the beat out.

use super::accents::Accent;
use super::count_in::CountIn;
use super::hints::Hints;
use super::notes::Notes;
use super::pulse::Feel;
use super::rivals::Rivals;
use super::stroke::{RING, Stroke};

/// After this long a rest the next stroke begins a new song.
const SONG_GAP_BARS: f64 = 2.3;
/// The length of a pulse while there is no guess.
const USUAL_PULSE_S: f64 = 0.6;
/// The search rests this long after a stroke, when it has little more to find.
const SEARCH_S: f64 = 1.0;
/// A fainter stroke does not show that the player is still playing.
const FAINT_WEIGHT: f32 = 0.3;
/// What is heard this soon after a stroke over MIDI is that stroke again.
const DOUBLED_S: f64 = 0.1;

/// The log odds that a count-in, the marked one and taps bring.
const CLICKED_ODDS: f32 = 3.0;
const MARKED_ODDS: f32 = 6.0;
const TAPPED_ODDS: f32 = 12.0;
/// By what share the gaps of a count-in, and of taps, may differ.
const UNEVEN_CLICKS: f64 = 0.08;
const UNEVEN_TAPS: f64 = 0.2;
/// A click rings less than this.
const CLICK_RING: f32 = 0.2;
/// Faster clicks are eighths.
const FASTEST_COUNT_BPM: f64 = 190.0;
/// A count leaves no doubt for this long, which takes in the bar line after it.
const COUNTED_PULSES: f64 = 1.5;
/// How long a tapped beat has to gather evidence before it meets any rival.
const TAPPED_S: f64 = 4.0;

/// Where the player is thought to be.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Belief {
    /// In pulses a minute, and 0 while there is no guess.
    pub bpm: f64,
    /// In pulses.
    pub into_bar: f64,
    /// From 0 to 1.
    pub sureness: f32,
    pub pulses_per_bar: usize,
    /// How long ago the player last struck or tapped.
    pub quiet_pulses: f64,
    /// The longest that they have lately left between strokes.
    pub usual_rest_pulses: f64,
    /// Whether their tempo holds still, as it does to a click.
    pub is_steady: bool,
}

impl Belief {
    /// Whether it is enough to come in on.
    pub fn is_sure(&self) -> bool {
        self.sureness >= 0.5
    }
}

pub struct BeatTracker {
    frame_s: f64,
    frames: u64,
    hints: Hints,
    notes: Notes,
    last_midi_s: f64,
    taps: CountIn,
    rivals: Rivals,
    song: Song,
}

/// What is forgotten between songs, besides the guesses.
#[derive(Default)]
struct Song {
    /// When the player last struck or tapped.
    active_s: Option<f64>,
    usual_rest_s: f64,
    clicks: CountIn,
    /// Whether all so far is the start of a count-in, which the band must hear out.
    is_counting: bool,
    counted_until_s: f64,
    /// Overrules the hint.
    tapped_bpm: Option<f64>,
}

impl BeatTracker {
    /// `frame_s` is the time from one accent to the next.
    pub fn new(frame_s: f64) -> Self {
        Self {
            frame_s,
            frames: 0,
            hints: Hints::default(),
            notes: Notes::default(),
            last_midi_s: f64::MIN,
            taps: CountIn::default(),
            rivals: Rivals::new(),
            song: Song::default(),
        }
    }

    pub fn reset(&mut self) {
        self.end_song();
        self.frames = 0;
        self.notes = Notes::default();
        self.last_midi_s = f64::MIN;
        self.taps = CountIn::default();
    }

    fn end_song(&mut self) {
        self.rivals.clear();
        self.song = Song::default();
    }

    fn now_s(&self) -> f64 {
        self.frames as f64 * self.frame_s
    }

    /// The likeliest time of what comes between two frames.
    fn between_s(&self) -> f64 {
        self.now_s() + 0.5 * self.frame_s
    }

    fn quiet_s(&self) -> f64 {
        self.song.active_s.map_or(0.0, |active_s| self.now_s() - active_s)
    }

    /// Call for every accent, also in silence.
    pub fn hear(&mut self, accent: &Accent, hints: &Hints) {
        self.frames += 1;
        let (now_s, hints) = (self.now_s(), hints.usable());
        if (hints.pulses_per_bar, hints.is_compound) != (self.hints.pulses_per_bar, self.hints.is_compound) {
            self.rivals.guesses.clear();
        }
        let pulse_s = self.rivals.leader().map_or(USUAL_PULSE_S, |leader| 60.0 / leader.pulse.bpm());
        if self.quiet_s() > SONG_GAP_BARS * hints.pulses_per_bar as f64 * pulse_s {
            self.end_song();
        }
        self.hints = Hints { bpm: self.song.tapped_bpm.or(hints.bpm), ..hints };
        if let Some(stroke) = self.notes.stroke(now_s) {
            self.last_midi_s = now_s;
            self.strike(stroke);
        } else if let Some(struck) = accent.struck.filter(|_| now_s - self.last_midi_s > DOUBLED_S) {
            if struck.is_first && !self.belief().is_sure() {
                self.end_song();
            }
            self.strike(struck.stroke(now_s, self.frame_s));
        } else if self.quiet_s() < SEARCH_S {
            self.rivals.search(&self.hints);
        }
    }

    fn strike(&mut self, stroke: Stroke) {
        if stroke.weight > FAINT_WEIGHT {
            let rest_s = self.song.active_s.replace(stroke.at_s).map_or(0.0, |last_s| stroke.at_s - last_s);
            // One break does not make long rests usual.
            let usual_s = self.song.usual_rest_s;
            self.song.usual_rest_s = rest_s.clamp(0.9 * usual_s, 2.0 * usual_s + 1.0);
        } else if self.song.active_s.is_none() {
            return;
        }
        self.rivals.hear(stroke, &self.hints);
        self.song.is_counting = false;
        if stroke.marks[RING] < CLICK_RING && stroke.resembles(&self.rivals.observations.first) {
            self.click(stroke.at_s);
        }
    }

    /// A song that opens with a bar of even clicks on one drum, and nothing else, has been counted in.
    fn click(&mut self, at_s: f64) {
        let clicks = self.song.clicks.add(at_s, UNEVEN_CLICKS);
        let are_all = clicks == self.rivals.observations.last.len();
        self.song.is_counting = are_all && clicks < self.hints.count_in();
        if !are_all || clicks != self.hints.count_in() {
            return;
        }
        let pulse = self.song.clicks.pulse();
        if self.hints.bpm.map_or(pulse.bpm() < FASTEST_COUNT_BPM, |bpm| (pulse.bpm() / bpm).ln().abs() < 0.3)
        {
            for guess in self.rivals.impose(pulse, CLICKED_ODDS, &self.hints) {
                guess.recount(at_s, -1.0, &self.hints);
            }
            self.song.counted_until_s = at_s + COUNTED_PULSES / pulse.rate;
        }
    }

    /// A note-on, in General MIDI if it `is_drum`. It counts in the next frame.
    pub fn note(&mut self, pitch: u8, velocity: u8, is_drum: bool) {
        self.notes.add(self.between_s(), pitch, velocity, is_drum);
    }

    /// A bar of even taps counts the band in. Once there is a beat, three put its tempo and phase right.
    pub fn tap(&mut self) {
        let (now_s, was) = (self.between_s(), self.belief());
        if self.taps.add(now_s, UNEVEN_TAPS) < if was.is_sure() { 3 } else { self.hints.count_in() } {
            return;
        }
        let pulse = self.taps.pulse();
        for guess in self.rivals.impose(pulse, TAPPED_ODDS, &self.hints) {
            guess.recount(now_s, if was.is_sure() { was.into_bar } else { pulse.place }, &self.hints);
            guess.is_marked |= !was.is_sure();
        }
        self.rivals.closed_until_s = now_s + TAPPED_S;
        self.song.tapped_bpm = Some(pulse.bpm());
        self.song.active_s = Some(now_s);
        self.song.counted_until_s = now_s + COUNTED_PULSES / pulse.rate;
    }

    /// Makes the nearest beat a bar line, for the rest of the song.
    pub fn mark_one(&mut self) {
        let now_s = self.between_s();
        for guess in self.rivals.favour(MARKED_ODDS) {
            guess.recount(now_s, 0.0, &self.hints);
            guess.is_marked = true;
        }
    }

    /// As of the last frame.
    pub fn belief(&self) -> Belief {
        let (now_s, pulses_per_bar) = (self.now_s(), self.hints.pulses_per_bar);
        let Some(leader) = self.rivals.leader() else {
            return Belief { pulses_per_bar, ..Belief::default() };
        };
        let rate = leader.pulse.rate_at(now_s);
        let heard = if self.song.is_counting { 0.0 } else { leader.evidence() };
        let evidence = (heard + leader.given_odds).max(0.0);
        let doubt = self.rivals.observations.doubt(&self.hints);
        Belief {
            bpm: 60.0 * rate,
            into_bar: leader.pulses_into_bar(now_s, &self.hints),
            sureness: if now_s < self.song.counted_until_s { 1.0 } else { evidence / (evidence + doubt) },
            pulses_per_bar,
            quiet_pulses: self.quiet_s() * rate,
            usual_rest_pulses: self.song.usual_rest_s * rate,
            is_steady: leader.pulse.feel == Feel::Steady,
        }
    }
}
