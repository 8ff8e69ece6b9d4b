//! What plays together: a clip for each part that does not rest.

use super::clip::{Clip, Outline};
use crate::motifs::options::MOST_BARS;
use crate::music::{Metre, Role};
use crate::tonal::Key;

/// A section of any length. Training cuts those that are longer than the map's loop.
#[derive(Debug, Clone, PartialEq)]
pub struct Section {
    pub name: String,
    /// Where on the map it should lie, each axis from 0 to 1; by default wherever it fits best.
    pub place: Option<[f32; 2]>,
    /// In one metre, from the drums up, and no two in one role.
    pub(crate) clips: Vec<Clip>,
    pub(crate) lineup: Lineup,
    /// What comes before and after it, if it was cut from a song.
    pub(crate) context: Option<[Outline; 2]>,
    pub(crate) origin: Origin,
}

/// What becomes of the parts that a section lacks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lineup {
    /// Its parts were written together, and the others rest.
    Written,
    /// It takes in loose clips, and borrows what it still lacks.
    Open,
    /// It is one clip, which may join an open section.
    Loose,
}

/// What only training needs to know of its file.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) struct Origin {
    /// Its first bar in the song, counted from 0, if it is only a passage of one.
    pub first_bar: Option<usize>,
    /// The file does not say where its bars are, so no note can be early for one.
    pub unbarred: bool,
    /// The musician has given the key, so it holds for every passage.
    pub key_is_given: bool,
    /// Only its notes tell its role.
    pub role_is_guessed: bool,
}

impl From<Clip> for Section {
    fn from(clip: Clip) -> Self {
        Self { lineup: Lineup::Loose, ..Self::new(&clip.name.clone(), vec![clip]) }
    }
}

impl Section {
    /// Clips that were written together, over the same chords: at least one, and no two in one role.
    pub fn new(name: &str, mut clips: Vec<Clip>) -> Self {
        clips.sort_by_key(Clip::role);
        let (lineup, origin) = (Lineup::Written, Origin::default());
        Self { name: name.to_owned(), place: None, clips, lineup, context: None, origin }
    }

    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    pub fn clip(&self, role: Role) -> Option<&Clip> {
        self.clips.iter().find(|clip| clip.role == role)
    }

    /// Its one clip of its own, if that was not written with others.
    pub fn lone_clip(&self) -> Option<&Clip> {
        let mut own = self.clips.iter().filter(|clip| !clip.is_borrowed && self.lineup != Lineup::Written);
        own.next().filter(|_| own.next().is_none())
    }

    /// Whether its parts were written together, as a song's are.
    pub fn is_written(&self) -> bool {
        self.lineup == Lineup::Written
    }

    pub fn metre(&self) -> Metre {
        self.clips[0].metre
    }

    /// Those of its longest clip.
    pub fn bars(&self) -> usize {
        self.clips.iter().map(Clip::bars).max().unwrap_or(0)
    }

    /// The clip whose key and chords the others are played over: one of its own if it can be, and of bass
    /// and chords the one that changes chord more often.
    pub(crate) fn harmony(&self) -> &Clip {
        let claim = |clip: &&Clip| {
            let (is_pitched, is_backing) = (clip.role != Role::Drums, clip.role != Role::Lead);
            (is_pitched, !clip.is_borrowed, is_backing, clip.chart.progression.changes().len())
        };
        self.clips.iter().max_by_key(claim).unwrap_or(&self.clips[0])
    }

    /// `None` if it has only drums.
    pub fn key(&self) -> Option<Key> {
        Some(self.harmony()).filter(|clip| clip.role != Role::Drums).map(Clip::key)
    }

    /// Under another name, which also goes to the clip that it was named for.
    pub fn named(mut self, name: &str) -> Self {
        let namesakes = self.clips.iter_mut().filter(|clip| clip.name == self.name);
        namesakes.for_each(|clip| clip.name = name.to_owned());
        Self { name: name.to_owned(), ..self }
    }

    /// The same, but that its one clip has this role.
    pub fn read_as(mut self, role: Role) -> Self {
        if let [clip] = &mut self.clips[..] {
            *clip = clip.clone().read_as(role, clip.key());
        }
        self
    }

    pub(crate) fn is_song(&self) -> bool {
        self.place.is_none() && (self.origin.first_bar.is_some() || self.bars() > MOST_BARS)
    }

    pub(crate) fn is_band_song(&self) -> bool {
        self.is_song() && self.lineup == Lineup::Written
    }

    pub(crate) fn note_count(&self) -> usize {
        self.clips.iter().map(|clip| clip.notes.len()).sum()
    }

    /// Why no map can hold it.
    pub(crate) fn fault(&self) -> Option<String> {
        let is_in_order = self.clips.is_sorted_by(|a, b| a.role < b.role && a.metre == b.metre);
        if self.clips.iter().all(|clip| clip.is_borrowed) || !is_in_order {
            return Some("has no parts that can play together".to_owned());
        }
        self.clips.iter().find_map(Clip::fault)
    }

    pub(crate) fn outline(&self) -> Outline {
        self.clips.iter().flat_map(Clip::outline).collect()
    }
}
