//! The trained map, as it is played and saved.

use std::collections::HashSet;

use super::Note;
use super::options::{MOST_BARS, MOST_SIDE, MOST_SOURCES};
use super::{Clip, ClipNote, Kind, Motif, Options};
use crate::music::Metre;
use crate::som::Lattice;
use crate::tonal::Key;

/// A motif for every node. Immutable; only `renamed` and `clips` allocate.
#[derive(Debug, Clone, PartialEq)]
pub struct MotifMap(pub(crate) Contents);

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Contents {
    pub lattice: Lattice,
    pub kind: Kind,
    pub metre: Metre,
    pub bars: usize,
    pub key: Key,
    pub options: Options,
    pub sources: Vec<Source>,
    pub motifs: Vec<Motif>,
}

/// A clip, and the node that plays it as written.
#[derive(Debug, Clone, PartialEq)]
pub struct Source {
    /// No other source of the map has it.
    pub name: String,
    pub node: usize,
    pub(crate) clip: Clip,
}

impl MotifMap {
    pub fn lattice(&self) -> Lattice {
        self.0.lattice
    }

    pub fn kind(&self) -> Kind {
        self.0.kind
    }

    pub fn metre(&self) -> Metre {
        self.0.metre
    }

    pub fn bars(&self) -> usize {
        self.0.bars
    }

    /// The loop's length.
    pub fn beats(&self) -> f64 {
        self.0.bars as f64 * self.0.metre.beats_per_bar()
    }

    pub fn key(&self) -> Key {
        self.0.key
    }

    /// What the map was trained with.
    pub fn options(&self) -> Options {
        self.0.options
    }

    /// At least one.
    pub fn sources(&self) -> &[Source] {
        &self.0.sources
    }

    /// The index in `sources` of the one with this name.
    pub fn source_named(&self, name: &str) -> Option<usize> {
        self.0.sources.iter().position(|source| source.name == name)
    }

    pub fn source_at(&self, node: usize) -> Option<&Source> {
        self.0.sources.iter().find(|source| source.node == node)
    }

    /// Past the last node, the last node's motif.
    pub fn motif(&self, node: usize) -> &Motif {
        &self.0.motifs[node.min(self.0.motifs.len() - 1)]
    }

    /// Whether every place plays what it does on `other`.
    pub fn plays_as(&self, other: &Self) -> bool {
        let (own, other) = (&self.0, &other.0);
        (own.lattice, own.kind, own.metre, own.bars, own.key)
            == (other.lattice, other.kind, other.metre, other.bars, other.key)
            && own.motifs == other.motifs
    }

    /// This map with one source under a new name, unless another has that name.
    pub fn renamed(&self, from: &str, to: &str) -> Option<Self> {
        let index = self.source_named(from).filter(|_| self.source_named(to).is_none())?;
        let mut map = self.clone();
        map.0.sources[index].name = to.to_owned();
        Some(map)
    }

    /// Notes of one pass of its loop, as a new source.
    pub fn clip_of<'a>(&self, name: &str, notes: impl IntoIterator<Item = &'a Note>) -> Clip {
        let note =
            |&Note { beat, length, pitch, velocity, .. }: &Note| ClipNote { beat, length, pitch, velocity };
        let notes = notes.into_iter().map(note).collect();
        Clip { key: self.key(), ..Clip::new(name, self.kind(), self.metre(), self.bars(), notes) }
    }

    /// The sources as they were given, each with its place, to train with again.
    pub fn clips(&self) -> Vec<Clip> {
        let clip = |Source { name, node, clip }: &Source| Clip {
            name: name.clone(),
            place: Some(self.0.lattice.flat_place(*node)),
            ..clip.clone()
        };
        self.0.sources.iter().map(clip).collect()
    }
}

impl TryFrom<Contents> for MotifMap {
    type Error = &'static str;

    fn try_from(contents: Contents) -> Result<Self, Self::Error> {
        let map = Self(contents);
        let Contents { lattice, metre, bars, options, sources, motifs, .. } = &map.0;
        let flat = lattice.depth() == 1 && lattice.width().max(lattice.height()) <= MOST_SIDE;
        let (mut names, mut nodes) = (HashSet::new(), HashSet::new());
        let sound = |source: &Source| {
            source.node < motifs.len()
                && motifs[source.node].written().next().is_some()
                && nodes.insert(source.node)
                && names.insert(source.name.clone())
                && source.clip.bars <= *bars
                && source.clip.fault().is_none()
        };
        if !flat || motifs.len() != lattice.node_count() || options.check().is_err() {
            Err("the motif map's size is damaged")
        } else if !Clip::takes(*metre) || !(1..=MOST_BARS).contains(bars) {
            Err("the motif map's metre or length is damaged")
        } else if !(1..=MOST_SOURCES).contains(&sources.len()) || !sources.iter().all(sound) {
            Err("a source of the motif map is damaged")
        } else if !motifs.iter().all(|motif| motif.fits(map.beats())) {
            Err("a note of the motif map is damaged")
        } else {
            Ok(map)
        }
    }
}
