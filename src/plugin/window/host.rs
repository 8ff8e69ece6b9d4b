//! What the editor may ask of the host and of the system.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use baseview::PlatformHandle;

use crate::controls::{Control, Controls};
use crate::editor::{FileDialogs, Host};
use crate::plugin::params::Gesture;
use crate::plugin::system::SystemDialogs;
use crate::plugin::workarounds::gestures::Gestures;

pub struct Daw {
    pub gestures: Gestures,
    pub window: PlatformHandle,
    /// Files to drag out once the frame is over.
    pub drags: mpsc::Sender<PathBuf>,
}

impl Host for Daw {
    fn is_standalone(&self) -> bool {
        self.gestures.is_standalone()
    }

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
        _ = self.drags.send(file.to_owned());
    }

    fn file_dialogs(&self) -> Option<Box<dyn FileDialogs>> {
        Some(Box::new(SystemDialogs::over(self.window.clone())?))
    }
}
