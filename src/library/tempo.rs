//! The tempo: at what period the onsets repeat, and whether they do.

use super::envelope::{Envelope, longest_lag, mean_loudness};
use super::means::means;
use super::octave::{BAR_BEATS, Cues, LIKELIEST_BPM};
use super::onsets::{HIGH, LOW, MIDDLE, Onset};
use super::resolution::{FRAME_RATE_HZ, beat_frames};

const SLOWEST_BPM: f32 = 55.0;
const FASTEST_BPM: f32 = 205.0;
/// Candidates an octave, 0.2% apart.
const TEMPO_STEPS: f32 = 350.0;
/// Onsets come again after so many beats. The far repeats make the tempo precise.
const REPEAT_BEATS: [f32; 6] = [0.5, 1.0, 2.0, 3.0, 4.0, 8.0];
/// The metre is found with only a weak prior for the likeliest tempo, or a dotted beat would win.
const PRIOR_WIDTH_OCTAVES: f32 = 2.0;
const LOOP_BARS: [f32; 3] = [1.0, 2.0, 4.0];
/// A loop this long doubles the score of the tempos that fill it with bars. A longer one adds less,
/// since its onsets tell more.
const DOUBLING_LOOP_S: f32 = 1.5;

/// One syncopated bar correlates this well with itself.
const STEADY_CLARITY: f32 = 0.18;
/// A longer sound need only beat chance: noise and rubato stay below this, divided by √frames.
const CHANCE_CLARITY: f32 = 2.5;
/// The voices of a held chord beat against one another as regularly as any drum, but smoothly and not
/// far. Music has notes if it passes one of these: the skew of its changes in loudness, the skew of its
/// rises, or their spread as a share of its loudness.
const STRUCK_STEP_SKEW: f32 = 0.25;
const CLICKING_RISE_SKEW: f32 = 3.5;
const GATED_RISE_SHARE: f32 = 0.1;
/// A sound of a second needs rises of this share of its loudness to be more than a note with vibrato,
/// and a longer one less.
const VIBRATO_RISE_SHARE: f32 = 0.1;
/// Any sound starts and ends, so these frames at either end say nothing about its notes.
const EDGE_FRAMES: usize = 4;

pub(super) struct Beat {
    pub bpm: f32,
    /// How well the onsets repeat, from 0 to 1.
    pub clarity: f32,
    /// How well the onsets of each register and of all repeat, at whatever period suits them best.
    pub pulse: [f32; 4],
    /// Whether a listener would tap along.
    pub is_steady: bool,
}

impl Beat {
    /// `loop_s` is the length of a file that is short enough to be a loop.
    pub fn of(runs: &[&[Onset]], loop_s: Option<f32>) -> Self {
        // A loop holds one bar at least, give or take a careless cut.
        let slowest_bpm = loop_s.map_or(0.0, |seconds| 0.95 * filling_bpm(1.0, seconds)).max(SLOWEST_BPM);
        if slowest_bpm > FASTEST_BPM || (longest_lag(runs) as f32) < 2.0 * beat_frames(FASTEST_BPM) {
            return Self { bpm: LIKELIEST_BPM, clarity: 0.0, pulse: [0.0; 4], is_steady: false };
        }
        let [low, middle, high] =
            [LOW, MIDDLE, HIGH].map(|register| Envelope::of(runs, |now| now.rise[register]));
        let whole = Envelope::of(runs, Onset::whole_rise);
        // Even hats repeat at any number of steps, so the registers under them have a say of their own.
        let found_bpm = clearest([&low, &middle, &whole], slowest_bpm, loop_s);
        // A plain beat has nothing between its beats, and is no less clear for that.
        let clarity = autocorrelation(&whole, found_bpm, &REPEAT_BEATS[1..]);
        let cues = Cues::of(runs, &low, &middle);
        let octaves = [0.25, 0.5, 2.0, 4.0].map(|times| times * found_bpm);
        let bpm = octaves
            .into_iter()
            .filter(|bpm| (slowest_bpm..=FASTEST_BPM).contains(bpm))
            .fold(found_bpm, |best, bpm| if cues.odds(bpm) > cues.odds(best) { bpm } else { best });
        let frames = runs.iter().map(|run| run.len() as f32).sum::<f32>();
        let repeats = clarity >= STEADY_CLARITY.min(CHANCE_CLARITY / frames.sqrt());
        Self {
            bpm,
            clarity: clarity.clamp(0.0, 1.0),
            pulse: [&low, &middle, &high, &whole]
                .map(|rises| rises.best_autocorrelation(beat_frames(FASTEST_BPM) as usize)),
            is_steady: repeats && has_notes(runs, frames / FRAME_RATE_HZ),
        }
    }
}

/// The tempo at which the onsets repeat best. Its octave is only a first guess.
fn clearest(rises: [&Envelope; 3], slowest_bpm: f32, loop_s: Option<f32>) -> f32 {
    let steps = (0..).map(|step| (slowest_bpm * (step as f32 / TEMPO_STEPS).exp2(), 1.0));
    let whole_bars = loop_s
        .into_iter()
        .flat_map(|seconds| {
            LOOP_BARS.map(|bars| (filling_bpm(bars, seconds), 1.0 + DOUBLING_LOOP_S / seconds))
        })
        .filter(|(bpm, _)| (slowest_bpm..=FASTEST_BPM).contains(bpm));
    let heard = steps.take_while(|&(bpm, _)| bpm <= FASTEST_BPM).chain(whole_bars).map(|(bpm, favour)| {
        let [clarity] = means(rises, |rises| [autocorrelation(rises, bpm, &REPEAT_BEATS)]);
        let distance = (bpm / LIKELIEST_BPM).log2() / PRIOR_WIDTH_OCTAVES;
        (bpm, favour * clarity * (-0.5 * distance * distance).exp())
    });
    heard.max_by(|a, b| a.1.total_cmp(&b.1)).expect("the slowest at least").0
}

fn autocorrelation(rises: &Envelope, bpm: f32, repeats: &[f32]) -> f32 {
    means(repeats, |beats| [rises.autocorrelation(beats * beat_frames(bpm))])[0]
}

/// Whether notes start in it, or its loudness only wavers.
fn has_notes(runs: &[&[Onset]], seconds: f32) -> bool {
    let runs: Vec<_> =
        runs.iter().filter_map(|run| run.get(EDGE_FRAMES..run.len().saturating_sub(EDGE_FRAMES))).collect();
    let steps = runs
        .iter()
        .flat_map(|run| run.windows(2))
        .map(|pair| pair[1].whole_loudness() - pair[0].whole_loudness());
    let (_, step_skew) = spread_and_skew(steps);
    let (rise_spread, rise_skew) = spread_and_skew(runs.iter().copied().flatten().map(Onset::whole_rise));
    let rise_share = rise_spread / mean_loudness(&runs);
    rise_share * seconds >= VIBRATO_RISE_SHARE
        && (step_skew.abs() >= STRUCK_STEP_SKEW
            || rise_skew >= CLICKING_RISE_SKEW
            || rise_share >= GATED_RISE_SHARE)
}

fn spread_and_skew(values: impl Iterator<Item = f32> + Clone) -> (f32, f32) {
    let [mean] = means(values.clone(), |value| [value]);
    let [square, cube] = means(values, |value| [(value - mean).powi(2), (value - mean).powi(3)]);
    (square.sqrt(), cube / square.powf(1.5).max(f32::MIN_POSITIVE))
}

fn filling_bpm(bars: f32, seconds: f32) -> f32 {
    60.0 * BAR_BEATS * bars / seconds
}
