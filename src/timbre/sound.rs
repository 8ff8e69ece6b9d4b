//! The part of a file that is its one sound.

use std::path::Path;

use crate::files::audio::{Audio, AudioReader, Unused};

/// A sound is what follows its onset, for at most this long.
const LONGEST_S: usize = 10;
/// Its onset is the first sample that comes within 40 dB of its peak.
const ONSET_SHARE: f32 = 0.01;
/// 16-bit dither stays below this.
const SILENT_AMPLITUDE: f32 = 1e-4;

/// Reads a file from its onset, and no further than a space listens.
pub fn read_sound(path: &Path) -> Result<Audio, Unused> {
    let mut reader = AudioReader::open(path)?;
    let (sample_rate, mut samples) = (reader.sample_rate(), Vec::<f32>::new());
    let longest = LONGEST_S * sample_rate as usize;
    // Levels are measured from the first sample, which a DC offset shifts too.
    let first_over =
        |samples: &[f32], level| samples.iter().position(|sample| (sample - samples[0]).abs() > level);
    let mut begun = false;
    while let Some(block) = reader.next_block()?.filter(|_| samples.len() < 2 * longest) {
        samples.extend_from_slice(block);
        if !begun {
            let start = first_over(&samples, SILENT_AMPLITUDE);
            begun = start.is_some();
            samples.drain(1.min(samples.len())..start.unwrap_or(samples.len()));
        }
    }
    let peak = samples.iter().fold(0.0, |peak: f32, sample| peak.max((sample - samples[0]).abs()));
    let onset = first_over(&samples, ONSET_SHARE * peak).ok_or_else(|| Unused::Silent(path.to_owned()))?;
    samples.drain(1..onset);
    samples.truncate(longest);
    Ok(Audio { samples, sample_rate })
}
