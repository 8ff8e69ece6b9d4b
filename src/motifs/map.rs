//! The trained map, as it is played and saved.

use std::collections::{HashMap, HashSet};

use super::clips::{Lineup, role_of_notes};
use super::options::{MOST_LOOP_BARS, MOST_SIDE, MOST_SOURCES};
use super::{Band, Clip, Motif, Note, Options, Section};
use crate::music::{ClipNote, Metre, Role};
use crate::som::Lattice;
use crate::tonal::{Arrangement, Chart, Key};

/// Two clips of one name that share a run of so many pitches are one clip.
const SAME_CLIP_NOTES: usize = 8;

/// A band for every node. Immutable; looking one up never allocates.
#[derive(Debug, Clone, PartialEq)]
pub struct MotifMap {
    pub(crate) contents: Contents,
    roles: Vec<Role>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Contents {
    pub lattice: Lattice,
    pub metre: Metre,
    pub bars: usize,
    pub key: Key,
    pub options: Options,
    pub sources: Vec<Source>,
    pub bands: Vec<Band>,
    /// Its nodes were composed by format 1, each from the harmonies of several sources at once.
    pub mixes_harmonies: bool,
}

/// A section, and the node that plays it as written.
#[derive(Debug, Clone, PartialEq)]
pub struct Source {
    /// No other source of the map has it.
    pub name: String,
    pub node: usize,
    /// As it was given, before any aligning.
    pub section: Section,
}

impl MotifMap {
    pub(crate) fn new(contents: Contents) -> Self {
        let plays = |&role: &Role| contents.sources.iter().any(|source| source.section.clip(role).is_some());
        Self { roles: Role::ALL.into_iter().filter(plays).collect(), contents }
    }

    pub fn lattice(&self) -> Lattice {
        self.contents.lattice
    }

    /// Its parts, from the drums up. At least one.
    pub fn roles(&self) -> &[Role] {
        &self.roles
    }

    /// The part of a map that has only one.
    pub fn lone_role(&self) -> Option<Role> {
        self.roles.first().copied().filter(|_| self.roles.len() == 1)
    }

    /// Whether any part is not drums.
    pub fn is_pitched(&self) -> bool {
        self.lone_role() != Some(Role::Drums)
    }

    /// The channel of a part unless the musician gives another, counted from 0.
    pub fn channel(&self, role: Role) -> u8 {
        role.channel(self.roles.iter().filter(|&&own| own != Role::Drums).count() == 1)
    }

    /// Whether a node has one key and progression, to which a change of place then waits for the bar line.
    pub fn keeps_harmonies_apart(&self) -> bool {
        !self.contents.mixes_harmonies
    }

    pub fn metre(&self) -> Metre {
        self.contents.metre
    }

    pub fn bars(&self) -> usize {
        self.contents.bars
    }

    /// The loop's length.
    pub fn beats(&self) -> f64 {
        self.contents.bars as f64 * self.contents.metre.beats_per_bar()
    }

    /// The key that most of its sources are in.
    pub fn key(&self) -> Key {
        self.contents.key
    }

    /// What the map was trained with.
    pub fn options(&self) -> Options {
        self.contents.options
    }

    /// At least one.
    pub fn sources(&self) -> &[Source] {
        &self.contents.sources
    }

    /// The index in `sources` of the one with this name.
    pub fn source_named(&self, name: &str) -> Option<usize> {
        self.contents.sources.iter().position(|source| source.name == name)
    }

    pub fn source_at(&self, node: usize) -> Option<&Source> {
        self.contents.sources.iter().find(|source| source.node == node)
    }

    /// Past the last node, the last node's.
    pub fn band(&self, node: usize) -> &Band {
        &self.contents.bands[node.min(self.contents.bands.len() - 1)]
    }

    /// Whether every place plays what it does on `other`.
    pub fn plays_as(&self, other: &Self) -> bool {
        let (own, other) = (&self.contents, &other.contents);
        (own.lattice, own.mixes_harmonies, own.metre, own.bars, own.key)
            == (other.lattice, other.mixes_harmonies, other.metre, other.bars, other.key)
            && own.bands == other.bands
    }

    /// This map with one source under a new name, unless another has that name.
    pub fn renamed(&self, from: &str, to: &str) -> Option<Self> {
        let index = self.source_named(from).filter(|_| self.source_named(to).is_none())?;
        let mut map = self.clone();
        let source = &mut map.contents.sources[index];
        source.name = to.to_owned();
        source.section = source.section.clone().named(to);
        Some(map)
    }

    /// The `notes` of each part in one pass of its loop, as a new source over `chart`. `None` if there are none.
    pub fn section_of(
        &self,
        name: &str,
        chart: &Chart,
        notes: impl Fn(Role) -> Vec<Note>,
    ) -> Option<Section> {
        let chart = Chart { key: chart.key.plain(), progression: chart.progression.clone() };
        let clip = |&role: &Role| {
            let (keyswitches, notes): (Vec<Note>, Vec<_>) =
                notes(role).iter().partition(|note| note.is_keyswitch());
            let [keyswitches, notes] =
                [keyswitches, notes].map(|notes| notes.iter().map(ClipNote::from).collect());
            let clip = Clip::charted(name, role, self.metre(), self.bars(), notes, chart.clone());
            (!clip.notes.is_empty()).then_some(Clip { keyswitches, ..clip })
        };
        let clips: Vec<Clip> = self.roles.iter().filter_map(clip).collect();
        let lineup = if self.lone_role().is_some() { Lineup::Open } else { Lineup::Written };
        (!clips.is_empty()).then(|| Section { lineup, ..Section::new(name, clips) })
    }

    /// A source in the place of `node`, which plays what that does but for one part's `notes`.
    pub fn section_edited(&self, name: &str, node: usize, role: Role, notes: &[ClipNote]) -> Option<Section> {
        let band = self.band(node);
        let part = |own: Role| {
            let kept = band[own].written().filter(|note| own != role || note.is_keyswitch()).copied();
            kept.chain(notes.iter().filter(|_| own == role).map(|&note| Note::new(note, 0))).collect()
        };
        Some(Section {
            place: Some(self.lattice().flat_place(node)),
            ..self.section_of(name, band.chart(), part)?
        })
    }

    /// The same map, without the files that its clips came from.
    pub fn without_files(&self) -> Self {
        let mut map = self.clone();
        let clips = map.contents.sources.iter_mut().flat_map(|source| &mut source.section.clips);
        clips.for_each(|clip| clip.excerpt = None);
        map
    }

    /// What `band` plays at the default Density, as a new source.
    pub fn section_as_written(&self, name: &str, band: &Band) -> Option<Section> {
        self.section_of(name, band.chart(), |role| band[role].written().copied().collect())
    }

    /// The sources as they were given, each with its place, to train with again.
    pub fn sections(&self) -> Vec<Section> {
        let given = |Source { node, section, .. }: &Source| Section {
            place: Some(self.lattice().flat_place(*node)),
            clips: section.clips.iter().filter(|clip| !clip.is_borrowed).cloned().collect(),
            ..section.clone()
        };
        self.sources().iter().map(given).collect()
    }

    /// Its sources, less what the `added` sections replace by name, and then those sections.
    pub fn sections_with(&self, added: Vec<Section>) -> Vec<Section> {
        let mut by_name: HashMap<&str, Vec<&Section>> = HashMap::new();
        added.iter().for_each(|section| by_name.entry(&section.name).or_default().push(section));
        let namesakes = |name: &str| -> Vec<&Section> {
            given_names(name).filter_map(|name| by_name.get(name)).flatten().copied().collect()
        };
        let mut kept = self.sections();
        for section in &mut kept {
            let is_written = section.lineup == Lineup::Written;
            section.clips.retain(|clip| match is_written {
                true => namesakes(&section.name).is_empty(),
                false => !namesakes(&clip.name).iter().any(|new| replaces(new, clip)),
            });
        }
        kept.retain(|section| !section.clips.is_empty());
        [kept, added].concat()
    }

    /// The same notes, with the role and the chords that they imply, for one part that was saved without any.
    pub(crate) fn with_harmonies_found(self) -> Self {
        let (old, mut contents) = (self.roles[0], self.contents);
        let implied = |source: &Source| role_of_notes(old.kind(), &source.section.clips[0].notes);
        let implied: Vec<Role> = contents.sources.iter().map(implied).collect();
        let votes = |role: &Role| implied.iter().filter(|&own| own == role).count();
        let role = Role::ALL.into_iter().max_by_key(votes).unwrap_or(old);
        for source in &mut contents.sources {
            source.section = source.section.clone().read_as(role);
        }
        let Contents { key, metre, bars, .. } = contents;
        for band in &mut contents.bands {
            let notes: Vec<ClipNote> = band[old].written().map(ClipNote::from).collect();
            let chart = Chart { key, ..Arrangement::chart_of(role, &notes, key, metre, bars) };
            *band = Band::alone(role, band[old].notes().to_vec(), &chart.into());
        }
        Self::new(contents)
    }
}

/// Training names a source for its file, and then for its bar or as a second of that name.
fn given_names(name: &str) -> impl Iterator<Item = &str> {
    let numbered = |mark: &str, end: &str| {
        let (stem, number) = name.strip_suffix(end)?.rsplit_once(mark)?;
        number.parse::<usize>().ok().map(|_| stem)
    };
    [Some(name), numbered(" bar ", ""), numbered(" (", ")")].into_iter().flatten()
}

/// Packs number the clips of each folder alike, so a namesake in another role is another clip, unless it is
/// the same one with its role put right.
fn replaces(new: &Section, old: &Clip) -> bool {
    let is_alike = |clip: &Clip| {
        clip.role == old.role || clip.role.min(old.role) == Role::Chords && new.origin.role_is_guessed
    };
    let opening: Vec<u8> = old.notes.iter().take(SAME_CLIP_NOTES).map(|note| note.pitch).collect();
    let has_its_notes = |clip: &Clip| {
        clip.notes.windows(opening.len()).any(|run| run.iter().map(|note| &note.pitch).eq(&opening))
    };
    new.clips.iter().any(|clip| is_alike(clip) || has_its_notes(clip))
}

impl TryFrom<Contents> for MotifMap {
    type Error = &'static str;

    fn try_from(contents: Contents) -> Result<Self, Self::Error> {
        let map = Self::new(contents);
        let Contents { lattice, metre, bars, options, sources, bands, .. } = &map.contents;
        let flat = lattice.depth() == 1 && lattice.width().max(lattice.height()) <= MOST_SIDE;
        let (mut names, mut nodes) = (HashSet::new(), HashSet::new());
        let sound = |Source { name, node, section }: &Source| {
            bands.get(*node).is_some_and(|band| band.played().next().is_some())
                && section.fault().is_none()
                && section.metre() == *metre
                && section.bars() <= *bars
                && nodes.insert(*node)
                && names.insert(name.clone())
        };
        let fits = |motif: &Motif| motif.fits(map.beats()) && map.roles.contains(&motif.role());
        if !flat || bands.len() != lattice.node_count() || options.check().is_err() {
            Err("the motif map's size is damaged")
        } else if !Clip::takes(*metre) || !(1..=MOST_LOOP_BARS).contains(bars) {
            Err("the motif map's metre or length is damaged")
        } else if !(1..=MOST_SOURCES).contains(&sources.len()) || !sources.iter().all(sound) {
            Err("a source of the motif map is damaged")
        } else if !bands.iter().flat_map(Band::motifs).all(fits) {
            Err("a note of the motif map is damaged")
        } else {
            Ok(map)
        }
    }
}
