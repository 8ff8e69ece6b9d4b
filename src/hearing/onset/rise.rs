//! How far the bands stand above what was already sounding.

use std::array::from_fn;

use crate::hearing::bands::{BANDS, BandHistory, Bands, freedom, larger, sum, widths_hz};

/// A rise is measured over this many frames.
const WINDOW_FRAMES: usize = 10;

/// The background is the last 30 ms, which is longer than the period of a low note, as this many
/// windows, `STRIDE_FRAMES` frames apart.
const WINDOWS: usize = 15;
const STRIDE_FRAMES: u64 = 4;
/// Frames between the background and the window, so that an attack does not raise its own bar.
const GAP_FRAMES: usize = 2;
/// A band must pass the loudest of those windows by this factor,
const OVER_PEAK: f32 = 1.45;
/// and the steady noise by this one, plus `STANDARD_ERRORS` standard errors of noise.
const OVER_NOISE: f32 = 1.15;
const STANDARD_ERRORS: f32 = 0.8;
/// The quietest stretch of a noise lies far below its peaks: by this, over the band's freedom.
const NOISE_MARGIN: f32 = 5.0;
/// Among hits, what seems a steady noise is the wash of the playing, and gets this share of that.
const PLAYING_MARGIN_SHARE: f32 = 0.1;
/// Wide bands are steadier: each weighs its freedom to this power.
const FREEDOM_EXPONENT: f32 = 0.12;
/// Where a hit is expected, powers count for this much more. That finds ghost notes and strokes of a roll.
const EXPECTED_GAIN: f32 = 1.25;
/// No band counts for more than this, so that one partial is not a hit.
const MOST_DB: f32 = 10.0;

/// How far `power` is above or below `base` in dB. A float's bits are its logarithm to within 0.3 dB,
/// and unlike `log10` they vectorise.
#[inline(always)]
fn difference_db(power: f32, base: f32) -> f32 {
    (power.to_bits() as i32 - base.to_bits() as i32) as f32 * (3.0103 / (1 << 23) as f32)
}

/// 0 if `power` is below `base`.
#[inline(always)]
pub fn excess_db(power: f32, base: f32) -> f32 {
    larger(difference_db(power, base), 0.0)
}

/// The mean step in dB from the moment before. In a roll no band passes the last stroke's peak, but
/// all step up together, while the ups and downs of noise cancel.
#[inline(always)]
pub fn step_db(history: &BandHistory, floors: &Bands) -> f32 {
    let (now, before) =
        (history.mean(0, WINDOW_FRAMES), history.mean(WINDOW_FRAMES + GAP_FRAMES, 2 * WINDOW_FRAMES));
    sum(&from_fn(|band| difference_db(now[band] + floors[band], before[band] + floors[band]))) / BANDS as f32
}

pub struct Rise {
    weights: Bands,
    margins: Bands,
    noise_margins: Bands,
    noise: NoiseFloor,
    windows: [Bands; WINDOWS],
    background: Bands,
}

impl Default for Rise {
    fn default() -> Self {
        let freedoms = widths_hz().map(|width_hz| freedom(width_hz, WINDOW_FRAMES));
        let weights = freedoms.map(|freedom| freedom.powf(FREEDOM_EXPONENT));
        Self {
            weights: weights.map(|weight| weight / sum(&weights)),
            margins: freedoms.map(|freedom| OVER_NOISE + STANDARD_ERRORS / freedom.sqrt()),
            noise_margins: freedoms.map(|freedom| NOISE_MARGIN / freedom),
            noise: NoiseFloor::default(),
            windows: [[0.0; BANDS]; WINDOWS],
            background: [0.0; BANDS],
        }
    }
}

impl Rise {
    /// The mean rise in dB at the newest frame. Powers below `floors` hardly count.
    #[inline(always)]
    pub fn measure(
        &mut self,
        history: &BandHistory,
        floors: &Bands,
        is_playing: bool,
        is_expected: bool,
    ) -> f32 {
        let now = history.frames();
        self.noise.follow(history);
        if now.is_multiple_of(STRIDE_FRAMES) {
            let newest = (now / STRIDE_FRAMES) as usize % WINDOWS;
            self.windows[newest] = history.mean(WINDOW_FRAMES + GAP_FRAMES, WINDOW_FRAMES);
            let margin_share = if is_playing { PLAYING_MARGIN_SHARE } else { 1.0 };
            let mut peak = [0.0; BANDS];
            for window in &self.windows {
                for band in 0..BANDS {
                    peak[band] = larger(peak[band], window[band]);
                }
            }
            for (band, peak) in peak.into_iter().enumerate() {
                let noise = self.noise.powers[band] * (1.0 + margin_share * self.noise_margins[band]);
                self.background[band] = larger(noise * self.margins[band], peak * OVER_PEAK);
            }
        }
        let (powers, gain) = (history.mean(0, WINDOW_FRAMES), if is_expected { EXPECTED_GAIN } else { 1.0 });
        let rise = |band: usize| {
            excess_db(gain * powers[band] + floors[band], self.background[band] + floors[band]).min(MOST_DB)
        };
        sum(&from_fn(|band| self.weights[band] * rise(band)))
    }
}

/// Each band's level in the quietest tenth of the last 0.8 seconds.
#[derive(Default)]
struct NoiseFloor {
    stretches: [Option<Bands>; 8],
    powers: Bands,
}

impl NoiseFloor {
    const STRETCH_FRAMES: u64 = 200;

    fn follow(&mut self, history: &BandHistory) {
        if history.frames().is_multiple_of(Self::STRETCH_FRAMES) {
            let slot = (history.frames() / Self::STRETCH_FRAMES) as usize % self.stretches.len();
            self.stretches[slot] = Some(history.mean(0, Self::STRETCH_FRAMES as usize));
            let stretches = self.stretches.iter().flatten();
            self.powers = from_fn(|band| stretches.clone().fold(f32::MAX, |least, s| least.min(s[band])));
        }
    }
}
