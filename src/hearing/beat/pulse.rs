//! A Kalman filter of a player's place and tempo.

/// How freely a player's tempo moves.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Feel {
    #[default]
    Steady,
    Loose,
}

#[derive(Clone, Copy, Default)]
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

impl Pulse {
    pub fn new(at_s: f64, place: f64, rate: f64, feel: Feel) -> Self {
        let mut covariance = [[0.0; 3]; 3];
        covariance[0][0] = (0.015 * rate).powi(2);
        covariance[1][1] = (0.025 * rate).powi(2);
        covariance[2][2] = if feel == Feel::Loose { (0.01 * rate).powi(2) } else { 0.0 };
        Self { at_s, place, rate, push: 0.0, covariance, feel }
    }

    pub fn bpm(&self) -> f64 {
        60.0 * self.rate
    }

    pub fn place_at(&self, seconds: f64) -> f64 {
        let ahead_s = seconds - self.at_s;
        self.place + ahead_s * (self.rate + 0.5 * self.push * ahead_s / (1.0 + ahead_s / 6.0))
    }

    pub fn rate_at(&self, seconds: f64) -> f64 {
        let ahead_s = seconds - self.at_s;
        self.rate + self.push * ahead_s / (1.0 + ahead_s / 6.0)
    }

    /// Of its place, in pulses squared.
    pub fn variance(&self) -> f64 {
        self.covariance[0][0]
    }

    pub fn advance(&mut self, to_s: f64) {
        let gap_s = (to_s - self.at_s).max(-0.5);
        let kept = 1.0 / (1.0 + gap_s / 6.0);
        let moved = |[place, rate, push]: [f64; 3]| {
            [place + gap_s * (rate + 0.5 * gap_s * kept * push), rate + gap_s * kept * push, kept * push]
        };
        [self.place, self.rate, self.push] = moved([self.place, self.rate, self.push]);
        self.rate = self.rate.clamp(0.3, 6.0);
        let rows = self.covariance.map(moved);
        self.covariance = [0, 1, 2].map(|column| moved(rows.map(|row| row[column])));
        let drifts = match self.feel {
            Feel::Steady => [0.004_f32, 0.002_f32, 0.0],
            Feel::Loose => [0.004_f32, 0.01_f32, 0.009_f32],
        };
        for (index, drift) in drifts.into_iter().enumerate() {
            self.covariance[index][index] += (f64::from(drift) * self.rate).powi(2) * gap_s.abs();
        }
        self.at_s += gap_s;
    }

    /// Takes a stroke that showed it to be at `place`, give or take this `variance`.
    pub fn correct(&mut self, place: f64, variance: f64) {
        let shared = self.covariance[0];
        let scale = 1.0 / (shared[0] + variance);
        let gains = shared.map(|shared| shared * scale);
        let error = place - self.place;
        self.place += gains[0] * error;
        self.rate += gains[1] * error;
        self.push += gains[2] * error;
        for (row, gain) in self.covariance.iter_mut().zip(gains) {
            row.iter_mut().zip(shared).for_each(|(entry, shared)| *entry -= gain * shared);
        }
    }
}
