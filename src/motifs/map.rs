//! The trained map, as it is played and saved.

use std::collections::HashSet;

use super::Note;
use super::clips::role_of_notes;
use super::options::{MOST_BARS, MOST_SIDE, MOST_SOURCES};
use super::{Clip, Motif, Options};
use crate::music::{ClipNote, Kind, Metre, Role};
use crate::som::Lattice;
use crate::tonal::{Arrangement, Chart, Key};

/// A motif for every node. Immutable; looking a motif up never allocates.
#[derive(Debug, Clone, PartialEq)]
pub struct MotifMap(pub(crate) Contents);

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Contents {
    pub lattice: Lattice,
    pub metre: Metre,
    pub bars: usize,
    pub key: Key,
    pub options: Options,
    pub sources: Vec<Source>,
    pub motifs: Vec<Motif>,
    /// Its nodes were composed by format 1, each from the harmonies of several sources at once.
    pub mixes_harmonies: bool,
}

/// A clip, and the node that plays it as written.
#[derive(Debug, Clone, PartialEq)]
pub struct Source {
    /// No other source of the map has it.
    pub name: String,
    pub node: usize,
    pub(crate) clip: Clip,
}

impl Source {
    pub fn role(&self) -> Role {
        self.clip.role
    }

    /// As it was given, before any aligning.
    pub fn key(&self) -> Key {
        self.clip.chart.key
    }
}

impl MotifMap {
    pub fn lattice(&self) -> Lattice {
        self.0.lattice
    }

    pub fn kind(&self) -> Kind {
        self.0.sources[0].clip.role.kind()
    }

    /// The role that most of its sources have.
    pub fn role(&self) -> Role {
        let sources = |&role: &Role| self.0.sources.iter().filter(|source| source.clip.role == role).count();
        Role::ALL.into_iter().max_by_key(sources).unwrap_or_default()
    }

    /// Whether a node has one key and progression, to which a change of place then waits for the bar line.
    pub fn keeps_harmonies_apart(&self) -> bool {
        !self.0.mixes_harmonies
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

    /// The key that most of its sources are in.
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
        (own.lattice, own.mixes_harmonies, own.metre, own.bars, own.key)
            == (other.lattice, other.mixes_harmonies, other.metre, other.bars, other.key)
            && own.motifs == other.motifs
    }

    /// This map with one source under a new name, unless another has that name.
    pub fn renamed(&self, from: &str, to: &str) -> Option<Self> {
        let index = self.source_named(from).filter(|_| self.source_named(to).is_none())?;
        let mut map = self.clone();
        map.0.sources[index].name = to.to_owned();
        Some(map)
    }

    /// Notes of one pass of its loop, as a new source with the role and chords of the motif `like`.
    pub fn clip_of<'a>(&self, name: &str, like: &Motif, notes: impl IntoIterator<Item = &'a Note>) -> Clip {
        let (keyswitches, notes): (Vec<&Note>, Vec<_>) =
            notes.into_iter().partition(|note| note.is_keyswitch());
        let [keyswitches, notes] =
            [keyswitches, notes].map(|notes| notes.into_iter().map(ClipNote::from).collect());
        let chart = Chart { key: like.chart().key.plain(), progression: like.chart().progression.clone() };
        Clip { keyswitches, ..Clip::charted(name, like.role(), self.metre(), self.bars(), notes, chart) }
    }

    /// Its sources, less those that one of the `added` clips replaces by name, and then those clips.
    pub fn clips_with(&self, added: Vec<Clip>) -> Vec<Clip> {
        let names: HashSet<&str> = added.iter().map(|clip| clip.name.as_str()).collect();
        // Training names a source for its clip, and then for its bar or as a second of that name.
        let is_replaced = |clip: &Clip| {
            let numbered = |mark: &str, end: &str| {
                let (stem, number) = clip.name.strip_suffix(end)?.rsplit_once(mark)?;
                number.parse::<usize>().ok().map(|_| stem)
            };
            [Some(clip.name.as_str()), numbered(" bar ", ""), numbered(" (", ")")]
                .into_iter()
                .flatten()
                .any(|name| names.contains(name))
        };
        let kept: Vec<Clip> = self.clips().into_iter().filter(|clip| !is_replaced(clip)).collect();
        [kept, added].concat()
    }

    /// The same notes, with the roles and chords that they imply, for a map that was saved without any.
    pub(crate) fn with_harmonies_found(mut self) -> Self {
        let (kind, metre, bars, key) = (self.kind(), self.metre(), self.bars(), self.key());
        for Source { clip, .. } in &mut self.0.sources {
            *clip = clip.clone().read_as(role_of_notes(kind, &clip.notes), clip.key());
        }
        let role = self.role();
        for motif in &mut self.0.motifs {
            let notes: Vec<ClipNote> = motif.written().map(ClipNote::from).collect();
            let chart = Chart { key, ..Arrangement::chart_of(role, &notes, key, metre, bars) };
            *motif = Motif::new(motif.notes().to_vec(), role, chart.into());
        }
        self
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
                && motifs[source.node].played().next().is_some()
                && source.clip.is_like(map.kind(), *metre)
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
        } else if !motifs.iter().all(|motif| motif.fits(map.beats()) && motif.role().kind() == map.kind()) {
            Err("a note of the motif map is damaged")
        } else {
            Ok(map)
        }
    }
}
