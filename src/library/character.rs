//! How a group of tracks differs from the rest of its collection, in words.

use std::fmt;

use super::means::means;
use super::{Analysis, Track};

/// A quality: the words for less and more of it, the least difference worth a word, and its measure.
type Quality = ([&'static str; 2], f32, fn(&Analysis) -> f32);

const QUALITIES: [Quality; 9] = [
    (["sustained", "choppy"], 0.1, |track| mean(&track.features.activity)),
    (["smooth", "percussive"], 0.15, |track| mean(&track.features.attack)),
    (["loose", "driving"], 0.05, |track| mean(&track.features.pulse)),
    (["dark", "bright"], 0.1, |track| track.features.log_centroid()),
    (["quiet", "loud"], 0.25, |track| track.features.level),
    (["noisy", "tonal"], 0.05, |track| mean(&track.features.sustain)),
    (["even", "dynamic"], 0.1, |track| track.features.dynamics[1]),
    (["light bass", "punchy bass"], 0.2, |track| mean(&track.features.rhythm[2..5])),
    // Length tells one-shots from loops and tracks, but not one track from another.
    (["short", "long"], 0.3, |track| track.seconds.clamp(0.01, 20.0).ln() as f32),
];
/// So many of the first qualities describe a run of notes, and are not said of one-shots.
const RHYTHMIC_QUALITIES: usize = 3;
const LONGEST_ONE_SHOT_S: f64 = 2.5;
const MOST_WORDS: usize = 3;
/// A group stands out in a quality from this many of the collection's standard deviations.
const NOTABLE_DEVIATIONS: f32 = 0.4;
/// A group has a tempo if most of its tracks lie within this share of the median.
const TEMPO_TOLERANCE: f32 = 0.08;

#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct Character {
    /// The most telling first.
    pub words: Vec<&'static str>,
    pub tempo_bpm: Option<u32>,
}

impl fmt::Display for Character {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.words.join(", "))?;
        self.tempo_bpm.map_or(Ok(()), |bpm| write!(f, ", about {bpm} BPM"))
    }
}

/// What is usual in a collection.
pub struct Characters<'a> {
    tracks: &'a [Track],
    usual: [f32; QUALITIES.len()],
    deviations: [f32; QUALITIES.len()],
}

impl<'a> Characters<'a> {
    pub fn new(tracks: &'a [Track]) -> Self {
        let usual = means(tracks, measure);
        let squares = |track| {
            let measures = measure(track);
            std::array::from_fn(|quality| (measures[quality] - usual[quality]).powi(2))
        };
        Self { tracks, usual, deviations: means(tracks, squares).map(f32::sqrt) }
    }

    pub fn of(&self, group: &[usize]) -> Character {
        let measures = means(group, |&track| measure(&self.tracks[track]));
        let one_shots =
            group.iter().filter(|&&track| self.tracks[track].analysis.seconds < LONGEST_ONE_SHOT_S);
        let unfit = if 2 * one_shots.count() > group.len() { RHYTHMIC_QUALITIES } else { 0 };
        let notable = QUALITIES.iter().enumerate().skip(unfit).filter_map(|(quality, (words, least, _))| {
            let difference = measures[quality] - self.usual[quality];
            let deviations = difference.abs() / self.deviations[quality];
            (difference.abs() >= *least && deviations >= NOTABLE_DEVIATIONS)
                .then_some((deviations, words[usize::from(difference > 0.0)]))
        });
        let mut notable: Vec<_> = notable.collect();
        notable.sort_by(|a, b| b.0.total_cmp(&a.0));
        let words = notable.iter().take(MOST_WORDS).map(|&(_, word)| word);
        Character {
            words: if notable.is_empty() { vec!["typical"] } else { words.collect() },
            tempo_bpm: self.tempo_bpm(group),
        }
    }

    fn tempo_bpm(&self, group: &[usize]) -> Option<u32> {
        let mut tempos: Vec<f32> =
            group.iter().filter_map(|&track| self.tracks[track].analysis.tempo_bpm()).collect();
        tempos.sort_by(f32::total_cmp);
        let median = *tempos.get(tempos.len() / 2)?;
        let near = tempos.iter().filter(|&bpm| (bpm / median - 1.0).abs() <= TEMPO_TOLERANCE).count();
        (2 * near > group.len()).then_some(median.round() as u32)
    }
}

fn measure(track: &Track) -> [f32; QUALITIES.len()] {
    QUALITIES.map(|(_, _, measure)| measure(&track.analysis))
}

fn mean(values: &[f32]) -> f32 {
    means(values, |&value| [value])[0]
}
