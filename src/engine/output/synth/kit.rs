//! The General MIDI drums in the manner of an analogue drum machine: a falling tone, noise and a metallic clang.

/// Times are those in which a level falls to about a third.
#[derive(Clone, Copy, Default)]
pub struct Recipe {
    pub tone: Tone,
    pub noise: Noise,
    /// From -1, the left, to 1, as the drummer hears it.
    pub pan: f32,
    pub room: f32,
}

#[derive(Clone, Copy, Default)]
pub struct Tone {
    pub hz: f32,
    /// It starts this many times higher, less one.
    pub sweep: f32,
    pub level: f32,
    pub seconds: f32,
}

#[derive(Clone, Copy, Default)]
pub struct Noise {
    /// The middle of its band.
    pub hz: f32,
    pub q: f32,
    pub level: f32,
    pub seconds: f32,
    /// The share that is six clashing square waves, as cymbals are.
    pub metal: f32,
    /// Further strikes that follow the first, as a clap's hands do.
    pub repeats: u8,
}

const NO_TONE: Tone = tone(0.0, 0.0, 0.0, 0.01);
pub const OPEN_HATS: [u8; 2] = [26, 46];
pub const CLOSED_HATS: [u8; 3] = [22, 42, 44];

const fn tone(hz: f32, sweep: f32, level: f32, seconds: f32) -> Tone {
    Tone { hz, sweep, level, seconds }
}

const fn noise(hz: f32, q: f32, level: f32, seconds: f32) -> Noise {
    Noise { hz, q, level, seconds, metal: 0.0, repeats: 0 }
}

const fn cymbal(hz: f32, q: f32, level: f32, seconds: f32) -> Noise {
    Noise { metal: 0.6, ..noise(hz, q, level, seconds) }
}

pub fn recipe(pitch: u8) -> Recipe {
    let above = |lowest: u8| f32::from(pitch) - f32::from(lowest);
    let (tone, noise, pan, room) = match pitch {
        0..=21 | 27..=36 => (tone(50.0, 2.8, 1.0, 0.12), noise(2500.0, 0.8, 0.16, 0.004), 0.0, 0.0),
        37 => (tone(480.0, 0.4, 0.3, 0.011), noise(1900.0, 3.0, 0.9, 0.009), -0.1, 0.5),
        38 => (tone(185.0, 0.5, 0.45, 0.05), noise(3400.0, 0.45, 0.75, 0.075), -0.05, 0.5),
        39 => (NO_TONE, Noise { repeats: 3, ..noise(1250.0, 1.3, 1.9, 0.06) }, 0.1, 0.7),
        40 => (tone(230.0, 0.4, 0.38, 0.035), noise(4600.0, 0.5, 0.75, 0.055), -0.05, 0.4),
        22..=25 | 42 => (NO_TONE, cymbal(10_000.0, 1.3, 0.6, 0.02), -0.35, 0.1),
        44 => (NO_TONE, cymbal(7000.0, 1.6, 0.45, 0.014), -0.35, 0.1),
        26 | 46 => (NO_TONE, cymbal(9000.0, 1.3, 0.42, 0.13), -0.35, 0.15),
        41 | 43 | 45 | 47 | 48 | 50 => {
            let hz = 82.0 * (above(41) / 8.0).exp2();
            (tone(hz, 0.55, 0.6, 0.16), noise(1400.0, 0.7, 0.2, 0.014), 0.55 - 0.11 * above(41), 0.35)
        }
        49 | 55 => (NO_TONE, cymbal(5200.0, 0.55, 0.36, 0.55), -0.5, 0.3),
        52 | 57 => (NO_TONE, cymbal(4300.0, 0.55, 0.36, 0.6), 0.5, 0.3),
        51 | 59 => (tone(3150.0, 0.0, 0.02, 0.25), cymbal(7200.0, 2.0, 0.3, 0.32), 0.45, 0.15),
        53 => (tone(2480.0, 0.0, 0.1, 0.3), cymbal(5000.0, 3.0, 0.3, 0.25), 0.45, 0.15),
        54 => (NO_TONE, Noise { repeats: 1, ..cymbal(8200.0, 3.0, 0.75, 0.05) }, 0.5, 0.3),
        56 => (tone(540.0, 0.0, 0.2, 0.06), Noise { metal: 1.0, ..noise(820.0, 5.0, 0.9, 0.07) }, 0.3, 0.3),
        69 | 70 | 82 => (NO_TONE, noise(6200.0, 1.8, 0.4, 0.028), 0.5, 0.15),
        75..=77 => {
            (tone(2300.0 / (1.0 + above(75)), 0.1, 0.32, 0.018), noise(2500.0, 2.0, 0.2, 0.004), 0.4, 0.5)
        }
        // Bongos and congas, whose lower drums have the higher numbers.
        60..=64 => (
            tone(430.0 * (-above(60) / 3.6).exp2(), 0.15, 0.4, 0.06),
            noise(2000.0, 1.0, 0.15, 0.005),
            -0.5,
            0.3,
        ),
        _ => (
            tone((520.0 * (above(66) / 10.0).exp2()).min(4000.0), 0.1, 0.22, 0.06),
            noise(3000.0, 1.0, 0.12, 0.008),
            0.25,
            0.3,
        ),
    };
    Recipe { tone, noise, pan, room }
}
