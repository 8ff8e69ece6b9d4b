//! Runs of frames, summed up in families of features.
//!
//! Sizes are taken as logarithms, since ratios are what is heard, and all but `level` are the same
//! at any volume.

use std::array::from_fn;
use std::f32::consts::{LN_2, LN_10, TAU};

use serde::{Deserialize, Serialize};

use super::means::means;
use super::onsets::{Onset, onsets};
use super::resolution::{BANDS, SAMPLE_RATE};
use super::rhythm::{Modulations, Run};
use super::tempo::Beat;
use crate::hearing::{Description, MEL_BANDS, MFCCS, cepstrum, power};

const MELS_PER_BAND: usize = MEL_BANDS / BANDS;
/// The MFCCs, then the centroid, bandwidth, roll-off and zero crossings.
const TIMBRES: usize = MFCCS + 4;
const FAMILIES: usize = 13;
/// Whatever is this far below a sound's mean level is masked, or is the codec's doing.
const FLOOR_DB: f32 = -60.0;
/// The level given to silence, so that one silent file does not dwarf every other difference.
const SILENT_RMS: f32 = 1e-3;
/// A quieter copy of a track is still the same music, so its level counts for little.
const LEVEL_WEIGHT: f32 = 0.1;
/// Tempo is what parts dance styles, but without a clear beat it is a guess, and its weight fades.
const CLEAR_TEMPO_WEIGHT: f32 = 3.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Features {
    pub level: f32,
    /// The share of quiet frames, the spread of the level, and the flux.
    pub dynamics: [f32; 3],
    pub timbre: [f32; TIMBRES],
    pub timbre_spread: [f32; TIMBRES],
    /// From one frame to the next.
    pub timbre_change: [f32; TIMBRES],
    /// How much each band rises a frame.
    pub activity: [f32; BANDS],
    /// The skew of those changes: high for sudden starts and slow decays.
    pub attack: [f32; BANDS],
    /// How far partials stand out from their neighbours.
    pub contrast: [f32; BANDS],
    /// How well they stay put.
    pub sustain: [f32; BANDS],
    /// How much each band's loudness swings at each rate, in sones and as a share of its mean.
    pub rhythm: Vec<f32>,
    pub rhythm_depth: Vec<f32>,
    pub pulse: [f32; 4],
    /// The tempo on a circle of one octave, so that half time is no error, and on a line; all
    /// times the beat's clarity.
    pub tempo: [f32; 3],
    pub tempo_bpm: Option<f32>,
}

/// One frame, relative to its passage's level.
struct Moment {
    rms: f32,
    flux: f32,
    timbre: [f32; TIMBRES],
    band_db: [f32; BANDS],
    sones: [f32; BANDS],
    /// Each mel band's height over its two neighbours.
    relief_db: [f32; MEL_BANDS],
    onset: Onset,
}

/// An unbroken part of a file, frame by frame.
pub(super) struct Passage {
    pub start_s: f64,
    frames: Vec<Description>,
    moments: Vec<Moment>,
}

impl Passage {
    pub fn new(start_s: f64, frames: Vec<Description>, is_track: bool) -> Self {
        Self { start_s, moments: moments(&frames, is_track), frames }
    }

    pub fn rms(&self) -> f32 {
        means(&self.moments, |now| [now.rms])[0]
    }

    /// Relative to the passage's level.
    pub fn bass_sones(&self) -> f32 {
        means(&self.moments, |now| [now.sones[0]])[0]
    }

    /// 0 without a steady beat.
    pub fn beat_clarity(&self) -> f32 {
        let beat = beat(&[&self.moments], None);
        if beat.is_steady { beat.clarity } else { 0.0 }
    }
}

/// The means of the descriptors that the thesis uses.
pub(super) fn thesis_features(passages: &[Passage]) -> Vec<f32> {
    let frames = || passages.iter().flat_map(|passage| &passage.frames);
    let plain = means(frames(), |f| {
        [f.centroid_hz, f.rolloff_hz, f.flux, f.rms, f.bandwidth_hz, f.zcr, f.rms * f.rms]
    });
    [&plain[..], &means(frames(), |frame| frame.mfccs)].concat()
}

impl Features {
    /// The features of all the passages, and a track's drift from one half to the other.
    /// `loop_s` is the length of a file that is too short to be a track.
    pub fn of(
        passages: &[Passage],
        loop_s: Option<f32>,
        modulations: &mut Modulations,
    ) -> (Self, Option<Vec<f32>>) {
        let runs: Vec<&[Moment]> = passages.iter().map(|passage| &passage.moments[..]).collect();
        let drift = loop_s.is_none().then(|| {
            let parts = match runs[..] {
                [only] => <[_; 2]>::from(only.split_at(only.len() / 2)).to_vec(),
                _ => runs.clone(),
            };
            let halves = <[_; 2]>::from(parts.split_at(parts.len() / 2));
            let [first, second] = halves.map(|half| Self::summarise(half, None, modulations));
            first.row().zip(second.row()).map(|(first, second)| first - second).collect()
        });
        (Self::summarise(&runs, loop_s, modulations), drift)
    }

    /// Each family with its weight, which does not depend on how many numbers it has.
    pub fn families(&self) -> [(&[f32], f32); FAMILIES] {
        [
            (std::slice::from_ref(&self.level), LEVEL_WEIGHT),
            (&self.dynamics, 1.0),
            (&self.timbre, 1.0),
            (&self.timbre_spread, 1.0),
            (&self.timbre_change, 1.0),
            (&self.activity, 1.0),
            (&self.attack, 1.0),
            (&self.contrast, 1.0),
            (&self.sustain, 1.0),
            (&self.rhythm, 1.0),
            (&self.rhythm_depth, 1.0),
            (&self.pulse, 1.0),
            (&self.tempo, CLEAR_TEMPO_WEIGHT * self.tempo[0].hypot(self.tempo[1]).powi(3)),
        ]
    }

    pub fn row(&self) -> impl Iterator<Item = f32> {
        self.families().into_iter().flat_map(|(values, _)| values).copied()
    }

    pub fn log_centroid(&self) -> f32 {
        self.timbre[MFCCS]
    }

    /// The small numbers added before a logarithm are differences too slight to hear.
    fn summarise(runs: &[&[Moment]], loop_s: Option<f32>, modulations: &mut Modulations) -> Self {
        let moments = || runs.iter().copied().flatten();
        let windows = |size| runs.iter().flat_map(move |run| run.windows(size));
        let [rms, flux] = means(moments(), |now| [now.rms, now.flux]).map(|mean| mean.max(f32::EPSILON));
        let [quiet, variance] =
            means(moments(), |now| [f32::from(now.rms < 0.9 * rms), (now.rms / rms - 1.0).powi(2)]);
        let timbre = means(moments(), |now| now.timbre);
        let variances = means(moments(), |now| from_fn(|i| (now.timbre[i] - timbre[i]).powi(2)));
        let changes = means(windows(2), |pair| from_fn(|i| (pair[1].timbre[i] - pair[0].timbre[i]).abs()));
        let steps: Vec<[f32; BANDS]> =
            windows(2).map(|pair| from_fn(|i| pair[1].band_db[i] - pair[0].band_db[i])).collect();
        let squares = means(&steps, |step| step.map(|db| db * db));
        let cubes = means(&steps, |step| step.map(|db| db * db * db));
        // Frames two apart share no samples, so noise does not look sustained.
        let held = by_band(means(windows(3), |run| from_fn(|i| run[0].relief_db[i] * run[2].relief_db[i])));
        let relief = by_band(means(moments(), |now| now.relief_db.map(|db| db * db)));

        let sones: Vec<_> = runs.iter().copied().map(sones).collect();
        let (pattern, mean_sones) = (modulations.pattern(&sones), means(moments(), |now| now.sones));
        let depths =
            pattern.iter().zip(mean_sones).flat_map(|(swings, mean)| swings.map(|swing| swing / mean));
        let beat = beat(runs, loop_s);
        let octaves = (beat.bpm / 120.0).log2();
        Self {
            level: rms.max(SILENT_RMS).ln(),
            dynamics: [quiet, (variance.sqrt() + 0.02).ln(), (flux / rms + 1.0).ln()],
            timbre,
            timbre_spread: variances.map(|variance| (variance.sqrt() + 0.01).ln()),
            timbre_change: changes.map(|change| (change + 0.01).ln()),
            activity: means(&steps, |step| step.map(|db| db.max(0.0))).map(|rise_db| (rise_db + 0.05).ln()),
            attack: from_fn(|band| (cubes[band] / (squares[band] + 0.1).powf(1.5)).asinh()),
            contrast: relief.map(|square| (square.sqrt() + 0.1).ln()),
            sustain: from_fn(|band| held[band] / (relief[band] + 0.1)),
            rhythm: pattern.as_flattened().iter().map(|swing| (swing + 1e-3).ln()).collect(),
            rhythm_depth: depths.map(|depth| (depth + 1e-3).ln()).collect(),
            pulse: beat.pulse,
            tempo: [(TAU * octaves).cos(), (TAU * octaves).sin(), octaves].map(|x| x * beat.clarity),
            tempo_bpm: beat.is_steady.then_some(beat.bpm),
        }
    }
}

fn moments(frames: &[Description], is_track: bool) -> Vec<Moment> {
    let mel_powers: Vec<_> = frames.iter().map(|frame| frame.mel_db.map(power)).collect();
    let powers: Vec<[f32; BANDS]> = mel_powers.iter().copied().map(by_band).collect();
    let to_db = |power: f32| power.ln() * (10.0 / LN_10);
    let level_db = to_db(means(powers.as_flattened(), |&power| [power])[0]);
    let moment = |((frame, powers), onset): ((&Description, &[f32; BANDS]), Onset)| {
        let mel_db = frame.mel_db.map(|db| (db - level_db).max(FLOOR_DB));
        let band_db = powers.map(|power| (to_db(power) - level_db).max(FLOOR_DB));
        let mfccs = cepstrum(&mel_db);
        let crossings_hz = frame.zcr * (SAMPLE_RATE as f32 / 2.0);
        let shape = [frame.centroid_hz, frame.bandwidth_hz, frame.rolloff_hz, crossings_hz]
            .map(|hz| (hz + 50.0).ln());
        let beside = |mel: usize| (mel_db[mel - 1] + mel_db[mel + 1]) / 2.0;
        Moment {
            rms: frame.rms,
            flux: frame.flux,
            timbre: from_fn(|i| if i < MFCCS { mfccs[i] } else { shape[i - MFCCS] }),
            band_db,
            // Loudness doubles with every 10 dB.
            sones: band_db.map(|db| (db * (LN_2 / 10.0)).exp()),
            relief_db: from_fn(|mel| {
                if (1..MEL_BANDS - 1).contains(&mel) { mel_db[mel] - beside(mel) } else { 0.0 }
            }),
            onset,
        }
    };
    frames.iter().zip(&powers).zip(onsets(&mel_powers, !is_track)).map(moment).collect()
}

fn beat(runs: &[&[Moment]], loop_s: Option<f32>) -> Beat {
    let onsets: Vec<Vec<Onset>> = runs.iter().map(|run| run.iter().map(|now| now.onset).collect()).collect();
    Beat::of(&onsets.iter().map(Vec::as_slice).collect::<Vec<_>>(), loop_s)
}

fn sones(run: &[Moment]) -> Run {
    run.iter().map(|now| now.sones).collect()
}

fn by_band(mels: [f32; MEL_BANDS]) -> [f32; BANDS] {
    let bands = mels.as_chunks::<MELS_PER_BAND>().0;
    from_fn(|band| bands[band].iter().sum::<f32>() / MELS_PER_BAND as f32)
}
