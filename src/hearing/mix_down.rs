//! Any number of channels as one.

use pulp::{Arch, Simd, WithSimd};

/// Stereo is judged once in so many samples, wherever the blocks end.
const HOP: usize = 32;
/// Long enough that the passing nulls of a chorus or of spaced microphones are let be.
const MEMORY_S: f32 = 0.1;
/// Stereo cancels when its difference is 15 dB above its sum: a correlation below -0.94.
const CANCELLING_RATIO: f32 = 32.0;
/// How long it must do so, times that ratio: 31 ms at 15 dB, and a single hop from 32 dB.
const EVIDENCE_S: f32 = 1.0;
/// The sum must be 3 dB above the difference to undo that, which the noise between hits is not.
const RESTORING_RATIO: f32 = 2.0;
/// At -100 dB, what is left is rounding.
const FLOOR_POWER: f32 = 1e-10;

/// The mean of the channels, except that stereo which would cancel has its right channel inverted.
///
/// It never allocates, and gives the same samples at any block size.
pub struct MixDown {
    hop_s: f32,
    /// The left and right samples of the hop so far.
    pending: [[f32; HOP]; 2],
    filled: usize,
    sum_power: f32,
    difference_power: f32,
    evidence_s: f32,
    right_gain: f32,
}

impl MixDown {
    pub fn new(sample_rate: f32) -> Self {
        Self::with_hop(HOP as f32 / sample_rate)
    }

    fn with_hop(hop_s: f32) -> Self {
        Self {
            hop_s,
            pending: [[0.0; HOP]; 2],
            filled: 0,
            sum_power: FLOOR_POWER,
            difference_power: FLOOR_POWER,
            evidence_s: 0.0,
            right_gain: 0.5,
        }
    }

    pub fn reset(&mut self) {
        *self = Self::with_hop(self.hop_s);
    }

    /// Fills `mono`. A channel that is too short counts as silent past its end.
    pub fn mix(&mut self, channels: &[impl AsRef<[f32]>], mono: &mut [f32]) {
        if let [left, right] = channels
            && let Some(left) = left.as_ref().get(..mono.len())
            && let Some(right) = right.as_ref().get(..mono.len())
        {
            return Arch::new().dispatch(Stereo { mix_down: self, left, right, mono });
        }
        let gain = 1.0 / channels.len() as f32;
        mono.fill(0.0);
        for channel in channels {
            mono.iter_mut().zip(channel.as_ref()).for_each(|(sum, sample)| *sum += sample * gain);
        }
    }

    /// Mixes up to the end of a hop, and judges the hop if that completes it.
    #[inline(always)]
    fn mix_within_hop<S: Simd>(&mut self, simd: S, left: &[f32], right: &[f32], mono: &mut [f32]) {
        let right_gain = self.right_gain;
        for ((mono, left), right) in mono.iter_mut().zip(left).zip(right) {
            *mono = 0.5 * left + right_gain * right;
        }
        self.pending[0][self.filled..][..mono.len()].copy_from_slice(left);
        self.pending[1][self.filled..][..mono.len()].copy_from_slice(right);
        self.filled += mono.len();
        if self.filled == HOP {
            self.filled = 0;
            let [left, right] = &self.pending;
            self.judge_hop(hop_power(simd, left, right, 1.0), hop_power(simd, left, right, -1.0));
        }
    }

    #[inline(always)]
    fn judge_hop(&mut self, sum_power: f32, difference_power: f32) {
        if !(sum_power + difference_power).is_finite() {
            return;
        }
        let share = self.hop_s / MEMORY_S;
        self.sum_power += share * (sum_power - self.sum_power);
        self.difference_power += share * (difference_power - self.difference_power);
        let ratio = self.difference_power / self.sum_power;
        self.evidence_s = if ratio > CANCELLING_RATIO { self.evidence_s + ratio * self.hop_s } else { 0.0 };
        if self.evidence_s > EVIDENCE_S {
            self.right_gain = -0.5;
        } else if ratio * RESTORING_RATIO < 1.0 {
            self.right_gain = 0.5;
        }
    }
}

struct Stereo<'a> {
    mix_down: &'a mut MixDown,
    left: &'a [f32],
    right: &'a [f32],
    mono: &'a mut [f32],
}

impl WithSimd for Stereo<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { mix_down, left, right, mono } = self;
        let head = ((HOP - mix_down.filled) % HOP).min(mono.len());
        mix_down.mix_within_hop(simd, &left[..head], &right[..head], &mut mono[..head]);
        // Whole hops are judged where they lie.
        let (lefts, last_left) = left[head..].as_chunks::<HOP>();
        let (rights, last_right) = right[head..].as_chunks::<HOP>();
        let (monos, last_mono) = mono[head..].as_chunks_mut::<HOP>();
        for ((&left, &right), mono) in lefts.iter().zip(rights).zip(monos) {
            for at in 0..HOP {
                mono[at] = 0.5 * left[at] + mix_down.right_gain * right[at];
            }
            mix_down.judge_hop(hop_power(simd, &left, &right, 1.0), hop_power(simd, &left, &right, -1.0));
        }
        mix_down.mix_within_hop(simd, last_left, last_right, last_mono);
    }
}

/// The power of the left channel plus `sign` times the right.
#[inline(always)]
fn hop_power<S: Simd>(simd: S, left: &[f32; HOP], right: &[f32; HOP], sign: f32) -> f32 {
    let mut sums = simd.splat_f32s(0.0);
    for (&left, &right) in S::as_simd_f32s(left).0.iter().zip(S::as_simd_f32s(right).0) {
        let mixed = simd.mul_add_e_f32s(simd.splat_f32s(sign), right, left);
        sums = simd.mul_add_e_f32s(mixed, mixed, sums);
    }
    simd.reduce_sum_f32s(sums) / HOP as f32 + FLOOR_POWER
}
