//! A mono sound in memory.

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler};

#[derive(Debug, Clone, PartialEq)]
pub struct Audio {
    pub samples: Vec<f32>,
    pub sample_rate: u32,
}

impl Audio {
    pub fn seconds(&self) -> f64 {
        self.samples.len() as f64 / f64::from(self.sample_rate)
    }

    /// The same sound at another rate, with no delay added.
    pub fn resampled(self, sample_rate: u32) -> Self {
        if sample_rate == self.sample_rate || self.samples.is_empty() {
            return Self { sample_rate, ..self };
        }
        let length = self.samples.len();
        let input = InterleavedSlice::new(&self.samples, 1, length).expect("one channel of that length");
        let samples = Fft::new(self.sample_rate as usize, sample_rate as usize, 1024, 1, FixedSync::Both)
            .expect("rates above zero")
            .process_all(&input, length, None)
            .expect("buffers of the resampler's own sizes");
        Self { samples: samples.take_data(), sample_rate }
    }
}
