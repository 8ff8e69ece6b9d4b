//! The dialogs for presets, files, devices and help. Views ask for them through [`Navigation`]; one is open at a time.

mod browser;
mod chooser;
mod devices;
mod frame;
mod help;
mod preset_list;
mod presets;
mod purpose;
mod question;

use std::fs;
use std::path::{Path, PathBuf};

use egui::Ui;

use super::hand::Hand;
use super::navigation::{FilePurpose, Navigation, Request};
use super::snapshot::Snapshot;
use crate::session::{Session, Shelf};
use browser::Browser;
use chooser::{Chooser, Outcome};
use preset_list::PresetList;
use presets::Presets;

pub use question::{FileAnswer, FileDialogs, FileQuestion, Pick};

enum Dialog {
    Presets(Presets),
    Chooser(Chooser),
    Browser(Browser),
    Help,
    /// With its height.
    Devices(f32),
}

pub struct Dialogs {
    open: Option<Dialog>,
    presets: PresetList,
    /// The file that names the folder where files were last chosen, for every instance.
    bookmark: PathBuf,
}

impl Dialogs {
    pub fn new(shelf: Shelf) -> Self {
        Self {
            open: None,
            bookmark: shelf.0.with_file_name("last-folder.txt"),
            presets: PresetList::new(shelf),
        }
    }

    pub fn answer(&mut self, request: Request, snapshot: &Snapshot, session: &Session, hand: &mut Hand) {
        match request {
            Request::Presets => self.open = Some(Dialog::Presets(Presets::new(&self.presets, session, hand))),
            Request::Files(purpose) => {
                // The report of the last files would lie over the dialog.
                session.dismiss_notice();
                self.open = Some(self.ask_for_files(purpose, snapshot, hand));
            }
            Request::Help => self.open = Some(Dialog::Help),
            Request::Devices => {
                // The dialog says each problem beside its device.
                session.dismiss_notice();
                self.open = Some(Dialog::Devices(300.0));
            }
            Request::PreviousPreset => self.presets.step(-1, session, hand),
            Request::NextPreset => self.presets.step(1, session, hand),
        }
    }

    fn ask_for_files(&self, purpose: FilePurpose, snapshot: &Snapshot, hand: &Hand) -> Dialog {
        let last =
            fs::read_to_string(&self.bookmark).map(PathBuf::from).ok().filter(|folder| folder.is_dir());
        let folder = last.or_else(dirs::home_dir).unwrap_or_default();
        let name = Some(snapshot.preset().name.replace(['/', '\\'], "-")).filter(|name| !name.is_empty());
        let name = name.unwrap_or("Tonotope".to_owned());
        match hand.host.file_dialogs() {
            Some(dialogs) => Dialog::Chooser(Chooser::new(purpose, folder, name, dialogs)),
            None => Dialog::Browser(Browser::new(purpose, folder, name)),
        }
    }

    /// Forgetting a folder is not worth a notice.
    fn remember(&self, folder: &Path) {
        self.bookmark.parent().map(fs::create_dir_all);
        folder.to_str().map(|folder| fs::write(&self.bookmark, folder));
    }

    pub fn show(
        &mut self,
        ui: &Ui,
        snapshot: &Snapshot,
        session: &Session,
        hand: &mut Hand,
        navigation: &mut Navigation,
    ) {
        self.open = match self.open.take() {
            Some(Dialog::Presets(mut dialog)) => {
                let stays = dialog.show(ui, &mut self.presets, snapshot, session, hand, navigation);
                stays.then_some(Dialog::Presets(dialog))
            }
            Some(Dialog::Chooser(mut chooser)) => match chooser.show(ui, snapshot) {
                Outcome::Undecided => Some(Dialog::Chooser(chooser)),
                Outcome::Closed => None,
                Outcome::Chosen(paths) => {
                    self.remember(&chooser.folder);
                    chooser.purpose.run(paths, session, hand);
                    None
                }
                Outcome::Browse => {
                    Some(Dialog::Browser(Browser::new(chooser.purpose, chooser.folder, chooser.name)))
                }
            },
            Some(Dialog::Browser(mut browser)) => {
                let before = browser.folder.clone();
                let stays = browser.show(ui, snapshot, session, hand);
                if browser.folder != before {
                    self.remember(&browser.folder);
                }
                stays.then_some(Dialog::Browser(browser))
            }
            Some(Dialog::Help) => help::show(ui).then_some(Dialog::Help),
            Some(Dialog::Devices(mut height)) => {
                let stays =
                    hand.host.devices().is_some_and(|devices| devices::show(ui, devices, &mut height));
                stays.then_some(Dialog::Devices(height))
            }
            None => None,
        };
    }
}
