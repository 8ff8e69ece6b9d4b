//! Runs the built command-line tool.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// The JSON report of a command run in `folder`, or its error message.
pub fn tonotope(folder: &Path, arguments: &str) -> Result<Value, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tonotope"));
    let output = command.current_dir(folder).args(arguments.split(' ')).arg("--json").output().unwrap();
    if output.status.success() {
        Ok(serde_json::from_slice(&output.stdout).unwrap())
    } else {
        Err(String::from_utf8(output.stderr).unwrap())
    }
}
