//! Choosing files in the system's dialogs. None of those takes files and folders alike, or has room for
//! the choice of a map, so both are asked here first.

use std::path::{Path, PathBuf};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use egui::{Align2, Rect, Ui, vec2};

use super::frame;
use super::question::{FileAnswer, FileDialogs, FileQuestion, Pick};
use crate::editor::navigation::FilePurpose;
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{BODY, DIM, ROW};
use crate::editor::widgets::{self, Button, Cut, Icon};

const LOOK_EVERY: Duration = Duration::from_millis(100);

pub struct Chooser {
    pub purpose: FilePurpose,
    pub folder: PathBuf,
    /// Of the file to write.
    pub name: String,
    dialogs: Box<dyn FileDialogs>,
    answer: Option<FileAnswer>,
}

pub enum Outcome {
    Undecided,
    Closed,
    Chosen(Vec<PathBuf>),
    /// The editor's own browser is to take over.
    Browse,
}

impl Chooser {
    pub fn new(purpose: FilePurpose, folder: PathBuf, name: String, dialogs: Box<dyn FileDialogs>) -> Self {
        let mut chooser = Self { purpose, folder, name, dialogs, answer: None };
        if chooser.purpose.writes() {
            chooser.ask(Pick::NewFile(format!("{}.{}", chooser.name, chooser.purpose.wording().2[0])));
        } else if chooser.purpose.takes_one_file() {
            chooser.ask(Pick::File);
        }
        chooser
    }

    fn ask(&mut self, pick: Pick) {
        let (title, _, extensions) = self.purpose.wording();
        self.answer = Some(self.dialogs.ask(&FileQuestion { title, pick, folder: &self.folder, extensions }));
    }

    pub fn show(&mut self, ui: &Ui, snapshot: &Snapshot) -> Outcome {
        let mut wants_browser = false;
        let stays = frame::show(ui, self.purpose.wording().0, vec2(540.0, 102.0), |ui, mut rect| {
            let mut foot = rect.cut_bottom(ROW, 12.0);
            let advice = if self.answer.is_some() {
                widgets::from_right(ui, &mut foot, |ui| {
                    wants_browser = Button::new("Browse here instead").clicked(ui);
                });
                "Choose in the file dialog that has opened. It may be behind this window."
            } else {
                self.offer(ui, foot, snapshot);
                self.purpose.advice()
            };
            widgets::label(ui, rect, Align2::LEFT_CENTER, advice, BODY, DIM);
            false
        });
        match self.answer.as_mut().map(|answer| answer.as_mut().poll(&mut Context::from_waker(Waker::noop())))
        {
            Some(Poll::Ready(paths)) => {
                ui.request_repaint();
                paths.map_or(Outcome::Browse, |paths| self.take(paths))
            }
            _ if !stays => Outcome::Closed,
            _ if wants_browser => Outcome::Browse,
            Some(Poll::Pending) => {
                ui.request_repaint_after(LOOK_EVERY);
                Outcome::Undecided
            }
            None => Outcome::Undecided,
        }
    }

    fn offer(&mut self, ui: &mut Ui, mut row: Rect, snapshot: &Snapshot) {
        let mut pick = None;
        widgets::from_right(ui, &mut row, |ui| {
            if Button::new("Choose files").primary(self.purpose.colour()).width(120.0).clicked(ui) {
                pick = Some(Pick::Files);
            }
            if Button::new("Choose a folder").with(Icon::Folder).clicked(ui) {
                pick = Some(Pick::Folder);
            }
        });
        self.purpose.choose_map(ui, &mut row.cut_left(240.0, 0.0), snapshot);
        pick.into_iter().for_each(|pick| self.ask(pick));
    }

    fn take(&mut self, paths: Vec<PathBuf>) -> Outcome {
        let Some(first) = paths.first() else { return Outcome::Closed };
        self.folder = first.parent().map_or(first.clone(), Path::to_owned);
        if !self.purpose.writes() {
            return Outcome::Chosen(paths);
        }
        // The system asked before replacing the name that was typed, but not that name with an extension.
        let path = self.purpose.with_extension(first.clone());
        if path != *first && path.exists() {
            self.name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            return Outcome::Browse;
        }
        Outcome::Chosen(vec![path])
    }
}
