//! The desktop's file dialogs, from zenity or kdialog. As a process of its own, a dialog cannot block the
//! host or clash with its toolkit, and ends with the editor.

use std::env;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{Read, Seek};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::task::Poll;

use baseview::PlatformHandle;

use crate::editor::{FileAnswer, FileDialogs, FileQuestion, Pick};

/// Both programs end with this when the user cancels.
const CANCELLED: i32 = 1;

pub struct SystemDialogs {
    program: PathBuf,
}

impl SystemDialogs {
    /// None if neither program is installed.
    pub fn over(_: PlatformHandle) -> Option<Self> {
        let is_kde = env::var("XDG_CURRENT_DESKTOP").is_ok_and(|desktop| desktop.contains("KDE"));
        let (names, folders) =
            (if is_kde { ["kdialog", "zenity"] } else { ["zenity", "kdialog"] }, env::var_os("PATH")?);
        let mut programs =
            names.iter().flat_map(|name| env::split_paths(&folders).map(move |folder| folder.join(name)));
        programs.find(|program| program.is_file()).map(|program| Self { program })
    }

    fn command(&self, question: &FileQuestion) -> Command {
        let mut command = Command::new(&self.program);
        let start = question.folder.join(if let Pick::NewFile(name) = &question.pick { name } else { "" });
        let patterns = format!("{} {}", question.patterns(), question.patterns().to_uppercase());
        command.args(["--title", question.title]);
        if self.program.ends_with("kdialog") {
            match question.pick {
                Pick::File => command.arg("--getopenfilename").arg(start).arg(patterns),
                Pick::Files => command
                    .args(["--multiple", "--separate-output", "--getopenfilename"])
                    .arg(start)
                    .arg(patterns),
                Pick::Folder => command.arg("--getexistingdirectory").arg(start),
                Pick::NewFile(_) => command.arg("--getsavefilename").arg(start).arg(patterns),
            };
        } else {
            let filter = format!("--file-filter={} | {patterns}", question.patterns());
            command.args(["--file-selection", "--filename"]).arg(start);
            match question.pick {
                Pick::File => command.arg(filter),
                Pick::Files => command.args(["--multiple", "--separator=\n", &filter]),
                Pick::Folder => command.arg("--directory"),
                Pick::NewFile(_) => command.args(["--save", "--confirm-overwrite", &filter]),
            };
        }
        // Some hosts point this at libraries of their own, on which the desktop's programs fail.
        command.env_remove("LD_LIBRARY_PATH").stdin(Stdio::null()).stderr(Stdio::null());
        command
    }
}

impl FileDialogs for SystemDialogs {
    fn ask(&self, question: &FileQuestion) -> FileAnswer {
        let mut dialog = Dialog::open(self.command(question));
        Box::pin(std::future::poll_fn(move |_| dialog.as_mut().map_or(Poll::Ready(None), Dialog::answer)))
    }
}

struct Dialog {
    process: Child,
    /// A file, since a pipe that is not read would stop a long list.
    output: File,
}

impl Dialog {
    fn open(mut command: Command) -> Option<Self> {
        let output = tempfile::tempfile().ok()?;
        Some(Self { process: command.stdout(output.try_clone().ok()?).spawn().ok()?, output })
    }

    fn answer(&mut self) -> Poll<Option<Vec<PathBuf>>> {
        let has_failed = match self.process.try_wait() {
            Ok(None) => return Poll::Pending,
            Ok(Some(status)) => !matches!(status.code(), Some(0 | CANCELLED)),
            // The host has collected its children itself, and only the output tells.
            Err(_) => false,
        };
        let mut bytes = Vec::new();
        _ = self.output.rewind().and_then(|()| self.output.read_to_end(&mut bytes));
        let lines = bytes.split(|&byte| byte == b'\n').map(|line| PathBuf::from(OsStr::from_bytes(line)));
        Poll::Ready((!has_failed).then(|| lines.filter(|path| path.is_absolute()).collect()))
    }
}

impl Drop for Dialog {
    fn drop(&mut self) {
        if let Ok(None) = self.process.try_wait() {
            _ = self.process.kill();
            _ = self.process.wait();
        }
    }
}
