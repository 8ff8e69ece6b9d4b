//! What the editor may ask of the system.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use baseview::PlatformHandle;

use super::system::SystemDialogs;
use crate::editor::FileDialogs;

pub struct Desktop {
    pub(super) window: PlatformHandle,
    /// Files to drag out once the frame is over.
    pub(super) drags: mpsc::Sender<PathBuf>,
}

impl Desktop {
    pub fn drag_out(&self, file: &Path) {
        _ = self.drags.send(file.to_owned());
    }

    pub fn file_dialogs(&self) -> Option<Box<dyn FileDialogs>> {
        Some(Box::new(SystemDialogs::over(self.window.clone())?))
    }
}
