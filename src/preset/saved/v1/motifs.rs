//! A motif map, with its sources and every node's motif.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::som::Lattice;
use super::tonal::Key;
use crate::motifs::{self, Note};
use crate::music::{self, Role};
use crate::preset::PresetError;
use crate::tonal::Chart;

#[derive(Serialize, Deserialize)]
pub struct MotifMap {
    pub lattice: Lattice,
    pub kind: Kind,
    pub metre: Metre,
    pub bars: usize,
    pub key: Key,
    pub options: Options,
    pub sources: Vec<Source>,
    pub motifs: Vec<Motif>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Pitched,
    Drums,
}

#[derive(Serialize, Deserialize)]
pub struct Metre {
    pub numerator: u8,
    pub denominator: u8,
}

#[derive(Serialize, Deserialize)]
pub struct Options {
    pub bars: Option<usize>,
    pub size: Option<[usize; 2]>,
    pub metric: Metric,
    pub context: bool,
    pub align_keys: bool,
    pub seed: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    Hamming,
    Euclidean,
    Histogram,
}

#[derive(Serialize, Deserialize)]
pub struct Source {
    pub name: String,
    pub node: usize,
    pub clip: Clip,
}

#[derive(Serialize, Deserialize)]
pub struct Clip {
    pub kind: Kind,
    pub metre: Metre,
    pub bars: usize,
    pub key: Key,
    pub notes: Vec<ClipNote>,
    /// The steps and pitches that come before and after it in its song.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context: Option<[Vec<(usize, u8)>; 2]>,
}

#[derive(Serialize, Deserialize)]
pub struct ClipNote {
    pub beat: f64,
    pub length: f64,
    pub pitch: u8,
    pub velocity: u8,
}

/// One list a field takes a fifth of the room of one object a note.
#[derive(Serialize, Deserialize)]
pub struct Motif {
    pub beats: Vec<f64>,
    pub lengths: Vec<f64>,
    pub pitches: Vec<u8>,
    pub velocities: Vec<u8>,
    /// In twelfths of a beat, which hold both sixteenths and triplets.
    pub grid_twelfths: Vec<u16>,
    pub lanes: Vec<u8>,
    pub density_percents: Vec<u8>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cents: Vec<i8>,
}

/// Format 1 knew no roles or chords, so they are found from the notes, which all stay as they are.
impl TryFrom<MotifMap> for motifs::MotifMap {
    type Error = PresetError;

    fn try_from(saved: MotifMap) -> Result<Self, PresetError> {
        let role = if matches!(saved.kind, Kind::Drums) { Role::Drums } else { Role::Lead };
        let key = saved.key.try_into()?;
        let chart = Arc::new(Chart::steady(key));
        let band = |saved: Motif| {
            let notes = Vec::try_from(saved)?
                .into_iter()
                .map(|note: Note| Note { lane: note.lane.min(Note::KEYSWITCH_LANE - 1), ..note });
            Ok(motifs::Band::alone(role, notes.collect(), &chart))
        };
        let source = |Source { name, node, clip }| {
            let (notes, chart) =
                (clip.notes.into_iter().map(Into::into).collect(), Chart::steady(clip.key.try_into()?));
            let own = motifs::Clip::charted(&name, role, clip.metre.into(), clip.bars, notes, chart);
            let section =
                motifs::Section { lineup: motifs::Lineup::Open, context: clip.context, ..own.into() };
            Ok(motifs::Source { name, node, section })
        };
        let contents = motifs::Contents {
            lattice: saved.lattice.try_into()?,
            metre: saved.metre.into(),
            bars: saved.bars,
            key,
            options: saved.options.into(),
            sources: saved.sources.into_iter().map(source).collect::<Result<_, PresetError>>()?,
            bands: saved.motifs.into_iter().map(band).collect::<Result<_, PresetError>>()?,
            mixes_harmonies: true,
        };
        Ok(Self::try_from(contents).map_err(PresetError::damaged)?.with_harmonies_found())
    }
}

impl From<music::Metre> for Metre {
    fn from(music::Metre { numerator, denominator }: music::Metre) -> Self {
        Self { numerator, denominator }
    }
}

impl From<Metre> for music::Metre {
    fn from(Metre { numerator, denominator }: Metre) -> Self {
        Self { numerator, denominator }
    }
}

impl From<motifs::Options> for Options {
    fn from(motifs::Options { bars, size, metric, context, align_keys, seed }: motifs::Options) -> Self {
        Self { bars, size, metric: metric.into(), context, align_keys, seed }
    }
}

impl From<Options> for motifs::Options {
    fn from(Options { bars, size, metric, context, align_keys, seed }: Options) -> Self {
        Self { bars, size, metric: metric.into(), context, align_keys, seed }
    }
}

impl From<motifs::Metric> for Metric {
    fn from(metric: motifs::Metric) -> Self {
        match metric {
            motifs::Metric::Hamming => Self::Hamming,
            motifs::Metric::Euclidean => Self::Euclidean,
            motifs::Metric::Histogram => Self::Histogram,
        }
    }
}

impl From<Metric> for motifs::Metric {
    fn from(metric: Metric) -> Self {
        match metric {
            Metric::Hamming => Self::Hamming,
            Metric::Euclidean => Self::Euclidean,
            Metric::Histogram => Self::Histogram,
        }
    }
}

impl From<&music::ClipNote> for ClipNote {
    fn from(&music::ClipNote { beat, length, pitch, velocity }: &music::ClipNote) -> Self {
        Self { beat, length, pitch, velocity }
    }
}

impl From<ClipNote> for music::ClipNote {
    fn from(ClipNote { beat, length, pitch, velocity }: ClipNote) -> Self {
        Self { beat, length, pitch, velocity }
    }
}

impl From<&motifs::Motif> for Motif {
    fn from(motif: &motifs::Motif) -> Self {
        fn column<T>(notes: &[Note], field: impl Fn(&Note) -> T) -> Vec<T> {
            notes.iter().map(field).collect()
        }
        let notes = motif.notes();
        let bent = if notes.iter().any(|note| note.microtone != 0.0) { notes } else { &[] };
        Self {
            beats: column(notes, |note| note.beat),
            lengths: column(notes, |note| note.length),
            pitches: column(notes, |note| note.pitch),
            velocities: column(notes, |note| note.velocity),
            grid_twelfths: column(notes, |note| (note.grid_beat * 12.0).round() as u16),
            lanes: column(notes, |note| note.lane),
            density_percents: column(notes, |note| (note.density * 100.0).round() as u8),
            cents: column(bent, |note| (note.microtone * 100.0).round() as i8),
        }
    }
}

impl TryFrom<Motif> for Vec<Note> {
    type Error = PresetError;

    fn try_from(saved: Motif) -> Result<Self, PresetError> {
        let note = |(index, &beat): (usize, &f64)| {
            Some(Note {
                beat,
                length: *saved.lengths.get(index)?,
                pitch: *saved.pitches.get(index)?,
                velocity: *saved.velocities.get(index)?,
                grid_beat: f64::from(*saved.grid_twelfths.get(index)?) / 12.0,
                lane: *saved.lanes.get(index)?,
                microtone: saved.cents.get(index).map_or(0.0, |&cents| f32::from(cents) / 100.0),
                density: f32::from(*saved.density_percents.get(index)?) / 100.0,
            })
        };
        let notes = saved.beats.iter().enumerate().map(note).collect::<Option<_>>();
        notes.ok_or_else(|| PresetError::damaged("a motif's lists of notes differ in length"))
    }
}
