//! Choosing files to read, and a name to write to, where the system has no dialog for it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use egui::{Align2, Rect, Ui, vec2};

use super::frame;
use crate::editor::hand::Hand;
use crate::editor::navigation::FilePurpose;
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{ALARM, BODY, DIM, FAINT, PLAY, ROW};
use crate::editor::widgets::{self, Button, Cut, Icon};
use crate::files;
use crate::files::listing::{DRIVES, Entry, Listing};
use crate::session::Session;

pub struct Browser {
    purpose: FilePurpose,
    pub folder: PathBuf,
    listing: Listing,
    /// The folder, as it is being typed.
    address: String,
    chosen: BTreeSet<PathBuf>,
    /// The file to write.
    name: String,
}

impl Browser {
    pub fn new(purpose: FilePurpose, folder: PathBuf, name: String) -> Self {
        let listing = Listing::begin(folder.clone(), purpose.wording().2);
        Self {
            purpose,
            listing,
            address: folder.display().to_string(),
            folder,
            chosen: BTreeSet::new(),
            name,
        }
    }

    fn go_to(&mut self, folder: PathBuf) {
        self.address = folder.display().to_string();
        self.listing = Listing::begin(folder.clone(), self.purpose.wording().2);
        self.chosen.clear();
        self.folder = folder;
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ui: &Ui, snapshot: &Snapshot, session: &Session, hand: &mut Hand) -> bool {
        frame::show(ui, self.purpose.wording().0, vec2(660.0, 480.0), |ui, mut rect| {
            self.address_bar(ui, rect.cut_top(ROW, 8.0));
            let foot = rect.cut_bottom(ROW, 12.0);
            self.list(ui, rect);
            let paths = if self.purpose.writes() {
                self.choose_name(ui, foot)
            } else {
                self.choose_files(ui, foot, snapshot)
            };
            let Some(paths) = paths else { return false };
            self.purpose.run(paths, session, hand);
            true
        })
    }

    fn address_bar(&mut self, ui: &mut Ui, mut row: Rect) {
        let mut next = None;
        widgets::from_left(ui, &mut row, |ui| {
            let parent = self.folder.parent().map(Path::to_owned);
            if Button::icon(Icon::Up, "Up one folder").enabled(parent.is_some()).clicked(ui) {
                next = parent;
            }
        });
        widgets::from_right(ui, &mut row, |ui| {
            let places = [
                ("Drives", Some(DRIVES.into())),
                ("Music", dirs::audio_dir()),
                ("Desktop", dirs::desktop_dir()),
                ("Home", dirs::home_dir()),
            ];
            for (name, folder) in places.into_iter().filter(|(_, folder)| folder.is_some()) {
                if Button::new(name).quiet(DIM).clicked(ui) {
                    next = folder;
                }
            }
        });
        if widgets::entry(ui, row, "Folder", "Type or paste a folder", &mut self.address) {
            // Windows copies a path in quotes.
            next = Some(self.address.trim().trim_matches('"').into());
        }
        match next {
            // A pasted file is picked in its folder.
            Some(file) if files::has_extension(&file, self.purpose.wording().2) && !file.is_dir() => {
                self.go_to(file.parent().unwrap_or(&file).to_owned());
                self.name = files::stem(&file);
                self.chosen.extend(Some(file).filter(|_| !self.purpose.writes()));
            }
            Some(folder) => self.go_to(folder),
            None => {}
        }
    }

    fn list(&mut self, ui: &mut Ui, rect: Rect) {
        widgets::well(ui, rect);
        let say = |ui: &Ui, text: &str, colour| {
            _ = widgets::label(ui, rect.shrink(16.0), Align2::CENTER_CENTER, text, BODY, colour)
        };
        let entries = match self.listing.entries() {
            None => {
                ui.request_repaint();
                return say(ui, "Reading the folder", FAINT);
            }
            Some(Err(error)) => return say(ui, &error.to_string(), ALARM),
            Some(Ok(entries)) if entries.is_empty() => {
                return say(ui, "No folders or files of this kind are here", FAINT);
            }
            Some(Ok(entries)) => entries,
        };
        let mut clicked = None;
        widgets::rows(
            ui,
            rect.shrink(6.0),
            &self.folder.to_string_lossy(),
            ROW,
            entries.len(),
            |ui, _, index| {
                let Entry { name, path, is_folder } = &entries[index];
                let file = if self.chosen.contains(path) { Icon::Tick } else { Icon::File };
                if widgets::item(ui, Some(if *is_folder { Icon::Folder } else { file }), name).clicked() {
                    clicked = Some(entries[index].clone());
                }
            },
        );
        match clicked {
            Some(Entry { path, is_folder: true, .. }) => self.go_to(path),
            Some(Entry { name, .. }) if self.purpose.writes() => self.name = name,
            Some(Entry { path, .. }) if self.purpose.takes_one_file() => self.chosen = [path].into(),
            Some(Entry { path, .. }) if self.chosen.contains(&path) => _ = self.chosen.remove(&path),
            Some(Entry { path, .. }) => _ = self.chosen.insert(path),
            None => {}
        }
    }

    /// The files that are ticked, or else the whole folder.
    fn choose_files(&mut self, ui: &mut Ui, mut row: Rect, snapshot: &Snapshot) -> Option<Vec<PathBuf>> {
        let (verb, single) = (self.purpose.wording().1, self.purpose.takes_one_file());
        let text = match self.chosen.len() {
            _ if single => verb.to_owned(),
            0 => format!("{verb} this folder"),
            count => format!("{verb} {}", widgets::counted(count, "file")),
        };
        let is_ready = !self.chosen.is_empty() || !(single || self.folder == Path::new(DRIVES));
        let mut confirmed = false;
        widgets::from_right(ui, &mut row, |ui| {
            confirmed =
                Button::new(&text).primary(self.purpose.colour()).width(140.0).enabled(is_ready).clicked(ui);
        });
        self.purpose.choose_map(ui, &mut row, snapshot);
        widgets::write(ui, row, Align2::LEFT_CENTER, self.purpose.advice(), BODY, DIM);
        confirmed.then(|| {
            if self.chosen.is_empty() {
                vec![self.folder.clone()]
            } else {
                self.chosen.iter().cloned().collect()
            }
        })
    }

    /// Enter never replaces a file; only the button that says so does.
    fn choose_name(&mut self, ui: &mut Ui, mut row: Rect) -> Option<Vec<PathBuf>> {
        let (verb, path) =
            (self.purpose.wording().1, self.purpose.with_extension(self.folder.join(self.name.trim())));
        let same = |entry: &Entry| {
            entry.path.to_string_lossy().to_lowercase() == path.to_string_lossy().to_lowercase()
        };
        let listed = self.listing.entries().and_then(|entries| entries.as_ref().ok());
        let taken = listed.is_some_and(|entries| entries.iter().any(same));
        let has_folder = listed.is_some() && self.folder != Path::new(DRIVES);
        let ready = has_folder && path.parent() == Some(&self.folder) && !self.name.trim().is_empty();
        let button =
            if taken { Button::new("Replace").primary(ALARM) } else { Button::new(verb).primary(PLAY) };
        let mut confirmed = false;
        widgets::from_right(ui, &mut row, |ui| confirmed = button.width(140.0).enabled(ready).clicked(ui));
        confirmed |= widgets::entry(ui, row, "File name", "Name", &mut self.name) && ready && !taken;
        confirmed.then(|| vec![path])
    }
}
