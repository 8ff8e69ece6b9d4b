//! Noticing hits.

use super::predictor::Predictor;
use super::pulse::Pulse;
use super::rise::{Rise, step_db};
use super::search::Search;
use super::waveform;
use crate::hearing::bands::{BandHistory, Bands, larger, power, sum, vectorised};
use crate::hearing::filter_bank::FilterBank;

/// The mean rise that makes a hit at the default sensitivity.
const THRESHOLD_DB: f32 = 0.26;
/// Below this share of it, noise alone would trigger.
const LEAST_THRESHOLD_SCALE: f32 = 0.6;
/// What lies this far below the loudest recent sound is pedal noise, room and pre-echo,
const MASKED_SHARE: f32 = 1e-5;
/// and so is what lies this far below the loudest in its own band.
const MASKED_SHARE_IN_BAND: f32 = 3e-3;
/// A glitch far over full scale masks no more than a loud hit does.
const HIGHEST_FLOOR: f32 = 1e-3;
/// Those loudest sounds are forgotten by 4 dB a second.
const PEAK_DECAY: f32 = 0.9995;
/// Only a much louder hit follows another this soon: just under the 40 ms of a fast roll, and over a clap's bursts.
const DEBOUNCE_FRAMES: u64 = 74;
/// Hits closer than this are heard as one stroke, and no flam.
pub const ONE_STROKE_FRAMES: u64 = DEBOUNCE_FRAMES / 2;
/// Within this many frames of a hit, a step of this many dB is the next stroke of a roll.
const ROLL_STEP: (u64, f32) = (130, 2.1);
const EXPECTED_ROLL_STEP: (u64, f32) = (300, 1.3);
/// Buzz and reflections follow a strong hit, so the threshold rises by this share of its strength,
const THRESHOLD_BOOST: f32 = 0.12;
/// and relaxes within about 50 ms.
const BOOST_DECAY: f32 = 0.99;
/// A hit began at most this many frames before it was noticed.
const LOOK_BACK_FRAMES: usize = 7;

/// The start of a hit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Onset {
    pub frame: u64,
    /// About the greatest mean rise over the bands.
    pub strength_db: f32,
    /// The sound was already there when listening began, or has only grown since.
    pub is_opening: bool,
    /// The frames since the hit before, if it may be part of that one.
    pub rebound_frames: Option<u8>,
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
    /// The last four frames' rises.
    rises_db: [f32; 4],
    /// Whether the last frame stood on a step.
    has_stepped: bool,
    search: Option<Search>,
    pulse: Pulse,
}

impl Onsets {
    pub fn reset(&mut self) {
        self.residuals.clear();
        self.state = State::default();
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
        if is_opening || state.pulse.since_hit(now).saturating_sub(age as u64) < ONE_STROKE_FRAMES {
            state.pulse.correct(frame);
        } else {
            state.pulse.add(frame);
        }
        Some(Onset {
            frame,
            strength_db: state.boost_db / THRESHOLD_BOOST,
            is_opening,
            rebound_frames: state.pulse.rebound_frames(),
        })
    }

    /// Whether a hit has been noticed, and its onset is about to be given.
    pub fn is_placing(&self) -> bool {
        self.state.search.is_some()
    }

    #[inline(always)]
    fn notice(&mut self, bank: &FilterBank, sensitivity: f32) {
        self.residuals.push(self.state.predictor.measure(bank));
        let (state, powers, now) = (&mut self.state, bank.powers(), self.residuals.frames());
        // From 8 at the least sensitivity to 1/8 at the most.
        let threshold_scale = (3.0 - 6.0 * sensitivity).exp2();
        let floor = larger(power(Self::gate_db(sensitivity)) / 8.0, MASKED_SHARE * sum(powers.frame(0)));
        for (kept, &power) in state.floors.iter_mut().zip(powers.frame(0)) {
            *kept = larger(
                *kept * PEAK_DECAY,
                larger(floor, threshold_scale * MASKED_SHARE_IN_BAND * power).min(HIGHEST_FLOOR),
            );
        }
        let age = state.pulse.since_hit(now);
        let (is_playing, is_expected) = (state.pulse.is_playing(now), state.pulse.expects(now));
        let rise_db = state.rise.measure(&self.residuals, &state.floors, is_playing, is_expected);
        let earlier_db = std::mem::replace(&mut state.rises_db[now as usize % 4], rise_db);
        state.boost_db = (state.boost_db * BOOST_DECAY).max(1e-6);
        if state.search.is_some() || age < DEBOUNCE_FRAMES - 20 {
            state.boost_db = state.boost_db.max(THRESHOLD_BOOST * rise_db);
        }
        let (roll, needed_db) = if is_expected { EXPECTED_ROLL_STEP } else { ROLL_STEP };
        let needed_db = needed_db * threshold_scale.max(LEAST_THRESHOLD_SCALE).sqrt();
        let has_stepped = age < roll && step_db(&self.residuals, &state.floors) > needed_db;
        let is_stroke = has_stepped && !state.has_stepped;
        state.has_stepped = has_stepped;
        let look_back = if state.search.is_some() {
            return;
        } else if age < DEBOUNCE_FRAMES {
            if !waveform::is_overtaken(bank, age as usize) {
                return;
            }
            waveform::ENERGY_FRAMES
        } else {
            let threshold_db = THRESHOLD_DB * threshold_scale.max(LEAST_THRESHOLD_SCALE) + state.boost_db;
            // A rise that is not growing is the old hit's slow attack.
            let is_growing = earlier_db <= threshold_db || rise_db >= 1.3 * earlier_db;
            if !(is_stroke || rise_db >= threshold_db && is_growing) {
                return;
            }
            LOOK_BACK_FRAMES.min(now as usize)
        };
        state.search = Some(Search::new(&self.residuals, look_back, age));
    }
}
