//! What holds in every command: no slip costs a file or a training.

mod adding;
#[path = "../common/command.rs"]
mod command;
#[expect(dead_code, reason = "the editor's tests use the rest")]
#[path = "../common/material.rs"]
mod material;
mod outputs;
#[cfg(unix)]
mod process;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use material::{Tap, riffs, taps};
use serde_json::Value;
use tempfile::TempDir;
use tonotope::files::audio::{Audio, write_wav};
use tonotope::preset::Preset;

/// A folder with `kit/kick`, `kit/hat`, `riffs` and `take.wav`.
struct Studio(TempDir);

impl Studio {
    fn new() -> Self {
        let studio = Self(tempfile::tempdir().unwrap());
        studio.record("kit/kick/kick.wav", taps([Tap::Thump; 6], 1));
        studio.record("kit/hat/hat.wav", taps([Tap::Tick; 6], 2));
        studio.record("take.wav", taps([Tap::Thump, Tap::Tick], 3));
        riffs(studio.0.path(), 2);
        studio
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn record(&self, name: &str, samples: Vec<f32>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        write_wav(&self.path(name), &Audio { samples, sample_rate: 48_000 }).unwrap();
    }

    fn preset(&self, name: &str) -> Preset {
        Preset::load(&self.path(name)).unwrap()
    }

    fn run(&self, arguments: &str) -> Value {
        command::tonotope(self.0.path(), arguments).unwrap_or_else(|error| panic!("{arguments}: {error}"))
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tonotope"));
        command
            .current_dir(self.0.path())
            .args(arguments.split(' '))
            .stdout(Stdio::null())
            .stderr(Stdio::piped());
        command
    }

    /// Fails for this cause, and leaves every file as it was.
    fn assert_refuses(&self, arguments: &str, cause: &str) {
        let before = self.files();
        let error = command::tonotope(self.0.path(), arguments).expect_err(arguments);
        assert!(error.contains(cause), "{arguments}: {error}");
        assert!(self.files() == before, "{arguments} changed a file");
    }

    /// Hidden ones too, each with its bytes.
    fn files(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let entries =
            walkdir::WalkDir::new(self.0.path()).into_iter().map(|entry| entry.unwrap().into_path());
        entries.map(|path| (path.clone(), fs::read(path).ok())).collect()
    }
}
