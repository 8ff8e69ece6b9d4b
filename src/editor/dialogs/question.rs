//! What the editor asks of the system's file dialogs.

use std::path::{Path, PathBuf};
use std::pin::Pin;

pub trait FileDialogs {
    /// Opens a dialog and returns at once.
    fn ask(&self, question: &FileQuestion) -> FileAnswer;
}

/// The chosen paths, which are empty if the dialog was cancelled; none if it could not be shown. It is
/// polled without being woken, and may be dropped at any time.
pub type FileAnswer = Pin<Box<dyn Future<Output = Option<Vec<PathBuf>>>>>;

pub struct FileQuestion<'a> {
    pub title: &'static str,
    pub pick: Pick,
    /// Where to begin.
    pub folder: &'a Path,
    pub extensions: &'static [&'static str],
}

#[derive(Debug, Clone, PartialEq)]
pub enum Pick {
    File,
    Files,
    Folder,
    /// With the name to suggest.
    NewFile(String),
}

impl FileQuestion<'_> {
    /// As in `*.mid *.midi`.
    pub fn patterns(&self) -> String {
        Vec::from_iter(self.extensions.iter().map(|extension| format!("*.{extension}"))).join(" ")
    }
}
