//! Browsing factory presets and the user's own; saving, importing and exporting.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Align, Align2, Rect, Ui, vec2};

use super::frame;
use crate::editor::hand::Hand;
use crate::editor::navigation::{FilePurpose, Navigation, Request};
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{ALARM, DIM, FAINT, LISTEN, PLAY, ROW, SMALL, TEXT};
use crate::editor::widgets::{self, Button, Cut, Icon};
use crate::files;
use crate::preset::factory::{self, Factory};
use crate::session::{Session, Shelf};
use crate::sounds::SoundMap;

pub struct Presets {
    shelf: Shelf,
    own: Vec<PathBuf>,
    /// The factory's sound maps with their names, to tell which of them is loaded.
    factory_sounds: Vec<(&'static str, Arc<SoundMap>)>,
    /// To save under.
    name: String,
}

enum Entry<'a> {
    Factory(&'a Factory),
    Own(&'a PathBuf),
}

impl Entry<'_> {
    fn name(&self) -> String {
        match self {
            Self::Factory(factory) => factory.name.to_owned(),
            Self::Own(path) => files::stem(path),
        }
    }

    fn load(&self, session: &Session, hand: &mut Hand) {
        let settings = match self {
            Self::Factory(factory) => session.load_factory(factory, &hand.controls),
            Self::Own(path) => session.load(path, &hand.controls),
        };
        hand.apply(&settings);
    }
}

/// Loads the next preset or the one before, among the factory's motif maps and then the user's own.
pub fn step(shelf: &Shelf, snapshot: &Snapshot, session: &Session, hand: &mut Hand, by: isize) {
    let own = shelf.files();
    let all: Vec<_> = factory::MOTIFS.iter().map(Entry::Factory).chain(own.iter().map(Entry::Own)).collect();
    let current = all.iter().rposition(|entry| entry.name() == snapshot.preset().name);
    let next = current.map_or(by.min(0), |current| current as isize + by);
    if let Some(next) = next.checked_rem_euclid(all.len() as isize) {
        all[next as usize].load(session, hand);
    }
}

impl Presets {
    pub fn new(shelf: Shelf, snapshot: &Snapshot) -> Self {
        let factory_sounds = factory::SOUNDS
            .iter()
            .filter_map(|factory| Some((factory.name, factory.preset().sounds?)))
            .collect();
        Self { own: shelf.files(), shelf, factory_sounds, name: snapshot.preset().name.clone() }
    }

    /// Returns whether it stays open, as it does while presets are tried.
    pub fn show(
        &mut self,
        ui: &Ui,
        snapshot: &Snapshot,
        session: &Session,
        hand: &mut Hand,
        navigation: &mut Navigation,
    ) -> bool {
        frame::show(ui, "Presets", vec2(720.0, 430.0), |ui, mut rect| {
            let finished = self.foot(ui, rect.cut_bottom(ROW, 14.0), session, hand, navigation);
            let loaded = self
                .factory_sounds
                .iter()
                .find(|(_, map)| snapshot.sounds().is_some_and(|own| own.sounds() == map.sounds()));
            let (listening, width) = (loaded.map(|&(name, _)| name), (rect.width() - 16.0) / 3.0);
            let columns: [(_, _, _, Vec<_>); 3] = [
                (
                    "Motif maps",
                    PLAY,
                    "keep your sounds",
                    factory::MOTIFS.iter().map(Entry::Factory).collect(),
                ),
                (
                    "Sound maps",
                    LISTEN,
                    "keep your motifs",
                    factory::SOUNDS.iter().map(Entry::Factory).collect(),
                ),
                ("Your presets", TEXT, "load everything", self.own.iter().map(Entry::Own).collect()),
            ];
            for (title, colour, scope, entries) in columns {
                let mut column = rect.cut_left(width, 8.0);
                let mut head = column.cut_top(16.0, 8.0).shrink2(vec2(2.0, 0.0));
                widgets::title(ui, &mut head, title, colour);
                widgets::write(ui, head, Align2::LEFT_CENTER, scope, SMALL, FAINT);
                widgets::well(ui, column);
                if entries.is_empty() {
                    let advice = "Name a preset below and save it, and it appears here.";
                    widgets::paragraph(ui, column.shrink2(vec2(24.0, 140.0)), Align::Center, advice, DIM);
                }
                widgets::rows(ui, column.shrink(6.0), title, ROW, entries.len(), |ui, _, index| {
                    let name = entries[index].name();
                    if widgets::item(
                        ui,
                        (name == snapshot.preset().name || Some(name.as_str()) == listening)
                            .then_some(Icon::Tick),
                        &name,
                    )
                    .clicked()
                    {
                        entries[index].load(session, hand);
                        self.name = session.program().preset().name.clone();
                    }
                });
            }
            finished
        })
    }

    fn foot(
        &mut self,
        ui: &mut Ui,
        mut row: Rect,
        session: &Session,
        hand: &Hand,
        navigation: &mut Navigation,
    ) -> bool {
        let mut purpose = None;
        widgets::from_left(ui, &mut row, |ui| {
            if Button::new("Import").with(Icon::Folder).help("Loads a preset file from anywhere").clicked(ui)
            {
                purpose = Some(FilePurpose::Import);
            }
            if Button::new("Export").with(Icon::Save).help("Saves this preset as a file anywhere").clicked(ui)
            {
                purpose = Some(FilePurpose::Export);
            }
        });
        let (path, named) = (self.shelf.path_for(self.name.trim()), !self.name.trim().is_empty());
        let taken = path.exists();
        let button =
            if taken { Button::new("Replace").primary(ALARM) } else { Button::new("Save").primary(PLAY) };
        let mut saves = false;
        widgets::from_right(ui, &mut row, |ui| saves = button.width(90.0).enabled(named).clicked(ui));
        saves |= widgets::entry(ui, row.cut_right(260.0, 0.0), "Preset name", "Name", &mut self.name)
            && named
            && !taken;
        if saves {
            session.save(&path, &hand.controls);
        }
        let finished = saves || purpose.is_some();
        if let Some(purpose) = purpose {
            navigation.request(Request::Files(purpose));
        }
        finished
    }
}
