//! Noticing hits.

use super::predictor::Predictor;
use super::recent_hits::RecentHits;
use super::rise::{Rise, step_db};
use super::search::Search;
use super::tail::Tail;
use super::waveform;
use crate::hearing::bands::{BandHistory, Bands, larger, power, vectorised};
use crate::hearing::filter_bank::FilterBank;

/// The mean rise that makes a hit at the default sensitivity, where the pulse expects one,
const THRESHOLD_DB: f32 = 0.26;
/// and elsewhere. The clashes of an open hat are weaker than strokes, and keep no time.
const OFF_PULSE_THRESHOLD_DB: f32 = 0.5;
/// Below this share of it, noise alone would trigger.
const LEAST_THRESHOLD_SCALE: f32 = 0.6;
/// What lies this far below the loudest recent sound in its band is pedal noise, room and pre-echo.
const MASKED_SHARE: f32 = 3e-3;
/// A glitch far over full scale masks no more than a loud hit does.
const HIGHEST_FLOOR: f32 = 1e-3;
/// Those loudest sounds are forgotten by 4 dB a second.
const PEAK_DECAY: f32 = 0.9995;
/// Only a much louder hit follows another this soon: just under the 40 ms of a fast roll, and over a clap's bursts.
const DEBOUNCE_FRAMES: u64 = 74;
/// Hits closer than this are heard as one stroke, and no flam.
const ONE_STROKE_FRAMES: u64 = DEBOUNCE_FRAMES / 2;
/// Within this many frames of a hit, a step of this many dB is the next stroke of a roll.
const ROLL_STEP: (u64, f32) = (130, 1.7);
const EXPECTED_ROLL_STEP: (u64, f32) = (300, 1.3);
/// Buzz and reflections follow a strong hit, so the threshold rises by this share of its strength,
const THRESHOLD_BOOST: f32 = 0.12;
/// and relaxes within about 50 ms.
const BOOST_DECAY: f32 = 0.99;
/// A hit began at most this many frames before it passed the lower threshold,
const LOOK_BACK_FRAMES: usize = 7;
/// and a slow one takes up to this many more to pass the higher.
const SWELLING_FRAMES: usize = 10;

/// The start of a hit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Onset {
    pub frame: u64,
    /// About the greatest mean rise over the bands.
    pub strength_db: f32,
    /// The sound was already there when listening began, or has only grown since.
    pub is_opening: bool,
}

#[derive(Default)]
pub struct Onsets {
    residuals: BandHistory,
    state: State,
}

#[derive(Default)]
struct State {
    predictor: Predictor,
    rise: Rise,
    /// Each band's powers below this hardly count.
    floors: Bands,
    boost_db: f32,
    /// For how many frames the rise has been over the lower threshold.
    risen_frames: usize,
    tail: Option<Tail>,
    /// Whether the last frame stood on a step.
    has_stepped: bool,
    search: Option<Search>,
    recent_hits: RecentHits,
}

impl Onsets {
    pub fn reset(&mut self) {
        self.residuals.clear();
        self.state = State::default();
    }

    /// Says that the audio was cut out of a performance, and begins in what was ringing.
    pub fn begin_in_tail(&mut self) {
        self.state.tail = Some(Tail::NEW);
    }

    /// The level below which nothing is heard, for a sensitivity from 0 to 1.
    pub fn gate_db(sensitivity: f32) -> f32 {
        -40.0 - 70.0 * sensitivity
    }

    /// Call once a frame. Gives each onset once, 5 ms after it unless it was noticed later.
    pub fn follow(&mut self, bank: &FilterBank, sensitivity: f32) -> Option<Onset> {
        vectorised(
            #[inline(always)]
            || self.notice(bank, sensitivity),
        );
        let (state, now) = (&mut self.state, self.residuals.frames());
        let frame = state.search.as_mut()?.settle(&self.residuals)?;
        state.search = None;
        let age = (now - frame) as usize;
        if waveform::was_cut_off(bank, age) {
            return None;
        }
        let is_opening = waveform::is_opening(bank, age);
        if is_opening || state.recent_hits.since_hit(now).saturating_sub(age as u64) < ONE_STROKE_FRAMES {
            state.recent_hits.correct(frame);
        } else {
            state.recent_hits.add(frame);
        }
        Some(Onset { frame, strength_db: state.boost_db / THRESHOLD_BOOST, is_opening })
    }

    /// Whether another hit has been noticed since this one.
    pub fn is_overtaken(&self, onset: &Onset) -> bool {
        let now = self.residuals.frames();
        self.state.search.is_some() || self.state.recent_hits.since_hit(now) < now - onset.frame
    }

    #[inline(always)]
    fn notice(&mut self, bank: &FilterBank, sensitivity: f32) {
        self.residuals.push(self.state.predictor.measure(bank));
        let (state, powers, now) = (&mut self.state, bank.powers(), self.residuals.frames());
        // From 8 at the least sensitivity to 1/8 at the most.
        let threshold_scale = (3.0 - 6.0 * sensitivity).exp2();
        let floor = power(Self::gate_db(sensitivity)) / 8.0;
        for (kept, &power) in state.floors.iter_mut().zip(powers.frame(0)) {
            *kept = larger(
                *kept * PEAK_DECAY,
                larger(floor, threshold_scale * MASKED_SHARE * power).min(HIGHEST_FLOOR),
            );
        }
        let age = state.recent_hits.since_hit(now);
        let (is_playing, is_expected) = (state.recent_hits.is_playing(now), state.recent_hits.expects(now));
        let rise_db = state.rise.measure(&self.residuals, &state.floors, is_playing, is_expected);
        let tail = state.tail.as_mut().filter(|_| age < DEBOUNCE_FRAMES && Tail::was_last(now, age));
        let overtakes_tail = tail.map(|tail| tail.is_overtaken(now, age, rise_db));
        state.boost_db = (state.boost_db * BOOST_DECAY).max(1e-6);
        if state.search.is_some() || age < DEBOUNCE_FRAMES - 20 {
            state.boost_db = state.boost_db.max(THRESHOLD_BOOST * rise_db);
        }
        let scale = threshold_scale.max(LEAST_THRESHOLD_SCALE);
        let has_risen = rise_db >= THRESHOLD_DB * scale + state.boost_db;
        state.risen_frames = if has_risen { state.risen_frames + 1 } else { 0 };
        let (roll, needed_db) = if is_expected { EXPECTED_ROLL_STEP } else { ROLL_STEP };
        let has_stepped = age < roll && step_db(&self.residuals, &state.floors) > needed_db * scale.sqrt();
        let is_stroke = has_stepped && !state.has_stepped;
        state.has_stepped = has_stepped;
        let look_back = if state.search.is_some() {
            return;
        } else if overtakes_tail == Some(true) {
            LOOK_BACK_FRAMES
        } else if age < DEBOUNCE_FRAMES {
            if !waveform::is_overtaken(bank, age as usize, overtakes_tail.is_some()) {
                return;
            }
            waveform::ENERGY_FRAMES
        } else {
            let is_hit = has_risen && (is_expected || rise_db >= OFF_PULSE_THRESHOLD_DB * scale);
            if !is_hit && !is_stroke {
                return;
            }
            (LOOK_BACK_FRAMES + state.risen_frames.saturating_sub(1).min(SWELLING_FRAMES)).min(now as usize)
        };
        state.search = Some(Search::new(&self.residuals, look_back, age));
    }
}
