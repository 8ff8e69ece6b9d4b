//! A motif map, with its sources and every node's motif.

use serde::{Deserialize, Serialize};

use super::som::Lattice;
use super::tonal::Key;
use crate::motifs::{self, Note};
use crate::music;
use crate::preset::PresetError;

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

impl From<&motifs::MotifMap> for MotifMap {
    fn from(motifs::MotifMap(map): &motifs::MotifMap) -> Self {
        Self {
            lattice: map.lattice.into(),
            kind: map.kind.into(),
            metre: map.metre.into(),
            bars: map.bars,
            key: map.key.into(),
            options: map.options.into(),
            sources: map.sources.iter().map(Into::into).collect(),
            motifs: map.motifs.iter().map(Into::into).collect(),
        }
    }
}

impl TryFrom<MotifMap> for motifs::MotifMap {
    type Error = PresetError;

    fn try_from(saved: MotifMap) -> Result<Self, PresetError> {
        let contents = motifs::Contents {
            lattice: saved.lattice.try_into()?,
            kind: saved.kind.into(),
            metre: saved.metre.into(),
            bars: saved.bars,
            key: saved.key.try_into()?,
            options: saved.options.into(),
            sources: saved.sources.into_iter().map(TryInto::try_into).collect::<Result<_, _>>()?,
            motifs: saved.motifs.into_iter().map(TryInto::try_into).collect::<Result<_, _>>()?,
        };
        contents.try_into().map_err(PresetError::damaged)
    }
}

impl From<motifs::Kind> for Kind {
    fn from(kind: motifs::Kind) -> Self {
        match kind {
            motifs::Kind::Pitched => Self::Pitched,
            motifs::Kind::Drums => Self::Drums,
        }
    }
}

impl From<Kind> for motifs::Kind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Pitched => Self::Pitched,
            Kind::Drums => Self::Drums,
        }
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

impl From<&motifs::Source> for Source {
    fn from(source: &motifs::Source) -> Self {
        Self { name: source.name.clone(), node: source.node, clip: (&source.clip).into() }
    }
}

impl TryFrom<Source> for motifs::Source {
    type Error = PresetError;

    fn try_from(Source { name, node, clip }: Source) -> Result<Self, PresetError> {
        Ok(Self { name, node, clip: clip.try_into()? })
    }
}

impl From<&motifs::Clip> for Clip {
    fn from(clip: &motifs::Clip) -> Self {
        let note =
            |&motifs::ClipNote { beat, length, pitch, velocity }| ClipNote { beat, length, pitch, velocity };
        Self {
            kind: clip.kind.into(),
            metre: clip.metre.into(),
            bars: clip.bars,
            key: clip.key.into(),
            notes: clip.notes.iter().map(note).collect(),
            context: clip.context.clone(),
        }
    }
}

impl TryFrom<Clip> for motifs::Clip {
    type Error = PresetError;

    fn try_from(saved: Clip) -> Result<Self, PresetError> {
        let note =
            |ClipNote { beat, length, pitch, velocity }| motifs::ClipNote { beat, length, pitch, velocity };
        Ok(Self {
            key: saved.key.try_into()?,
            notes: saved.notes.into_iter().map(note).collect(),
            context: saved.context,
            ..Self::new("", saved.kind.into(), saved.metre.into(), saved.bars, Vec::new())
        })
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

impl TryFrom<Motif> for motifs::Motif {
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
        notes.map(Self::new).ok_or_else(|| PresetError::damaged("a motif's lists of notes differ in length"))
    }
}
