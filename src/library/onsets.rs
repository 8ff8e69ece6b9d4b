//! The loudness and the onsets of the low, middle and high register, frame by frame.

use std::array::from_fn;
use std::ops::Range;

use crate::hearing::{MEL_BANDS, growth, loudest, loudness};

/// One number a register.
type Registers = [f32; 3];
pub(super) const LOW: usize = 0;
pub(super) const MIDDLE: usize = 1;
pub(super) const HIGH: usize = 2;
/// Kick and bass, up to 350 Hz; snares, chords and voices, up to 1.8 kHz; hats.
const MELS: [Range<usize>; 3] = [0..4, 4..20, 20..MEL_BANDS];
/// A band grows when it passes the loudest of so many frames before, by this share.
const FRAMES_BEFORE: usize = 2;
const RIPPLE_SHARE: f32 = 0.03;

#[derive(Clone, Copy)]
pub(super) struct Onset {
    pub loudness: Registers,
    pub rise: Registers,
}

impl Onset {
    pub fn whole_loudness(&self) -> f32 {
        self.loudness.iter().sum()
    }

    pub fn whole_rise(&self) -> f32 {
        self.rise.iter().sum()
    }
}

/// A sound that starts `from_silence` has an onset in its first frame, and an excerpt does not.
pub(super) fn onsets(mel_powers: &[[f32; MEL_BANDS]], from_silence: bool) -> Vec<Onset> {
    let first = mel_powers.first().filter(|_| !from_silence).map_or([0.0; MEL_BANDS], loudness);
    let mut before = [first; FRAMES_BEFORE];
    let onset = |powers| {
        let now = loudness(powers);
        let rise = growth(&now, &loudest(&before), RIPPLE_SHARE);
        before.rotate_right(1);
        before[0] = now;
        Onset { loudness: by_register(now), rise: by_register(rise) }
    };
    mel_powers.iter().map(onset).collect()
}

/// High bands count more, as they are wider and keep better time.
fn by_register(mels: [f32; MEL_BANDS]) -> Registers {
    let tilted: [f32; MEL_BANDS] = from_fn(|mel| mels[mel] * (1.0 + mel as f32 / MEL_BANDS as f32));
    MELS.map(|mels| tilted[mels].iter().sum())
}
