//! Which keys are the editor's. All others are the host's.

use egui::{Context, Key};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Keys {
    #[default]
    Arrows,
    /// Also those that work a widget, a menu or a dialog.
    Commands,
    All,
}

impl Keys {
    pub fn wanted_by(egui: &Context) -> Self {
        let is_engaged =
            egui.memory(|memory| memory.focused().is_some() || memory.top_modal_layer().is_some());
        if egui.text_edit_focused() {
            Self::All
        } else if is_engaged || egui.any_popup_open() {
            Self::Commands
        } else {
            Self::Arrows
        }
    }

    /// `key` is none if egui has no name for it.
    pub fn include(self, key: Option<Key>) -> bool {
        match key {
            Some(Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown) => true,
            Some(Key::Delete | Key::Backspace | Key::Escape | Key::Tab | Key::Enter) => self != Self::Arrows,
            _ => self == Self::All,
        }
    }
}
