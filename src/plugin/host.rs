//! What the editor may ask of the host.

use std::path::Path;

use super::params::Gesture;
use super::workarounds::gestures::Gestures;
use crate::controls::{Control, Controls};
use crate::editor::{FileDialogs, Host};
use crate::window::Desktop;

pub struct Daw {
    pub gestures: Gestures,
    pub desktop: Desktop,
}

impl Host for Daw {
    fn controls(&self) -> Controls {
        self.gestures.parameters.controls()
    }

    fn begin(&self, control: Control) {
        self.gestures.send(Gesture::Begin(control));
    }

    fn set(&self, control: Control, value: f32) {
        self.gestures.send(Gesture::Set(control, value));
    }

    fn end(&self, control: Control) {
        self.gestures.send(Gesture::End(control));
    }

    fn mark_project_changed(&self) {
        self.gestures.send(Gesture::MarkEdited);
    }

    fn drag_out(&self, file: &Path) {
        self.desktop.drag_out(file);
    }

    fn file_dialogs(&self) -> Option<Box<dyn FileDialogs>> {
        self.desktop.file_dialogs()
    }
}
