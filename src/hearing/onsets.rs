//! Finding hits, and the frame on which each began.

use std::array::from_fn;

use super::filter_bank::{Bands, FilterBank, power, sum};
use super::rise::{NoiseFloor, Rise, excess_db};

/// The mean rise that makes a hit at the default sensitivity.
const THRESHOLD_DB: f32 = 0.32;
/// Bands this far below the loudest recent sound are pedal noise, room and pre-echo.
const MASKED: f32 = 1e-5;
/// That loudest sound is forgotten by 4 dB a second.
const PEAK_DECAY: f32 = 0.9995;
/// A hit owns this many frames: just under the 40 ms of a fast roll, and over a clap's bursts.
const OWNED: u64 = 74;
/// Buzz and reflections follow a strong hit, so the threshold rises by this share of its strength,
const WARINESS: f32 = 0.1;
/// and relaxes within about 50 ms.
const WARINESS_DECAY: f32 = 0.99;
/// A rise over the hit's own level that is a new, far louder hit, however soon it comes.
const OVERTAKING_DB: f32 = 9.0;
/// The same for a sound that was there when listening began, which may be only a tail.
const OVERTAKING_OPENING_DB: f32 = 3.0;
/// An onset's place is final this many frames after it, in time for the shortest response.
const SETTLING: usize = 10;
/// A hit began at most this many frames before it was noticed,
const LOOK_BACK: usize = 12;
/// and the search for its start never spans more than this many.
const SEARCHED: usize = 40;
/// What lies this far below the attack's strongest band is not yet the attack.
const PRELUDE: f32 = 3e-4;
/// The attack starts where the rise reaches this share of its height.
const FOOT: f32 = 0.2;

/// The start of a hit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Onset {
    pub frame: u64,
}

impl Onset {
    /// Whether the sound was already there when listening began.
    pub fn is_opening(self) -> bool {
        self.frame <= 1
    }
}

/// A hit that has been noticed, and whose start may still move.
#[derive(Clone, Copy)]
struct Search {
    earliest: u64,
    background: Bands,
    due: u64,
}

pub struct Onsets {
    arch: pulp::Arch,
    /// 4 ms, for sticks and clicks.
    quick: Rise,
    /// 10 ms, for soft, low and half-masked hits.
    slow: Rise,
    noise: NoiseFloor,
    state: State,
}

#[derive(Default)]
struct State {
    peak: f32,
    wariness_db: f32,
    /// The last four frames' rises.
    rises_db: [f32; 4],
    search: Option<Search>,
    last: Option<Onset>,
}

impl Default for Onsets {
    fn default() -> Self {
        Self {
            arch: pulp::Arch::new(),
            quick: Rise::new(8, 0.5, 10.0),
            slow: Rise::new(20, 0.25, 15.0),
            noise: NoiseFloor::default(),
            state: State::default(),
        }
    }
}

impl Onsets {
    pub fn reset(&mut self) {
        self.quick.reset();
        self.slow.reset();
        self.noise = NoiseFloor::default();
        self.state = State::default();
    }

    /// The level below which nothing is heard, for a sensitivity from 0 to 1.
    pub fn gate_db(sensitivity: f32) -> f32 {
        -40.0 - 70.0 * sensitivity
    }

    /// Call once a frame. Gives each onset once, 5 ms after it unless it was noticed later.
    pub fn follow(&mut self, bank: &FilterBank, sensitivity: f32) -> Option<Onset> {
        self.noise.follow(bank);
        self.arch.dispatch(
            #[inline(always)]
            || self.notice(bank, sensitivity),
        );
        let now = bank.frames();
        let search = self.state.search.as_mut().filter(|search| now >= search.due)?;
        let onset = Onset { frame: search.start(bank) };
        search.due = (onset.frame + SETTLING as u64).min(search.earliest + SEARCHED as u64);
        if now < search.due {
            return None;
        }
        (self.state.search, self.state.last) = (None, Some(onset));
        Some(onset)
    }

    #[inline(always)]
    fn notice(&mut self, bank: &FilterBank, sensitivity: f32) {
        let (state, now) = (&mut self.state, bank.frames());
        let gate = power(Self::gate_db(sensitivity)) / 8.0;
        state.peak = (state.peak * PEAK_DECAY).max(sum(bank.frame(0))).max(gate);
        let floor = gate.max(state.peak * MASKED);
        let noise = &self.noise.powers;
        let rise_db = self.quick.measure(bank, noise, floor).max(self.slow.measure(bank, noise, floor));
        let earlier_db = std::mem::replace(&mut state.rises_db[now as usize % 4], rise_db);
        let age = state.last.map_or(u64::MAX, |last| now - last.frame);
        state.wariness_db = (state.wariness_db * WARINESS_DECAY).max(1e-6);
        if state.search.is_some() || age < OWNED - 20 {
            state.wariness_db = state.wariness_db.max(WARINESS * rise_db);
        }
        let look_back = if state.search.is_some() {
            return;
        } else if age < OWNED {
            let opening = state.last.is_some_and(Onset::is_opening);
            let needed_db = if opening { OVERTAKING_OPENING_DB } else { OVERTAKING_DB };
            let so_far = bank.mean(6, (age as usize).saturating_sub(6).max(1));
            if self.quick.above(&bank.mean(0, 3), &so_far, floor) < needed_db {
                return;
            }
            6
        } else {
            let threshold_db = THRESHOLD_DB * (3.0 - 6.0 * sensitivity).exp2().max(0.6) + state.wariness_db;
            // A rise that is not growing is the old hit's slow attack.
            if rise_db < threshold_db || (earlier_db > threshold_db && rise_db < 1.3 * earlier_db) {
                return;
            }
            LOOK_BACK.min(now as usize)
        };
        let background = bank.mean(look_back, 40).map(|power| 2.0 * power);
        state.search = Some(Search { earliest: now - look_back as u64, background, due: now });
    }
}

impl Search {
    /// Walks back from the height of the attack to its foot.
    fn start(&self, bank: &FilterBank) -> u64 {
        let frames = ((bank.frames() - self.earliest) as usize).min(SEARCHED);
        let strongest = (0..frames).flat_map(|age| bank.frame(age)).fold(1e-20, |a: f32, &b| a.max(b));
        let floor = strongest * PRELUDE;
        let mut rises = [0.0; SEARCHED];
        for (age, rise) in rises[..frames].iter_mut().enumerate() {
            let powers = bank.frame(age);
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
        bank.frames() - 1 - best.1 as u64
    }
}
