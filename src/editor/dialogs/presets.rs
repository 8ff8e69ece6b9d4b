//! Browsing factory presets and the user's own; saving, importing and exporting.

use std::sync::Arc;

use egui::{Align, Align2, Rect, Ui, vec2};

use super::frame;
use super::preset_list::{Entry, PresetList};
use crate::editor::hand::Hand;
use crate::editor::navigation::{FilePurpose, Navigation, Request};
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{ALARM, DIM, FAINT, LISTEN, PLAY, ROW, SMALL, TEXT};
use crate::editor::widgets::{self, Button, Cut, Icon};
use crate::preset::factory;
use crate::session::Session;
use crate::sounds::SoundMap;

pub struct Presets {
    own: Vec<Entry>,
    loaded: Option<Entry>,
    /// The factory's sound maps, to tell which of them is loaded.
    factory_sounds: Vec<(Entry, Arc<SoundMap>)>,
    /// To save under.
    name: String,
}

impl Presets {
    pub fn new(list: &PresetList, session: &Session, hand: &Hand) -> Self {
        let factory_sounds = factory::SOUNDS
            .iter()
            .filter_map(|factory| Some((Entry::Factory(factory), factory.preset().sounds?)))
            .collect();
        let name = session.program().preset().name.clone();
        Self { own: list.own(), loaded: list.loaded(session, &hand.controls), factory_sounds, name }
    }

    /// Returns whether it stays open, as it does while presets are tried.
    pub fn show(
        &mut self,
        ui: &Ui,
        list: &mut PresetList,
        snapshot: &Snapshot,
        session: &Session,
        hand: &mut Hand,
        navigation: &mut Navigation,
    ) -> bool {
        frame::show(ui, "Presets", vec2(720.0, 540.0), |ui, mut rect| {
            let finished = self.foot(ui, rect.cut_bottom(ROW, 14.0), list, session, hand, navigation);
            let listening = self
                .factory_sounds
                .iter()
                .find(|(_, map)| snapshot.sounds().is_some_and(|own| own.sounds() == map.sounds()));
            let ticked = [self.loaded.clone(), listening.map(|(entry, _)| entry.clone())];
            let width = (rect.width() - 16.0) / 3.0;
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
                ("Your presets", TEXT, "load everything", self.own.clone()),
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
                    let entry = &entries[index];
                    let tick = ticked.iter().flatten().any(|ticked| ticked == entry).then_some(Icon::Tick);
                    if widgets::item(ui, tick, &entry.name()).clicked() {
                        list.load(entry, session, hand);
                        self.loaded = list.loaded(session, &hand.controls);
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
        list: &mut PresetList,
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
        let (path, named) = (list.shelf.path_for(self.name.trim()), !self.name.trim().is_empty());
        let taken = path.exists();
        let button =
            if taken { Button::new("Replace").primary(ALARM) } else { Button::new("Save").primary(PLAY) };
        let mut saves = false;
        widgets::from_right(ui, &mut row, |ui| saves = button.width(90.0).enabled(named).clicked(ui));
        saves |= widgets::entry(ui, row.cut_right(260.0, 0.0), "Preset name", "Name", &mut self.name)
            && named
            && !taken;
        if saves {
            list.save(path, session, &hand.controls);
        }
        let finished = saves || purpose.is_some();
        if let Some(purpose) = purpose {
            navigation.request(Request::Files(purpose));
        }
        finished
    }
}
