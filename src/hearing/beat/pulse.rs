//! A Kalman filter of a player's place, tempo, and change of tempo.

use std::array::from_fn;

/// How freely a player's tempo moves.
#[derive(Clone, Copy, PartialEq)]
pub enum Feel {
    /// As if to a click.
    Steady,
    Loose,
}

impl Feel {
    /// How far the place, the rate and the push stray in a second, as shares of the rate.
    fn drifts(self) -> [f64; 3] {
        match self {
            Self::Steady => [0.0048, 0.0017, 0.0],
            Self::Loose => [0.0039, 0.008, 0.009],
        }
    }

    /// The same for how far out they may be at the start.
    fn first_errors(self) -> [f64; 3] {
        [0.015, 0.024, if self == Self::Loose { 0.011 } else { 0.0 }]
    }
}

/// Speeding up or slowing down lasts about this long.
const PUSH_S: f64 = 5.3;
/// From 18 to 360 a minute.
const RATES: (f64, f64) = (0.3, 6.0);
/// A stroke may be older than the tap before it, since it takes time to be found.
const FURTHEST_BACK_S: f64 = 0.5;

#[derive(Clone, Copy)]
pub struct Pulse {
    pub at_s: f64,
    /// In pulses since it began.
    pub place: f64,
    /// In pulses a second.
    pub rate: f64,
    /// How fast that grows.
    push: f64,
    /// Of those three.
    covariance: [[f64; 3]; 3],
    pub feel: Feel,
}

/// A place, a rate and a push, so many seconds later.
#[inline]
fn moved([place, rate, push]: [f64; 3], gap_s: f64) -> [f64; 3] {
    let push = push * (PUSH_S / (PUSH_S + gap_s.abs()));
    [place + gap_s * (rate + 0.5 * gap_s * push), rate + gap_s * push, push]
}

impl Pulse {
    pub fn new(at_s: f64, place: f64, rate: f64, feel: Feel) -> Self {
        let mut pulse = Self { at_s, place, rate, push: 0.0, covariance: [[0.0; 3]; 3], feel };
        pulse.blur(feel.first_errors(), 1.0);
        pulse
    }

    fn blur(&mut self, shares: [f64; 3], seconds: f64) {
        for (index, share) in shares.into_iter().enumerate() {
            self.covariance[index][index] += (share * self.rate).powi(2) * seconds;
        }
    }

    pub fn bpm(&self) -> f64 {
        60.0 * self.rate
    }

    fn state_at(&self, seconds: f64) -> [f64; 3] {
        let [place, rate, push] = moved([self.place, self.rate, self.push], seconds - self.at_s);
        [place, rate.clamp(RATES.0, RATES.1), push]
    }

    pub fn place_at(&self, seconds: f64) -> f64 {
        self.state_at(seconds)[0]
    }

    pub fn rate_at(&self, seconds: f64) -> f64 {
        self.state_at(seconds)[1]
    }

    /// Of its place, in pulses squared.
    pub fn variance(&self) -> f64 {
        self.covariance[0][0]
    }

    /// Whether the two beat together, to within this many seconds and this share of the tempo.
    pub fn agrees(&self, other: &Self, within: f64) -> bool {
        (self.rate / other.rate - 1.0).abs() < within && {
            let apart = self.place_at(other.at_s) - other.place;
            (apart - apart.round()).abs() < within * other.rate
        }
    }

    pub fn advance(&mut self, to_s: f64) {
        let gap_s = (to_s - self.at_s).max(-FURTHEST_BACK_S);
        [self.place, self.rate, self.push] = self.state_at(self.at_s + gap_s);
        self.at_s += gap_s;
        let rows: [_; 3] = from_fn(|row| moved(self.covariance[row], gap_s));
        self.covariance = from_fn(|column| moved(from_fn(|row| rows[row][column]), gap_s));
        self.blur(self.feel.drifts(), gap_s.abs());
    }

    /// Takes a stroke that showed it to be at `place`, give or take this `variance`.
    pub fn correct(&mut self, place: f64, variance: f64) {
        let shared = self.covariance[0];
        let scale = 1.0 / (shared[0] + variance);
        let gains: [_; 3] = from_fn(|index| shared[index] * scale);
        let error = place - self.place;
        self.place += gains[0] * error;
        self.rate += gains[1] * error;
        self.push += gains[2] * error;
        for (row, gain) in self.covariance.iter_mut().zip(gains) {
            row.iter_mut().zip(shared).for_each(|(entry, shared)| *entry -= gain * shared);
        }
    }
}
