//! The usual method: standardised MFCCs, and a vote of the three nearest neighbours.

use ndarray::{Array1, Array2, ArrayView1, Axis, aview2};
use tonotope::files::audio::Audio;
use tonotope::hearing::{Descriptors, MFCCS};
use tonotope::sounds::Response;
use tonotope::stats::Standardiser;

pub type Mfccs = [f32; MFCCS];

/// Of all the audio that the response allows after an onset.
pub fn of_hit(audio: &Audio, onset_s: f64, response: Response) -> Mfccs {
    let rate = f64::from(audio.sample_rate);
    let frame = (rate * f64::from(response.milliseconds()) / 2000.0) as usize * 2;
    let mut samples: Vec<f32> =
        audio.samples.iter().skip((onset_s * rate) as usize).take(frame).copied().collect();
    samples.resize(frame, 0.0);
    mean(&samples, audio.sample_rate, frame)
}

pub fn of_note(audio: &Audio) -> Mfccs {
    mean(&audio.samples, audio.sample_rate, 1024)
}

fn mean(samples: &[f32], sample_rate: u32, frame: usize) -> Mfccs {
    let (rate, mut frames) = (sample_rate as f32, Vec::new());
    Descriptors::new(rate, frame, frame / 2, 0.0..rate / 2.0)
        .hear(samples, |_, heard| frames.push(heard.mfccs));
    let mean = aview2(&frames).mean_axis(Axis(0)).unwrap_or(Array1::zeros(MFCCS));
    std::array::from_fn(|index| mean[index])
}

pub struct Neighbours {
    standardiser: Standardiser,
    rows: Array2<f32>,
    names: Vec<String>,
}

impl Neighbours {
    pub fn new(taught: impl IntoIterator<Item = (Mfccs, String)>) -> Self {
        let (rows, names): (Vec<_>, _) = taught.into_iter().unzip();
        let standardiser = Standardiser::fit(aview2(&rows));
        Self { rows: standardiser.transform(aview2(&rows)), standardiser, names }
    }

    pub fn name(&self, mfccs: Mfccs) -> &str {
        let query = self.standardiser.transform(aview2(&[mfccs]));
        let apart = |row: ArrayView1<f32>| (&row - &query.row(0)).pow2().sum();
        let mut near: Vec<_> = self.rows.rows().into_iter().map(apart).zip(&self.names).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        if near[1].1 == near[2].1 { near[1].1 } else { near[0].1 }
    }
}
