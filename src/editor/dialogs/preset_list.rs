//! The factory's presets and the user's own as one list, and which of them is loaded.
//!
//! A name does not tell: one of the user's may be named like a factory preset, or like one in another folder.

use std::path::PathBuf;
use std::sync::{Arc, Weak};

use crate::controls::Controls;
use crate::editor::hand::Hand;
use crate::engine::Program;
use crate::files;
use crate::preset::Preset;
use crate::preset::factory::{self, Factory};
use crate::session::{Session, Shelf};

#[derive(Clone)]
pub enum Entry {
    Factory(&'static Factory),
    Own(PathBuf),
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Factory(a), Self::Factory(b)) => a.id == b.id,
            (Self::Own(a), Self::Own(b)) => a == b,
            _ => false,
        }
    }
}

impl Entry {
    pub fn name(&self) -> String {
        match self {
            Self::Factory(factory) => factory.name.to_owned(),
            Self::Own(path) => files::stem(path),
        }
    }

    /// Whether its motif map is another than the one that is playing, and how many of its controls are.
    fn differences(&self, playing: &Preset, controls: &Controls) -> Option<(bool, usize)> {
        let saved = match self {
            Self::Factory(factory) => factory.preset(),
            Self::Own(path) => Preset::load(path).ok()?,
        };
        let moved = saved.settings.iter().filter(|&(&control, &value)| controls[control] != value);
        Some((saved.motifs != playing.motifs, moved.count()))
    }
}

pub struct PresetList {
    pub shelf: Shelf,
    /// The entry that was last chosen, even if it could not be read, and what played afterwards.
    chosen: Option<(Entry, Weak<Program>)>,
}

impl PresetList {
    pub fn new(shelf: Shelf) -> Self {
        Self { shelf, chosen: None }
    }

    pub fn own(&self) -> Vec<Entry> {
        self.shelf.files().into_iter().map(Entry::Own).collect()
    }

    /// The factory's motif maps, and then the user's own.
    fn all(&self) -> Vec<Entry> {
        factory::MOTIFS.iter().map(Entry::Factory).chain(self.own()).collect()
    }

    pub fn load(&mut self, entry: &Entry, session: &Session, hand: &mut Hand) {
        let settings = match entry {
            Entry::Factory(factory) => session.load_factory(factory, &hand.controls),
            Entry::Own(path) => session.load(path, &hand.controls),
        };
        hand.apply(&settings);
        self.remember(entry.clone(), session);
    }

    pub fn save(&mut self, path: PathBuf, session: &Session, controls: &Controls) {
        session.save(&path, controls);
        self.remember(Entry::Own(path), session);
    }

    fn remember(&mut self, entry: Entry, session: &Session) {
        self.chosen = Some((entry, Arc::downgrade(&session.program())));
    }

    /// The entry that was last chosen, unless the document has changed since.
    fn just_chosen(&self, session: &Session) -> Option<&Entry> {
        let (entry, program) = self.chosen.as_ref()?;
        (program.as_ptr() == Arc::as_ptr(&session.program())).then_some(entry)
    }

    /// After an edit, an undo or a new window, it is the likest of those with the document's name.
    pub fn loaded(&self, session: &Session, controls: &Controls) -> Option<Entry> {
        let program = session.program();
        let mut named = self.all();
        named.retain(|entry| entry.name() == program.preset().name);
        if named.len() <= 1 {
            return named.pop();
        }
        let readable = |entry: Entry| Some((entry.differences(program.preset(), controls)?, entry));
        let chosen = self.just_chosen(session);
        // Backwards, so that of two alike it is the user's own.
        let candidates = named.into_iter().rev().filter_map(readable);
        let likest = candidates.min_by_key(|(differences, entry)| (chosen != Some(entry), *differences));
        likest.map(|(_, entry)| entry)
    }

    /// Loads the next preset or the one before. The next step passes one that could not be read.
    pub fn step(&mut self, by: isize, session: &Session, hand: &mut Hand) {
        let all = self.all();
        let position = |wanted: &Entry| all.iter().position(|entry| entry == wanted);
        let chosen = self.just_chosen(session).and_then(position);
        let current = chosen.or_else(|| position(&self.loaded(session, &hand.controls)?));
        let next = current.map_or(by.min(0), |current| current as isize + by);
        self.load(&all[next.rem_euclid(all.len() as isize) as usize], session, hand);
    }
}
