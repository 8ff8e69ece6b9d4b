//! Runs the built command-line tool.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

/// Runs in `folder`, which also takes the place of the user's home and cache.
pub fn run<'a>(folder: &Path, arguments: impl IntoIterator<Item = &'a str>) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tonotope"));
    command.current_dir(folder).env("XDG_CACHE_HOME", folder.join("cache")).env("HOME", folder);
    command.args(arguments).output().unwrap()
}

/// The JSON report of a command, or its error message.
pub fn tonotope(folder: &Path, arguments: &str) -> Result<Value, String> {
    let output = run(folder, arguments.split(' ').chain(["--json"]));
    if output.status.success() {
        Ok(serde_json::from_slice(&output.stdout).unwrap())
    } else {
        assert!(output.stdout.is_empty(), "a failure must print no report");
        Err(String::from_utf8(output.stderr).unwrap())
    }
}
