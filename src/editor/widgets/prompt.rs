//! A line of text in a menu, which stays open until what is typed can be read.

use std::fmt::Display;

use egui::{Align, Ui, vec2};

use crate::editor::theme::{ALARM, FAINT, ROW};
use crate::editor::widgets;

#[derive(Default)]
pub struct Prompt {
    typed: String,
    /// Why what was last entered could not be read.
    error: Option<String>,
    wants_focus: bool,
}

impl Prompt {
    pub fn open(&mut self, typed: String) {
        *self = Self { typed, error: None, wants_focus: true };
    }

    /// Returns what `read` makes of the text when it is entered, and then closes the menu.
    pub fn show<T, E: Display>(
        &mut self,
        ui: &mut Ui,
        name: &str,
        example: &str,
        advice: &str,
        read: impl FnOnce(&str) -> Result<T, E>,
    ) -> Option<T> {
        let (_, field) = ui.allocate_space(vec2(ui.available_width(), ROW));
        let entered =
            widgets::entry(ui, field, name, example, &mut self.typed).then(|| read(self.typed.trim()));
        match &entered {
            Some(Ok(_)) => ui.close(),
            Some(Err(error)) => {
                self.error = Some(error.to_string());
                self.wants_focus = true;
            }
            None => {}
        }
        if std::mem::take(&mut self.wants_focus) {
            ui.memory_mut(|memory| memory.request_focus(egui::Id::unique(name)));
        }
        let (_, note) = ui.allocate_space(vec2(ui.available_width(), 46.0));
        let (text, colour) = self.error.as_deref().map_or((advice, FAINT), |error| (error, ALARM));
        widgets::paragraph(ui, note.shrink2(vec2(6.0, 5.0)), Align::LEFT, text, colour);
        entered?.ok()
    }
}
