//! What every kind of audio file offers its reader.

use std::ops::Range;

use super::header::Cause;

/// One list of samples a channel.
pub type Planes = Vec<Vec<f32>>;

pub trait Source {
    fn sample_rate(&self) -> u32;

    /// The length in samples, if it is known without reading on.
    fn length(&self) -> Option<u64>;

    /// Reads a source of unknown length to its end, without decoding.
    fn count_samples(&mut self) -> Result<u64, Cause> {
        Ok(self.length().unwrap_or(0))
    }

    /// Lets it leave out what lies above this frequency from the next seek on, if that saves time.
    fn ignore_above(&mut self, _hz: f32) {}

    /// Makes `sample` the next to be read. False if that lies behind, and the source cannot go back.
    fn seek(&mut self, sample: u64) -> Result<bool, Cause>;

    /// Decodes on into `planes`, and says which of their samples come next: none at the end.
    fn read(&mut self, planes: &mut Planes) -> Result<Range<usize>, Cause>;
}

/// Deals out the interleaved `samples` of so many `channels`.
pub fn deinterleave<T: Copy>(samples: &[T], channels: usize, planes: &mut Planes, value: impl Fn(T) -> f32) {
    planes.resize(channels, Vec::new());
    for (channel, plane) in planes.iter_mut().enumerate() {
        plane.clear();
        // Mono and stereo have loops of their own, which vectorise.
        match (channels, channel) {
            (1, _) => plane.extend(samples.iter().map(|&sample| value(sample))),
            (2, 0) => plane.extend(samples.as_chunks().0.iter().map(|&[left, _]| value(left))),
            (2, _) => plane.extend(samples.as_chunks().0.iter().map(|&[_, right]| value(right))),
            _ => plane.extend(samples.chunks_exact(channels).map(|frame| value(frame[channel]))),
        }
    }
}
