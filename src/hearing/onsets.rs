//! Finding hits, and the frame on which each began.

use std::array::from_fn;

use super::bands::{Bands, History, larger, power, sum, vectorised};
use super::filter_bank::FilterBank;
use super::rise::{Rise, excess_db};
use super::surprise::Surprise;

/// The mean rise that makes a hit at the default sensitivity.
const THRESHOLD_DB: f32 = 0.23;
/// Below this share of it, noise alone would trigger.
const KEENEST: f32 = 0.6;
/// What lies this far below the loudest recent sound is pedal noise, room and pre-echo,
const MASKED: f32 = 1e-5;
/// and so is what lies this far below the loudest in its own band.
const MASKED_IN_BAND: f32 = 3e-3;
/// A glitch far over full scale masks no more than a loud hit does.
const HIGHEST_FLOOR: f32 = 1e-3;
/// Those loudest sounds are forgotten by 4 dB a second.
const PEAK_DECAY: f32 = 0.9995;
/// A hit owns this many frames: just under the 40 ms of a fast roll, and over a clap's bursts.
const OWNED: u64 = 74;
/// Two hits within this many frames are someone playing. One may be a noise that was switched on.
const PLAYING: u64 = 1200;
/// Buzz and reflections follow a strong hit, so the threshold rises by this share of its strength,
const WARINESS: f32 = 0.1;
/// and relaxes within about 50 ms.
const WARINESS_DECAY: f32 = 0.99;
/// A rise over the hit's own peaks that is a new, far louder hit, however soon it comes.
const OVERTAKING_DB: f32 = 7.0;
/// A weak hit may have been a stick brushing the head. It yields to this, plus half its own rise.
const YIELDING_DB: f32 = 3.0;
/// An onset's place is final this many frames after it, in time for the shortest response.
const SETTLING: usize = 10;
/// A hit began at most this many frames before it was noticed,
const LOOK_BACK: usize = 7;
/// and the search for its start never spans more than this many.
const SEARCHED: usize = 40;
/// What lies this far below the attack's strongest band is not yet the attack.
const PRELUDE: f32 = 3e-4;
/// The attack starts where the rise reaches this share of its height.
const FOOT: f32 = 0.38;
/// A low sound that is there from the first sample takes this many frames to show.
const OPENING: u64 = 6;
/// A sample that stops dead makes a click, after which less than this share of its motion is left.
const CUT_OFF: f32 = 0.05;

/// The start of a hit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Onset {
    pub frame: u64,
    /// About the greatest mean rise over the bands.
    pub strength_db: f32,
}

impl Onset {
    /// Whether the sound was already there when listening began.
    pub fn is_opening(self) -> bool {
        self.frame < OPENING
    }
}

/// A hit that has been noticed, and whose start may still move.
#[derive(Clone, Copy)]
struct Search {
    earliest: u64,
    background: Bands,
    due: u64,
}

#[derive(Default)]
pub struct Onsets {
    surprises: History,
    state: State,
}

#[derive(Default)]
struct State {
    surprise: Surprise,
    rise: Rise,
    /// Each band's powers below this hardly count.
    floors: Bands,
    wariness_db: f32,
    /// The last four frames' rises.
    rises_db: [f32; 4],
    search: Option<Search>,
    last: Option<Onset>,
    /// The frame of the hit before it.
    last_but_one: Option<u64>,
    /// Each band's greatest power since the last onset.
    hit_peaks: Bands,
}

impl Onsets {
    pub fn reset(&mut self) {
        self.surprises.clear();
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
        let (state, now) = (&mut self.state, self.surprises.frames());
        let search = state.search.as_mut().filter(|search| now >= search.due)?;
        let onset = Onset { frame: search.start(&self.surprises), strength_db: state.wariness_db / WARINESS };
        search.due = (onset.frame + SETTLING as u64).min(search.earliest + SEARCHED as u64);
        if now < search.due {
            return None;
        }
        state.search = None;
        let age = (now - onset.frame) as usize;
        if bank.motion(0, 4) < CUT_OFF * bank.motion(age + 2, 16) {
            return None;
        }
        let separate = state.last.map(|last| last.frame).filter(|&frame| onset.frame >= frame + OWNED / 2);
        state.last_but_one = separate.or(state.last_but_one);
        (state.last, state.hit_peaks) = (Some(onset), bank.powers().mean(age.saturating_sub(4), 4));
        Some(onset)
    }

    #[inline(always)]
    fn notice(&mut self, bank: &FilterBank, sensitivity: f32) {
        self.surprises.push(self.state.surprise.measure(bank));
        let (state, powers, now) = (&mut self.state, bank.powers(), self.surprises.frames());
        // From 8 at the least sensitivity to 1/8 at the most.
        let dullness = (3.0 - 6.0 * sensitivity).exp2();
        let floor = larger(power(Self::gate_db(sensitivity)) / 8.0, MASKED * sum(powers.frame(0)));
        for (kept, &power) in state.floors.iter_mut().zip(powers.frame(0)) {
            *kept = larger(
                *kept * PEAK_DECAY,
                larger(floor, dullness * MASKED_IN_BAND * power).min(HIGHEST_FLOOR),
            );
        }
        let age = state.last.map_or(u64::MAX, |last| now - last.frame);
        let is_playing = state.last_but_one.is_some_and(|frame| now < frame + PLAYING);
        let rise_db = state.rise.measure(&self.surprises, &state.floors, age, is_playing);
        let earlier_db = std::mem::replace(&mut state.rises_db[now as usize % 4], rise_db);
        state.wariness_db = (state.wariness_db * WARINESS_DECAY).max(1e-6);
        if state.search.is_some() || age < OWNED - 20 {
            state.wariness_db = state.wariness_db.max(WARINESS * rise_db);
        }
        let look_back = if state.search.is_some() {
            return;
        } else if age < OWNED {
            if !state.is_overtaken(powers, age as usize) {
                return;
            }
            6
        } else {
            let threshold_db = THRESHOLD_DB * dullness.max(KEENEST) + state.wariness_db;
            // A rise that is not growing is the old hit's slow attack.
            if rise_db < threshold_db || (earlier_db > threshold_db && rise_db < 1.3 * earlier_db) {
                return;
            }
            LOOK_BACK.min(now as usize)
        };
        let background = self.surprises.mean(look_back, 40).map(|power| 2.0 * power);
        state.search = Some(Search { earliest: now - look_back as u64, background, due: now });
    }
}

impl State {
    #[inline(always)]
    fn is_overtaken(&mut self, powers: &History, age: usize) -> bool {
        let earlier = powers.mean(6, 3);
        self.hit_peaks = from_fn(|band| larger(self.hit_peaks[band], earlier[band]));
        // The narrowest bands are still filling with the old hit, by up to the fourth power of its age.
        let filling = 18usize.saturating_sub(age / 3);
        let growth = (age as f32 / age.saturating_sub(6).max(1) as f32).powi(4);
        let peaks = from_fn(|band| self.hit_peaks[band] * if band < filling { growth } else { 1.0 });
        // A sound that was there when listening began may be only a tail.
        let is_opening = self.last.is_some_and(Onset::is_opening);
        let strength_db = if is_opening { 0.0 } else { self.wariness_db / WARINESS };
        let needed_db = OVERTAKING_DB.min(YIELDING_DB + 0.5 * strength_db);
        self.rise.above(&powers.mean(0, 3), &peaks, &self.floors) > needed_db
    }
}

impl Search {
    /// Walks back from the height of the attack to its foot.
    fn start(&self, history: &History) -> u64 {
        let frames = ((history.frames() - self.earliest) as usize).min(SEARCHED);
        let strongest = (0..frames).flat_map(|age| history.frame(age)).fold(1e-20, |a, &b| larger(a, b));
        let floor = strongest * PRELUDE;
        let mut rises = [0.0; SEARCHED];
        for (age, rise) in rises[..frames].iter_mut().enumerate() {
            let powers = history.frame(age);
            *rise = sum(&from_fn(|band| excess_db(powers[band] + floor, self.background[band] + floor)));
        }
        let top = (0..frames).max_by(|&a, &b| rises[a].total_cmp(&rises[b])).unwrap_or(0);
        let (mut gain, mut best) = (0.0, (0.0, top));
        for age in top + 1..frames {
            gain += rises[age] - FOOT * rises[top];
            if gain > best.0 {
                best = (gain, age);
            }
        }
        history.frames() - 1 - best.1 as u64
    }
}
