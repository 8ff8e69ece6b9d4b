//! Lays the panel out, with all parts in view or one to edit.

use egui::{Align2, Rect, Ui};

use super::capture::Capture;
use super::notes::NoteEditor;
use super::overview::Overview;
use super::parts;
use crate::editor::hand::Hand;
use crate::editor::navigation::{Navigation, Page};
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{BODY, FAINT, GUTTER, ROW};
use crate::editor::widgets::{self, Cut};
use crate::session::Session;

#[derive(Default)]
pub struct RollPanel {
    overview: Overview,
    editor: Option<NoteEditor>,
    capture: Capture,
}

impl RollPanel {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        snapshot: &Snapshot,
        session: &Session,
        hand: &mut Hand,
        navigation: &mut Navigation,
    ) {
        let mut rect = widgets::panel(ui, rect);
        self.capture.show(ui, rect.cut_bottom(ROW, GUTTER), snapshot, session, hand, navigation);
        let Some(map) = snapshot.playing() else {
            widgets::well(ui, rect);
            widgets::label(
                ui,
                rect,
                Align2::CENTER_CENTER,
                "The motif that plays is shown here",
                BODY,
                FAINT,
            );
            return;
        };
        if let (Page::Notes(role), Some(map)) = (navigation.page, snapshot.motifs()) {
            let editor = self.editor.get_or_insert_with(|| NoteEditor::open(&map, snapshot, hand));
            editor.heading(ui, rect.cut_top(ROW, GUTTER), &map, navigation);
            parts::show(ui, &mut rect, &map, snapshot, hand, navigation);
            editor.show(ui, rect, (&map, role), snapshot, session);
        } else {
            self.editor = None;
            parts::show(ui, &mut rect, &map, snapshot, hand, navigation);
            self.overview.show(ui, rect, snapshot, session, hand, navigation);
        }
    }
}
