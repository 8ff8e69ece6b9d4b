//! The file dialogs of Windows and macOS, which belong to the host's window and never block its thread.

use baseview::PlatformHandle;
use rfd::{AsyncFileDialog, FileHandle};

use crate::editor::{FileAnswer, FileDialogs, FileQuestion, Pick};

pub struct SystemDialogs(PlatformHandle);

impl SystemDialogs {
    pub fn over(window: PlatformHandle) -> Option<Self> {
        // A dialog that is left open runs code of this library. macOS unloads none that has thread-locals.
        #[cfg(windows)]
        super::win32::stay_loaded().ok()?;
        Some(Self(window))
    }
}

impl FileDialogs for SystemDialogs {
    fn ask(&self, question: &FileQuestion) -> FileAnswer {
        let dialog = AsyncFileDialog::new()
            .set_parent(&self.0)
            .set_title(question.title)
            .set_directory(question.folder);
        let of_kind = dialog.clone().add_filter(question.patterns(), question.extensions);
        match &question.pick {
            Pick::File => paths(of_kind.pick_file(), |file| vec![file]),
            Pick::Files => paths(of_kind.pick_files(), |files| files),
            Pick::Folder => paths(dialog.pick_folder(), |folder| vec![folder]),
            Pick::NewFile(name) => paths(of_kind.set_file_name(name).save_file(), |file| vec![file]),
        }
    }
}

fn paths<T: 'static>(
    dialog: impl Future<Output = Option<T>> + 'static,
    list: fn(T) -> Vec<FileHandle>,
) -> FileAnswer {
    Box::pin(async move { Some(dialog.await.into_iter().flat_map(list).map(Into::into).collect()) })
}
