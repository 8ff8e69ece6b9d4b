//! The dialogs for presets, files and help. Views ask for them through [`Navigation`]; one is open at a time.

mod browser;
mod frame;
mod help;
mod preset_list;
mod presets;

use std::path::PathBuf;

use egui::Ui;

use super::hand::Hand;
use super::navigation::{Navigation, Request};
use super::snapshot::Snapshot;
use crate::session::{Session, Shelf};
use browser::Browser;
use preset_list::PresetList;
use presets::Presets;

enum Dialog {
    Presets(Presets),
    Files(Browser),
    Help,
}

pub struct Dialogs {
    open: Option<Dialog>,
    presets: PresetList,
    /// Where the file browser last was.
    folder: PathBuf,
}

impl Dialogs {
    pub fn new(shelf: Shelf) -> Self {
        Self { open: None, presets: PresetList::new(shelf), folder: dirs::home_dir().unwrap_or_default() }
    }

    pub fn answer(&mut self, request: Request, snapshot: &Snapshot, session: &Session, hand: &mut Hand) {
        match request {
            Request::Presets => self.open = Some(Dialog::Presets(Presets::new(&self.presets, session, hand))),
            Request::Files(purpose) => {
                self.open = Some(Dialog::Files(Browser::new(purpose, self.folder.clone(), snapshot)));
            }
            Request::Help => self.open = Some(Dialog::Help),
            Request::PreviousPreset => self.presets.step(-1, session, hand),
            Request::NextPreset => self.presets.step(1, session, hand),
        }
    }

    pub fn show(
        &mut self,
        ui: &Ui,
        snapshot: &Snapshot,
        session: &Session,
        hand: &mut Hand,
        navigation: &mut Navigation,
    ) {
        let stays = match &mut self.open {
            Some(Dialog::Presets(dialog)) => {
                dialog.show(ui, &mut self.presets, snapshot, session, hand, navigation)
            }
            Some(Dialog::Files(browser)) => {
                let stays = browser.show(ui, snapshot, session, hand);
                self.folder.clone_from(&browser.folder);
                stays
            }
            Some(Dialog::Help) => help::show(ui),
            None => false,
        };
        if !stays {
            self.open = None;
        }
    }
}
