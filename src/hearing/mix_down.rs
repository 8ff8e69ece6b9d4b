//! Any number of channels as one.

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
            return self.mix_stereo(left, right, mono);
        }
        let gain = 1.0 / channels.len() as f32;
        mono.fill(0.0);
        for channel in channels {
            mono.iter_mut().zip(channel.as_ref()).for_each(|(sum, sample)| *sum += sample * gain);
        }
    }

    fn mix_stereo(&mut self, left: &[f32], right: &[f32], mono: &mut [f32]) {
        let mut start = 0;
        while start < mono.len() {
            let count = (HOP - self.filled).min(mono.len() - start);
            let (left, right) = (&left[start..][..count], &right[start..][..count]);
            for ((mono, left), right) in mono[start..].iter_mut().zip(left).zip(right) {
                *mono = 0.5 * left + self.right_gain * right;
            }
            self.pending[0][self.filled..][..count].copy_from_slice(left);
            self.pending[1][self.filled..][..count].copy_from_slice(right);
            start += count;
            self.filled = (self.filled + count) % HOP;
            if self.filled == 0 {
                self.judge_hop();
            }
        }
    }

    fn judge_hop(&mut self) {
        let (sum_power, difference_power) = (self.hop_power(1.0), self.hop_power(-1.0));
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

    /// The power of the left channel plus `sign` times the right, summed in lanes so that it vectorises.
    fn hop_power(&self, sign: f32) -> f32 {
        const LANES: usize = 4;
        let [left, right] = &self.pending;
        let mut sums = [0.0; LANES];
        for (left, right) in left.as_chunks::<LANES>().0.iter().zip(right.as_chunks::<LANES>().0) {
            sums = std::array::from_fn(|lane| sums[lane] + (left[lane] + sign * right[lane]).powi(2));
        }
        sums.iter().sum::<f32>() / HOP as f32 + FLOOR_POWER
    }
}
