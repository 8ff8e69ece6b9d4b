//! Telling mains hum from a low note: only hum repeats exactly 50 or 60 times a second.

use std::f32::consts::TAU;

const MAINS_HZ: [f32; 2] = [50.0, 60.0];
/// Only what lies below this is compared, so that hiss does not hide the hum.
const CORNER_HZ: f32 = 150.0;
/// A hum has at least this share of its energy there. A high note may repeat as exactly, and has less.
const LOW_SHARE: f32 = 0.25;
/// From one period to the next it changes by less than this share. The lowest G, at 49 Hz, changes more.
const CHANGE: f32 = 0.01;
/// Added to what would otherwise decay, or be squared, into denormals.
const DENORMAL_GUARD: f32 = 1e-12;

/// Allocates only in [`Hum::new`].
pub struct Hum {
    step: f32,
    low: f32,
    /// The last period at each mains frequency, and the place of its oldest sample.
    periods: [(Vec<f32>, usize); 2],
    energies: Energies,
}

#[derive(Clone, Copy, Default)]
struct Energies {
    whole: f32,
    low: f32,
    changes: [f32; 2],
}

impl Hum {
    pub fn new(sample_rate: f32) -> Self {
        let periods = MAINS_HZ.map(|hz| (vec![0.0; (sample_rate / hz).round() as usize], 0));
        Self { step: TAU * CORNER_HZ / sample_rate, low: 0.0, periods, energies: Energies::default() }
    }

    pub fn reset(&mut self) {
        self.periods.iter_mut().for_each(|(period, _)| period.fill(0.0));
        self.low = Default::default();
        self.energies = Default::default();
    }

    pub fn hear(&mut self, samples: &[f32]) {
        let (mut low, mut energies) = (self.low, self.energies);
        for sample in samples.iter().map(|sample| sample + DENORMAL_GUARD) {
            low += self.step * (sample - low);
            energies.whole += sample * sample;
            energies.low += low * low;
            for ((period, oldest), change) in self.periods.iter_mut().zip(&mut energies.changes) {
                *change += (std::mem::replace(&mut period[*oldest], low) - low + DENORMAL_GUARD).powi(2);
                *oldest = if *oldest + 1 < period.len() { *oldest + 1 } else { 0 };
            }
        }
        self.low = low;
        self.energies = energies;
    }

    /// Whether all that it has heard since it was last asked was hum.
    pub fn judge(&mut self) -> bool {
        let Energies { whole, low, changes } = std::mem::take(&mut self.energies);
        low > LOW_SHARE * whole && changes.iter().any(|&change| change < CHANGE * low)
    }
}
