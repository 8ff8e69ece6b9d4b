//! The player's last strokes, each with what would be expected of it if there were no beat.

use arrayvec::ArrayVec;

use super::hints::Hints;
use super::pattern::Tally;
use super::stroke::{DRY, Marks, RING, Stroke, distance};

/// The most strokes that a new guess is tried on, which bounds the work in a frame.
const KEPT_STROKES: usize = 64;
/// Evidence fades over this long.
const MEMORY_S: f32 = 7.3;
/// A longer gap fades it no further, so that a few held chords still add up.
const LONGEST_FADE_S: f32 = 0.63;
/// Each unit of glide beyond music's brings this much doubt.
const SPEECH_DOUBT: f32 = 200.0;
const MUSICS_GLIDE: f32 = 0.2;
/// A sound is first taken for speech, as if for so many strokes.
const SPEECHS_GLIDE: f32 = 0.3;
const SUSPECT_STROKES: f32 = 2.5;
/// Bursts of noise are alike, so a stroke that is unlike the last brings no more doubt than this.
const VARIED_DOUBT: f32 = 4.0;
/// A hint leaves fewer tempos for chance to hit on.
const HINTED_DOUBT: f32 = 0.75;
/// Doubt grows after this long, to at most so many times.
const PATIENCE_S: f32 = 8.0;
const MOST_DOUBT: f32 = 1.4;
/// Even a player with one sound is granted this much spread.
const LEAST_SPREAD: f32 = 0.08;

#[derive(Clone, Copy)]
pub struct Observation {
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
pub struct Observations {
    /// The newest comes last.
    pub last: ArrayVec<Observation, KEPT_STROKES>,
    /// The stroke with which the player began.
    pub first: Stroke,
    /// The means of recent strokes.
    doubt: f32,
    glide: f32,
    sound: Tally,
    spread: f32,
    /// Fading sums of the strokes' weights and of the time that they took.
    weights: f32,
    span_s: f32,
}

impl Observations {
    /// The evidence that it takes to be sure of a beat. The longer a sound goes on, the more often chance can
    /// make one of it.
    pub fn doubt(&self, hints: &Hints) -> f32 {
        let Some(last) = self.last.last() else { return 0.0 };
        let since_s = (last.stroke.at_s - self.first.at_s) as f32;
        // A beatboxer glides too, but has no vowels to ring.
        let voiced = (last.usual[RING] / DRY).min(1.0);
        let speech = voiced * SPEECH_DOUBT * (self.glide - MUSICS_GLIDE).max(0.0);
        (self.doubt * if hints.bpm.is_some() { HINTED_DOUBT } else { 1.0 } + speech)
            * (since_s / PATIENCE_S).sqrt().clamp(1.0, MOST_DOUBT)
    }

    pub fn add(&mut self, stroke: Stroke, bpm: Option<f64>) -> Observation {
        let Stroke { at_s, weight, marks, doubt, glide } = stroke;
        let is_varied = self.last.last().is_some_and(|last| !last.stroke.resembles(&stroke));
        let doubt = if is_varied { doubt.min(VARIED_DOUBT) } else { doubt };
        let gap_s = self.last.last().map_or(0.0, |last| (at_s - last.stroke.at_s).max(0.0) as f32);
        if self.last.is_empty() {
            self.first = stroke;
            self.spread = 0.2;
            self.glide = SPEECHS_GLIDE;
        } else if self.last.is_full() {
            self.last.remove(0);
        }
        let kept = (-gap_s.min(LONGEST_FADE_S) / MEMORY_S).exp();
        self.weights = kept * self.weights + weight;
        self.span_s = kept * self.span_s + gap_s;
        self.doubt += weight / self.weights * (doubt - self.doubt);
        self.glide += weight / (self.weights + SUSPECT_STROKES) * (glide - self.glide);
        let per_second = self.weights / (self.span_s + 0.3);
        let by_chance = weight * per_second.ln() - per_second * gap_s;

        let usual = self.sound.sound(&marks, 0.01);
        self.sound.add(0.95, weight, &marks);
        self.spread += 0.1 * weight * (distance(&marks, &usual) - self.spread);
        let observation = Observation {
            stroke,
            usual,
            spread: self.spread + LEAST_SPREAD,
            per_second,
            by_chance,
            kept,
            bpm,
        };
        self.last.push(observation);
        observation
    }
}
