//! Keys, the harmony networks, the follower, chroma and `tonotope harmony`.

mod command;
mod following;
mod from_audio;
mod networks;

use tonotope::tonal::{TONE_NAMES, Triad};

fn chord(name: &str) -> Triad {
    Triad::all().find(|chord| chord.to_string() == name).unwrap()
}

fn chords(names: &str) -> impl Iterator<Item = Triad> {
    names.split(' ').map(chord)
}

fn classes(names: &str) -> impl Iterator<Item = usize> {
    names.split(' ').map(|name| TONE_NAMES.iter().position(|&tone| tone == name).unwrap())
}

/// Plucked strings with eight harmonics each.
fn strum(pitches: &[f32], seconds: f32, rate: f32) -> Vec<f32> {
    let sample = |n: usize| {
        let time = n as f64 / f64::from(rate);
        let partials =
            pitches.iter().flat_map(|pitch| (1..=8).map(move |h| (f64::from(h), f64::from(*pitch))));
        let partial = |(harmonic, pitch): (f64, f64)| {
            let hz = harmonic * 440.0 * ((pitch - 69.0) / 12.0).exp2();
            let audible = f64::from(hz < f64::from(rate) / 2.0);
            audible * 0.1 * (std::f64::consts::TAU * hz * time).sin() * (-time * harmonic).exp()
                / harmonic.powf(1.5)
        };
        partials.map(partial).sum::<f64>() as f32
    };
    (0..(seconds * rate) as usize).map(sample).collect()
}

fn voiced(chord: Triad) -> [f32; 3] {
    chord.tones().map(|tone| 52.0 + ((tone + 8) % 12) as f32)
}
