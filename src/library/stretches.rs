//! The parts of a file that are listened to.

use crate::files::FileError;
use crate::files::audio::{Audio, AudioReader};

const STRETCHES: usize = 5;
/// Two of them are just enough to compare whole bars at 60 BPM, which makes the tempo precise.
const STRETCH_S: f64 = 5.2;
/// A file up to this long is one stretch.
const LONGEST_WHOLE_S: f64 = 32.0;
/// Where in each fifth of a track a stretch is taken: in its middle, and elsewhere while too few sound.
const PLACES: [f64; 8] = [0.5, 0.0, 0.75, 0.25, 0.875, 0.375, 0.625, 0.125];
/// A stretch 30 dB below the loudest is a gap, whatever hiss it holds.
const GAP_SHARE: f32 = 0.03;
/// A stretch that is mostly silent ranks 60 dB down: below any that sounds throughout, above silence.
const SPARSE_SHARE: f32 = 1e-3;

pub(super) struct Stretch {
    pub start_s: f64,
    pub audio: Audio,
    /// The RMS that it keeps up for most of its length.
    level: f32,
}

impl Stretch {
    fn read(reader: &mut AudioReader, start_s: f64, seconds: f64) -> Result<Self, FileError> {
        let audio = reader.excerpt(start_s, seconds)?;
        // A level needs only some of the samples, at a step that shares no period with a note.
        let rms = |second: &[f32]| {
            let squares = second.iter().step_by(7).map(|sample| sample * sample);
            (squares.clone().sum::<f32>() / squares.len() as f32).sqrt()
        };
        let mut levels: Vec<f32> = audio.samples.chunks(audio.sample_rate as usize).map(rms).collect();
        levels.sort_by(f32::total_cmp);
        let level = levels.last().map_or(0.0, |top| levels[(levels.len() - 1) / 2].max(SPARSE_SHARE * top));
        Ok(Self { start_s, audio, level })
    }
}

/// All of a short file; of a longer one, stretches from all over it that are not silent, in order.
/// There is always one at least.
pub(super) fn sounding(reader: &mut AudioReader, whole_s: f64) -> Result<Vec<Stretch>, FileError> {
    if whole_s <= LONGEST_WHOLE_S {
        return Ok(vec![Stretch::read(reader, 0.0, whole_s)?]);
    }
    let slots = (whole_s / STRETCH_S).floor();
    let shares = PLACES
        .iter()
        .flat_map(|place| (0..STRETCHES).map(move |part| (part as f64 + place) / STRETCHES as f64));
    let (mut tried, mut found) = (Vec::new(), Vec::new());
    for share in shares {
        let start_s = (share * slots).floor() * whole_s / slots;
        if tried.contains(&start_s) {
            continue;
        }
        tried.push(start_s);
        found.push(Stretch::read(reader, start_s, STRETCH_S)?);
        let loudest = found.iter().map(|stretch| stretch.level).fold(0.0, f32::max);
        found.retain(|stretch| stretch.level > GAP_SHARE * loudest);
        if found.len() == STRETCHES {
            break;
        }
    }
    if found.is_empty() {
        found.push(Stretch::read(reader, 0.0, STRETCH_S)?);
    }
    found.sort_by(|a, b| a.start_s.total_cmp(&b.start_s));
    Ok(found)
}
