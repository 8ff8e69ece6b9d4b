//! How much of the input may be the preview, come back through loudspeakers.

use std::ops::Range;

use super::bands::{BANDS, BandHistory, Bands, larger, power};
use super::delay::DelayFinder;
use super::filter_bank::FilterBank;
use super::input::audible;

/// Frames between looks at the bands: 3 ms.
const PERIOD_FRAMES: usize = 6;
/// A power moves by this share of its change at each look, which steadies the narrow bands.
const SMOOTHING: f32 = 0.3;
/// The echo dies away by 100 dB a second, as in a lively room.
const ROOM_DECAY: f32 = 0.933;
/// A band's loudest is forgotten by 4 dB a second.
const LOUDEST_DECAY: f32 = 0.997;
/// The echo stands out best from the player while a band is above this share of its loudest.
const TELLING_SHARE: f32 = 0.25;
/// A player only adds to the input, so the coupling is a low quantile of input over preview.
const QUANTILE: f32 = 0.1;
/// The coupling's steps shrink from the first to the last, so it is found quickly and then rests.
const STEP_DB: (f32, f32) = (6.0, 0.3);
const STEP_DECAY: f32 = 0.95;
/// From that quantile to the most that an echo reaches.
const MARGIN: f32 = 8.0;
/// Powers below this count as silence, long before they turn denormal.
const SILENCE: f32 = 1e-14;
/// By this long after the preview stops, the ceiling has fallen to nothing.
const TAIL_SECONDS: f32 = 3.0;

#[derive(Clone, Copy, Default)]
struct Band {
    heard: f32,
    played: f32,
    ringing: f32,
    loudest: f32,
    /// Input power over preview power, or 0 before it is known.
    coupling: f32,
    step_db: f32,
}

impl Band {
    fn follow(&mut self, heard: f32, played: f32) {
        let flushed = |power: f32| if power > SILENCE { power } else { 0.0 };
        self.heard = flushed(self.heard + SMOOTHING * (heard - self.heard));
        self.played = flushed(self.played + SMOOTHING * (played - self.played));
        self.ringing = larger(flushed(self.ringing * ROOM_DECAY), self.played);
        if self.played == 0.0 {
            return;
        }
        self.loudest = larger(self.loudest * LOUDEST_DECAY, self.played);
        if self.played < TELLING_SHARE * self.loudest {
            return;
        }
        let ratio = larger(self.heard / self.ringing, SILENCE);
        if self.coupling == 0.0 {
            self.coupling = ratio;
            self.step_db = STEP_DB.0;
        }
        self.coupling *= power(self.step_db * if ratio > self.coupling { QUANTILE } else { QUANTILE - 1.0 });
        self.step_db = larger(self.step_db * STEP_DECAY, STEP_DB.1);
    }
}

/// Runs on the audio thread, and allocates only in [`Echo::new`].
pub struct Echo {
    finder: DelayFinder,
    /// The preview's recent past, and the samples for which it was on.
    ring: Vec<f32>,
    on: Range<u64>,
    now: u64,
    tail: u64,
    /// Hears the preview as late as the echo is.
    bank: FilterBank,
    frame: Vec<f32>,
    bands: [Band; BANDS],
}

impl Echo {
    /// Takes the sample rate of the listener's filter bank, and is reset with it.
    pub fn new(sample_rate: f32) -> Self {
        let (finder, bank) = (DelayFinder::new(sample_rate), FilterBank::new(sample_rate));
        Self {
            ring: vec![0.0; (finder.reach() as usize + bank.frame_length()).next_power_of_two()],
            finder,
            on: 0..0,
            now: 0,
            tail: (TAIL_SECONDS * sample_rate) as u64,
            frame: vec![0.0; bank.frame_length()],
            bank,
            bands: Default::default(),
        }
    }

    pub fn reset(&mut self) {
        self.finder.reset();
        self.bank.reset();
        self.on = 0..0;
        self.now = 0;
        self.bands = Default::default();
    }

    /// Takes the preview for the samples that were heard last.
    pub fn played(&mut self, mono: impl ExactSizeIterator<Item = f32>) {
        let (start, mask) = (self.now.saturating_sub(mono.len() as u64), self.ring.len() - 1);
        let goes_on = start == self.on.end;
        self.on = if goes_on { self.on.start } else { start }..self.now;
        for (at, sample) in (start..).zip(mono) {
            self.ring[at as usize & mask] = audible(sample);
        }
    }

    /// Call after each [`FilterBank::take`], with the samples that it took and its powers.
    pub fn heard(&mut self, mono: &[f32], powers: &BandHistory) {
        let Self { finder, ring, on, bank, frame, bands, .. } = self;
        let (start, length) = (self.now, frame.len() as u64);
        self.now += mono.len() as u64;
        if on.is_empty() || start > on.end + self.tail || mono.is_empty() {
            return;
        }
        let recall = |frame: &mut [f32], from: u64| {
            let is_all_on = on.contains(&from) && from + frame.len() as u64 <= on.end;
            let unbroken = ring[from as usize & (ring.len() - 1)..].get(..frame.len());
            if let Some(samples) = unbroken.filter(|_| is_all_on) {
                return frame.copy_from_slice(samples);
            }
            for (index, sample) in frame.iter_mut().enumerate() {
                let at = from.wrapping_add(index as u64);
                *sample = if on.contains(&at) { ring[at as usize & (ring.len() - 1)] } else { 0.0 };
            }
        };
        // Waiting for the oldest preview that the finder wants keeps the host's blocks from leaving a trace.
        if start - start % length >= on.start + finder.reach() {
            let count = mono.len().min(frame.len());
            recall(&mut frame[..count], start - finder.reach());
            finder.take(mono, &frame[..count]);
        }
        if !self.now.is_multiple_of(length) {
            return;
        }
        let Some(delay) = finder.delay() else {
            *bands = Default::default();
            return;
        };
        recall(frame, self.now.wrapping_sub(length + delay));
        bank.take(frame);
        if powers.frames().is_multiple_of(PERIOD_FRAMES as u64) {
            let (heard, played) = (powers.mean(0, PERIOD_FRAMES), bank.powers().mean(0, PERIOD_FRAMES));
            (0..BANDS).for_each(|band| bands[band].follow(heard[band], played[band]));
        }
    }

    /// The most power that the echo can have in the input around now. `None` while none is found.
    pub fn ceiling(&self) -> Option<Bands> {
        let is_ringing = self.finder.delay().is_some() && self.now <= self.on.end + self.tail;
        is_ringing.then(|| self.bands.map(|band| MARGIN * band.coupling * band.ringing))
    }
}
